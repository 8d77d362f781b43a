/* Subjects for a recorder. Work is measured in CPU time, so that a busy machine changes nothing.
 *   shares split MS    30% in light() on a thread; 70% in heavy(), on a thread and in a child
 *   shares later MS    the same, but all that is heavy starts only once stdin has ended
 *   shares deep MS     under more than 16 kB of stack
 *   shares unread MS   the same, while its parent is stopped
 *   shares swarm N     starts threads until stdin has ended, N at most; then each naps ten times,
 *                      and prints its id and how often the kernel switched it out meanwhile */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

static double budget;
static int gated;

static double cpu_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static inline __attribute__((always_inline)) void spin(double ms)
{
	for (double end = cpu_ms() + ms; cpu_ms() < end;)
		for (volatile int i = 0; i < 50000; i++)
			continue;
}

static int stdin_ends(int within_ms)
{
	return poll(&(struct pollfd){ .events = POLLIN }, 1, within_ms);
}

static void say(const char *word)
{
	puts(word);
	fflush(stdout);
}

KEPT void *light(void *unused)
{
	if (gated)
		stdin_ends(-1);
	spin(budget * 0.3);
	return unused;
}

KEPT void *heavy(void *unused)
{
	spin(budget * 0.35);
	return unused;
}

KEPT void split(void)
{
	pthread_t first, second;
	pthread_create(&first, NULL, light, NULL);
	if (gated) {
		say("ready");
		stdin_ends(-1);
	}
	if (!fork()) {
		heavy(NULL);
		_exit(0);
	}
	pthread_create(&second, NULL, heavy, NULL);
	pthread_join(first, NULL);
	pthread_join(second, NULL);
	wait(NULL);
}

KEPT int descend_by_one_more_frame_with_a_long_name(int depth)
{
	volatile char room[64] = { 0 };
	if (depth)
		return descend_by_one_more_frame_with_a_long_name(depth - 1) + room[0];
	spin(budget);
	return 0;
}

static long switches(void)
{
	struct rusage usage;
	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

KEPT void *nap(void *unused)
{
	stdin_ends(-1);
	long before = switches();
	for (int i = 0; i < 10; i++)
		usleep(2000);
	printf("%d %ld\n", gettid(), switches() - before);
	return unused;
}

/* The first threads only make attaching take a while. */
static void swarm(int most)
{
	pthread_t *threads = calloc(most, sizeof(*threads));
	int count = 0;
	while (count < most / 4)
		pthread_create(&threads[count++], NULL, nap, NULL);
	say("ready");
	while (count < most && !stdin_ends(1))
		pthread_create(&threads[count++], NULL, nap, NULL);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
	budget = atof(argv[argc - 1]);
	gated = !strcmp(argv[1], "later");
	if (gated || !strcmp(argv[1], "split")) {
		split();
	} else if (!strcmp(argv[1], "swarm")) {
		swarm((int)budget);
	} else {
		int stops = !strcmp(argv[1], "unread");
		kill(getppid(), stops ? SIGSTOP : 0);
		descend_by_one_more_frame_with_a_long_name(250);
		kill(getppid(), stops ? SIGCONT : 0);
	}
	return 0;
}
