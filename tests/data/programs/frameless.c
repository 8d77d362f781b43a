/* Spends its time in a leaf without a frame, in two such functions, and in one with a frame. */
#include <stdlib.h>
#include <time.h>

#define CALLED __attribute__((noinline))
#define FRAMELESS __attribute__((noinline, optimize("omit-frame-pointer")))

static volatile unsigned sum; /* adding to it after a call keeps that from being a jump */

static inline __attribute__((always_inline)) void count(unsigned step)
{
	for (unsigned i = 0; i < 100000; i++)
		sum += step;
}

FRAMELESS void leaf(void)
{
	count(1);
}

FRAMELESS void lower(void)
{
	count(2);
}

FRAMELESS void upper(void)
{
	lower();
	sum++;
}

CALLED void framed(void)
{
	count(3);
	clock();
	sum++;
}

CALLED void by_leaf(void)
{
	leaf();
	sum++;
}

CALLED void by_pair(void)
{
	upper();
	sum++;
}

CALLED void by_frame(void)
{
	framed();
	sum++;
}

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 5) {
		by_leaf();
		by_pair();
		by_frame();
	}
	exit(0); /* so that main can be the entry, with no start-up code */
}
