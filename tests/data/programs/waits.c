/* Spends known times in known states, and prints what it measured: "NAME TID NANOSECONDS".
 *
 *   waits          spins for 0.3 s, sleeps for 0.5 s, and waits 0.2 s for a lock
 *   waits rivals   two threads spin on one core, for 0.15 s each
 *   waits kernel   spends 0.1 s in the kernel
 *   waits stuck    waits until its input ends */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MS 1000000LL

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;

static long long now(clockid_t clock)
{
	struct timespec time;
	clock_gettime(clock, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static long long time_queued(void)
{
	long long time = 0;
	FILE *file = fopen("/proc/thread-self/schedstat", "r");
	fscanf(file, "%*d %lld", &time);
	fclose(file);
	return time;
}

struct clocks {
	long long wall, queued, cpu;
};

/* With no preemption between the readings. */
static struct clocks read_clocks(void)
{
	struct clocks clocks;
	do {
		clocks.cpu = now(CLOCK_THREAD_CPUTIME_ID);
		clocks.queued = time_queued();
		clocks.wall = now(CLOCK_MONOTONIC);
	} while (clocks.queued != time_queued());
	return clocks;
}

/* Prints the time that passed, as NAME-queued the part spent waiting for a CPU, and as NAME-cpu
 * the CPU time. Neither has what a hypervisor steals while the thread is on a CPU. */
static void measure(const char *name, void (*phase)(long long), long long length)
{
	struct clocks start = read_clocks();
	phase(length);
	struct clocks end = read_clocks();
	printf("%1$s %2$d %3$lld\n%1$s-queued %2$d %4$lld\n%1$s-cpu %2$d %5$lld\n", name, gettid(),
	       end.wall - start.wall, end.queued - start.queued, end.cpu - start.cpu);
}

static void spin(long long length)
{
	for (long long end = now(CLOCK_THREAD_CPUTIME_ID) + length;
	     now(CLOCK_THREAD_CPUTIME_ID) < end;)
		for (volatile int i = 0; i < 200000; i++)
			;
}

static void read_zeros(long long length)
{
	static char buffer[1 << 20];
	int fd = open("/dev/zero", O_RDONLY);
	for (long long end = now(CLOCK_THREAD_CPUTIME_ID) + length;
	     now(CLOCK_THREAD_CPUTIME_ID) < end && read(fd, buffer, sizeof(buffer)) > 0;)
		;
}

static void nap(long long length)
{
	nanosleep(&(struct timespec){ 0, length }, NULL);
}

static void take_lock(long long unused)
{
	(void)unused;
	pthread_mutex_lock(&lock);
}

static void *hold_lock(void *unused)
{
	pthread_mutex_lock(&lock);
	pthread_barrier_wait(&barrier);
	usleep(200000);
	pthread_mutex_unlock(&lock);
	return unused;
}

static void meet(long long unused)
{
	(void)unused;
	pthread_barrier_wait(&barrier);
}

static void *rival(void *name)
{
	meet(0);
	measure(name, spin, 150 * MS);
	return NULL;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	pthread_t other;
	pthread_barrier_init(&barrier, NULL, 2);
	if (!strcmp(mode, "stuck"))
		return getchar() != EOF;
	if (!strcmp(mode, "kernel")) {
		measure("read_zeros", read_zeros, 100 * MS);
		return 0;
	}
	if (!strcmp(mode, "rivals")) {
		cpu_set_t core;
		CPU_ZERO(&core);
		CPU_SET(sched_getcpu(), &core);
		sched_setaffinity(0, sizeof(core), &core);
		pthread_create(&other, NULL, rival, "second");
		rival("first");
		return pthread_join(other, NULL);
	}
	measure("spin", spin, 300 * MS);
	measure("nap", nap, 500 * MS);
	pthread_create(&other, NULL, hold_lock, NULL);
	measure("meet", meet, 0);
	measure("take_lock", take_lock, 0);
	pthread_detach(other);
	return 0;
}
