// Inlined calls in each place where C++ can put a function. It is built twice, with SECOND and
// without, so that two units share inline functions.
static volatile int sum;

namespace shop {
struct Till {
	int ring(int price) { return sum += price; }
	template <class Job> __attribute__((noinline)) void each(int count, Job job)
	{
		for (int i = 0; i < count; i++)
			job(ring(i));
	}
	__attribute__((noinline)) int close(int day) { return ring(day) + ring(2); }
};
}

int second(int count);

#ifdef SECOND
int second(int count)
{
	struct Clerk {
		__attribute__((noinline)) static int serve(int n) { return shop::Till().ring(n); }
	};
	return Clerk::serve(count) + shop::Till().close(count);
}
#else
__attribute__((cold, noinline)) static void complain() { sum = -1; }

static inline int check(int price)
{
	if (price < 0) {
		complain();
		return shop::Till().ring(7);
	}
	return price;
}

int main(int argc, char **)
{
	shop::Till till;
	till.each(argc, [&](int total) { till.ring(check(total)); });
	return second(check(argc)) + till.close(argc);
}
#endif
