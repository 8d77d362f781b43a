/* Threads, a child, an exec and sleeps, each under a function of its own. The argument is how many
 * milliseconds each spins; "forever" spins until a signal comes, after making the file "started".
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long milliseconds;
static volatile unsigned sum;

static long cpu_milliseconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void spin(void)
{
	for (long end = cpu_milliseconds() + milliseconds; cpu_milliseconds() < end;)
		for (unsigned i = 0; i < 500000; i++)
			sum += i;
}

static void *in_thread(void *unused)
{
	prctl(PR_SET_NAME, "worker 1");
	spin();
	return unused;
}

static void in_child(void)
{
	spin();
}

static _Noreturn void after_exec(void)
{
	prctl(PR_SET_NAME, "second");
	spin();
	exit(0);
}

/* Its call is its last instruction, so the return address lies in the next function. */
static void leave(void)
{
	after_exec();
}

static void nap(void)
{
	for (int i = 0; i < 4; i++)
		usleep(50000);
}

static void forever(void)
{
	milliseconds = 50;
	for (spin(); close(creat("started", 0600)) == 0;)
		spin();
}

int main(int argc, char **argv)
{
	milliseconds = atol(argv[1]);
	if (strcmp(argv[1], "forever") == 0)
		forever();
	if (strcmp(argv[1], "nap") == 0)
		nap();
	if (argc > 2)
		leave();
	if (!milliseconds)
		return 0;

	pthread_t thread;
	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);
	if (fork() == 0) {
		in_child();
		execl(argv[0], argv[0], argv[1], "again", NULL);
	}
	wait(NULL);
	return 0;
}
