/* Three threads that wait in park(), so that a debugger finds them in known places. */
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int arrived;

static void park(const char *note)
{
	if (++arrived == 3 && write(STDOUT_FILENO, note, 1) < 0)
		_exit(1);
	for (;;)
		pause();
}

__attribute__((always_inline)) static inline void rest(void)
{
	park("a note with ) at x.c:1 in it");
}

static void *work(void *unused)
{
	pthread_setname_np(pthread_self(), "worker");
	rest();
	return unused;
}

int main(void)
{
	pthread_t thread;
	for (int i = 0; i < 2; i++)
		pthread_create(&thread, NULL, work, NULL);
	park("main");
}
