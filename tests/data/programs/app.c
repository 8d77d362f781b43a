/* The "./app" of the manual: it allocates, computes and sleeps. WORK scales its computing. */
#include <stdlib.h>
#include <time.h>

#ifndef WORK
#define WORK 1
#endif

static volatile unsigned sum;

static void fill_cache(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) {
		for (int i = 0; i < 10000; i++) {
			void *volatile entry = malloc(64);
			free(entry);
		}
	}
}

static void compute(void)
{
	for (clock_t end = clock() + WORK * CLOCKS_PER_SEC / 5; clock() < end;)
		for (unsigned i = 0; i < 100000; i++)
			sum += i;
}

int main(void)
{
	fill_cache();
	compute();
	return nanosleep(&(struct timespec){ .tv_nsec = 20000000 }, NULL);
}
