#include <sys/wait.h>
#include <unistd.h>

#include "base/os.h"
#include "check.h"
#include "io/mapped.h"

enum {
	SIZE = 1 << 20,
};

static volatile sig_atomic_t bus_errors;

static void count_bus_error(int number)
{
	(void)number;
	bus_errors++;
}

static struct fg_mapped *map_then_shrink(void)
{
	struct fg_mapped *mapped = NULL;
	int fd = fg_os_memory_file();
	CHECK(ftruncate(fd, SIZE) == 0);
	CHECK_OK(fg_mapped_borrow(fd, "file", &mapped));
	CHECK(ftruncate(fd, 0) == 0);
	close(fd);
	return mapped;
}

TEST(a_bus_error_of_the_host_reaches_it_and_leaves_the_guard_armed)
{
	struct sigaction usual;
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = count_bus_error }, &usual);
	struct fg_mapped *mapped = map_then_shrink();
	raise(SIGBUS);
	CHECK(bus_errors == 1);
	struct sigaction now;
	sigaction(SIGBUS, NULL, &now);
	if (CHECK(now.sa_handler != count_bus_error)) { /* else the read would never end */
		CHECK(((const volatile char *)fg_mapped_bytes(mapped).data)[SIZE - 1] == 0);
		CHECK_FAILS(fg_mapped_check(mapped), "file: the file shrank while it was read");
	}
	fg_mapped_close(mapped);
	raise(SIGBUS);
	CHECK(bus_errors == 2);
	sigaction(SIGBUS, &usual, NULL);
}

TEST(a_bus_error_that_nobody_handles_still_ends_the_process)
{
	pid_t child = fork();
	if (!child) {
		signal(SIGBUS, SIG_DFL);
		map_then_shrink();
		raise(SIGBUS);
		_exit(0);
	}
	int status;
	CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
	      WTERMSIG(status) == SIGBUS);
}
