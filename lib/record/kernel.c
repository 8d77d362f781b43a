#include "record/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
	READ_SIZE = 16 << 10,
};

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * FG_SECOND + now.tv_nsec;
}

uint64_t fg_kernel_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

uint64_t fg_kernel_date(void)
{
	return read_clock(CLOCK_REALTIME);
}

size_t fg_kernel_page_size(void)
{
	return getpagesize();
}

struct fg_error *fg_kernel_read(struct fg_buf *text, size_t limit, const char *path, ...)
{
	char name[PATH_MAX];
	va_list arguments;
	va_start(arguments, path);
	vsnprintf(name, sizeof(name), path, arguments);
	va_end(arguments);

	text->len = 0;
	int fd = open(name, O_RDONLY | O_CLOEXEC);
	ssize_t got = fd < 0 ? -1 : 1;
	while (got > 0 && (!limit || text->len < limit) && fg_buf_reserve(text, READ_SIZE)) {
		got = read(fd, text->data + text->len, READ_SIZE);
		text->len += FG_MAX(got, 0);
	}
	struct fg_error *err = got < 0 ? fg_error_system(errno, "%s", name) : fg_buf_error(text);
	if (fd >= 0)
		close(fd);
	return err;
}

static bool add_cpus(struct fg_ids *cpus, uint64_t first, uint64_t last)
{
	for (uint64_t cpu = first; cpu <= last; cpu++)
		if (!FG_PUSH(cpus, cpu))
			return false;
	return true;
}

struct fg_error *fg_kernel_cpus(struct fg_ids *cpus)
{
	struct fg_buf text = { 0 };
	struct fg_error *err =
		fg_error_forgive(fg_kernel_read(&text, 0, "/sys/devices/system/cpu/online"));
	bool added = true;
	/* "0-3,8" */
	for (struct fg_str rest = fg_buf_str(&text), range, from;
	     fg_str_next(&rest, ',', &range);) {
		uint64_t first, last;
		fg_str_drop_suffix(&range, "\n");
		if (fg_str_next(&range, '-', &from) && fg_str_to_u64(from, 10, &first))
			added &= add_cpus(cpus, first,
					  fg_str_to_u64(range, 10, &last) ? last : first);
	}
	/* A chroot may lack /sys. */
	if (!cpus->count)
		added &= add_cpus(cpus, 0, FG_MAX(sysconf(_SC_NPROCESSORS_CONF), 1) - 1);
	fg_buf_release(&text);
	return err || added ? err : fg_error_no_memory();
}

int64_t fg_kernel_status_number(struct fg_str status, const char *key)
{
	int64_t number;
	for (struct fg_str line, word; fg_str_next_line(&status, &line);)
		if (fg_str_drop_prefix(&line, key) && fg_str_next_word(&line, &word) &&
		    fg_str_to_i64(word, &number))
			return number;
	return -1;
}

struct fg_error *fg_kernel_setting(const char *name, int64_t *value)
{
	struct fg_buf text = { 0 };
	struct fg_error *err = fg_kernel_read(&text, 0, FG_KERNEL_SETTING, name);
	struct fg_str rest = fg_buf_str(&text), line;
	if (!err && !(fg_str_next_line(&rest, &line) && fg_str_to_i64(line, value)))
		err = fg_error_new(FG_KERNEL_SETTING " is no number", name);
	fg_buf_release(&text);
	return err;
}

int fg_kernel_open_counter(const struct perf_event_attr *attr, int32_t tid, int cpu)
{
	struct perf_event_attr copy = *attr;
	copy.sig_data = 0; /* it is a note to the reader, which older kernels would refuse */
	return (int)syscall(SYS_perf_event_open, &copy, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

bool fg_kernel_counter_id(int fd, uint64_t *id)
{
	return ioctl(fd, PERF_EVENT_IOC_ID, id) == 0;
}

bool fg_kernel_redirect_counter(int fd, int ring_fd)
{
	return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd) == 0;
}

void fg_kernel_disable_counter(int fd)
{
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
}

struct perf_event_mmap_page *fg_kernel_map_ring(int fd, size_t size)
{
	void *ring =
		mmap(NULL, fg_kernel_page_size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	return ring == MAP_FAILED ? NULL : ring;
}

void fg_kernel_unmap_ring(struct perf_event_mmap_page *ring, size_t size)
{
	munmap(ring, fg_kernel_page_size() + size);
}

int fg_kernel_watch_process(int32_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

void fg_kernel_raise_limits(void)
{
	static const int resources[] = { RLIMIT_NOFILE, RLIMIT_MEMLOCK };
	struct rlimit limit;
	for (size_t i = 0; i < FG_COUNT(resources); i++)
		if (getrlimit(resources[i], &limit) == 0)
			setrlimit(resources[i], &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

uint64_t fg_kernel_locked_memory_limit(void)
{
	struct rlimit limit;
	return getrlimit(RLIMIT_MEMLOCK, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}
