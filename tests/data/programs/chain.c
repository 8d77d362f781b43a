/* Spends its time under a call chain that the first argument chooses. A comment such as "at:spin"
 * lets a test find the number of its line. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CALLED __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
#define BUSY (clock() < start + CLOCKS_PER_SEC / 20)

static volatile unsigned sum; /* adding to it after a call keeps that from being a jump */
static clock_t start;

INLINED void count(void)
{
	/* clang-format off */
	for (unsigned i = 0; i < 1000000; i++) sum += i; /* at:count */
	/* clang-format on */
}

CALLED static void spin(void)
{
	while (BUSY)
		count(); /* at:spin */
}

INLINED void inner(void)
{
	spin(); /* at:inner */
}

INLINED void middle(void)
{
	inner(); /* at:middle */
}

CALLED static void outer(void)
{
	middle(); /* at:outer */
	sum++;
}

CALLED static void handler(int number)
{
	spin();
	sum += number;
}

/* Its first instruction faults, so the byte before the interrupted address is not its own. */
CALLED static void trap(void)
{
	__builtin_trap();
}

CALLED static void on_trap(int number)
{
	handler(number);
	_Exit(0);
}

CALLED static void tell_time(void)
{
	struct timespec now;
	while (BUSY)
		for (int i = 0; i < 10000; i++)
			clock_gettime(CLOCK_MONOTONIC, &now);
}

CALLED static void call_stub(void)
{
	while (BUSY)
		for (int i = 0; i < 100000; i++)
			sum += abs(i);
}

/* gcc finds this frame by a DWARF expression. */
CALLED static void realign(unsigned size)
{
	volatile char aligned[64] __attribute__((aligned(64)));
	volatile char *varying = __builtin_alloca(size);
	aligned[0] = varying[0] = 1;
	spin();
	sum += aligned[0];
}

CALLED static void hog_stack(void)
{
	volatile char large[32 << 10];
	large[sum] = 1;
	spin();
	sum += large[0];
}

CALLED static void *worker(void *unused)
{
	spin();
	sum++;
	return unused;
}

/* The way in when this file is built as a library. */
CALLED void plugin(void)
{
	start = clock();
	outer();
	sum++;
}

static void (*volatile indirect)(void) = trap;

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	pthread_t thread;
	start = clock();
	signal(SIGILL, on_trap);
	signal(SIGTRAP, on_trap);
	if (strcmp(mode, "signal") == 0)
		indirect();
	else if (strcmp(mode, "vdso") == 0)
		tell_time();
	else if (strcmp(mode, "stub") == 0)
		call_stub();
	else if (strcmp(mode, "realign") == 0)
		realign(argc);
	else if (strcmp(mode, "hog") == 0)
		hog_stack();
	else if (strcmp(mode, "thread") == 0 && pthread_create(&thread, NULL, worker, NULL) == 0)
		pthread_join(thread, NULL);
	else if (strcmp(mode, "dlopen") == 0)
		((void (*)(void))dlsym(dlopen(argv[2], RTLD_NOW), "plugin"))();
	else
		outer(); /* at:main */
	sum++;
	return 0;
}
