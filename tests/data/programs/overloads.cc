// Spends its time in a chain of overloads, whose parameters look like other parts of a frame.
#include <ctime>

#define CALLED __attribute__((noinline))

static volatile unsigned sum;

template <typename T> struct Box {
};

struct Cart {
	CALLED void add(int) const
	{
		for (unsigned i = 0; i < 1000000; i++)
			sum += i;
	}
	inline __attribute__((always_inline)) void add(char) const
	{
		add(1);
		sum++;
	}
	template <typename T> CALLED long add(Box<T>, int (*)(long))
	{
		add('c');
		return sum++;
	}
};

int main()
{
	while (clock() < CLOCKS_PER_SEC / 20)
		Cart().add(Box<void(int)>(), nullptr);
}
