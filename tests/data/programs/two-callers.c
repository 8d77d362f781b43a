/* One hot loop, which two callers reach: first one, and then the other. */
#include <time.h>

static volatile unsigned long sum = 1;

__attribute__((noinline)) static void churn(void)
{
	for (unsigned long i = 1; i < 20000; i++) {
		sum += ~0UL / i;
		sum = ~0UL / (sum | 1) % i / (sum | 3) % i / (sum | 5) % i; /* hottest */
	}
}

__attribute__((noinline)) static void early(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)
		churn();
}

__attribute__((noinline)) static void late(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
		churn();
}

int main(void)
{
	early();
	late();
	return 0;
}
