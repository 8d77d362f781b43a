/* Nearly all of its time goes to one division, which is inlined into one loop. */
#include <stdio.h>
#include <stdlib.h>

volatile unsigned long divisor = 7;

static inline __attribute__((always_inline)) unsigned long scramble(unsigned long value)
{
	return ~value / divisor; /* the hot line */
}

__attribute__((cold, noinline)) void complain(void)
{
	puts("it is 42");
}

__attribute__((noinline)) unsigned long churn(unsigned long rounds)
{
	unsigned long value = 1;
	while (rounds--) {
		value = scramble(value);
		if (value == 42) {
			complain();
			value = divisor;
		}
	}
	return value;
}

int main(int argc, char **argv)
{
	unsigned long value = churn(argc > 1 ? strtoul(argv[1], NULL, 10) : 1);
	return value == 42;
}
