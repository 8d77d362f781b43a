// Spends its time under C++ names, some inlined, and under one name in each of Rust's manglings.
#include <ctime>

#define CALLED __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))

static volatile unsigned sum;

void legacy() asm("_ZN4shop4cart13Cart$LT$T$GT$5total17h0123456789abcdefE");
void v0() asm("_RNvMNtCs1234_4shop4cartINtB2_4CarthE5totalB4_");

CALLED void v0()
{
	while (clock() < CLOCKS_PER_SEC / 20)
		for (unsigned i = 0; i < 1000000; i++)
			sum += i;
}

CALLED void legacy()
{
	v0();
	sum++;
}

namespace shop
{
template <typename T> struct Till {
	INLINED void operator()(T, const char *) const
	{
		legacy();
	}
	CALLED void ring(T price)
	{
		(*this)(price, "");
		sum += price;
	}
};

// The compiler describes this member inside the function that its class is local to.
void open(int price)
{
	struct Clerk {
		CALLED void serve(int amount)
		{
			pay(amount);
		}
		static INLINED void pay(int amount)
		{
			Till<int>().ring(amount);
			sum++;
		}
	};
	Clerk().serve(price);
	sum++;
}
}

int main(int argc, char **)
{
	shop::open(argc);
	return 0;
}
