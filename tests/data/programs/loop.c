/* One loop, in which one line takes most of the time. */
#include <time.h>

static volatile unsigned long sum, divisor = 7;

__attribute__((noinline)) static void churn(void)
{
	unsigned long x = 1, d = divisor;
	for (unsigned i = 0; i < 100000; i++) {
		x = ~(~(~(~(~x / d) / d) / d) / d) / d * 3; /* hot */
		sum += x;
	}
}

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 10)
		churn();
	return 0;
}
