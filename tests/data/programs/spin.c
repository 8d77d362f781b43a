/* Spends its time in main > outer > inner, under a name that looks like perf's other fields. */
#include <sys/prctl.h>
#include <time.h>

static volatile unsigned sum;

__attribute__((noinline)) static void inner(void)
{
	for (unsigned i = 0; i < 1000000; i++)
		sum += i;
}

__attribute__((noinline)) static void outer(void)
{
	inner();
	sum++;
}

int main(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 100; ++sum % 100000 || clock() < end;)
		continue; /* Samples under this first name show that the 1 below is no id. */
	prctl(PR_SET_NAME, "io: Worker 1");
	for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)
		outer();
	return 0;
}
