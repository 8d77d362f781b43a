/* named COMM [FIFO]: spins for 60 ms in a function that -DWORK names, under the name COMM. It first
 * waits for a writer of FIFO. */
#include <fcntl.h>
#include <sys/prctl.h>
#include <time.h>

void WORK(void)
{
	for (volatile int i = 0; i < 200000; i++)
		;
}

int main(int argc, char **argv)
{
	prctl(PR_SET_NAME, argv[1]);
	if (argc > 2 && open(argv[2], O_RDONLY) < 0)
		return 1;
	for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC * 60 / 1000;)
		WORK();
	return 0;
}
