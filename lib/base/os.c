#include "base/os.h"

#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

enum {
	PIPE_SIZE = 1 << 20, /* the usual 64 KiB costs a context switch each */
};

uint64_t fg_clock_ns(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t fg_clock_ms(void)
{
	return (int64_t)(fg_clock_ns() / 1000000);
}

int64_t fg_os_date(uint64_t monotonic)
{
	struct timespec uptime, date;
	clock_gettime(CLOCK_MONOTONIC, &uptime);
	clock_gettime(CLOCK_REALTIME, &date);
	return (int64_t)(monotonic + (uint64_t)(date.tv_sec - uptime.tv_sec) * 1000000000 +
			 (uint64_t)(date.tv_nsec - uptime.tv_nsec));
}

int64_t fg_os_written(const struct stat *status)
{
	const int64_t second = 1000000000, day = 86400;
	int64_t seconds = FG_MIN(status->st_mtim.tv_sec, INT64_MAX / second - 1);
	return seconds < day ? 0 : seconds * second + status->st_mtim.tv_nsec;
}

unsigned fg_os_cores(void)
{
	cpu_set_t cores;
	return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

uint64_t fg_os_open_file_limit(void)
{
	struct rlimit files;
	return getrlimit(RLIMIT_NOFILE, &files) == 0 ? files.rlim_cur : UINT64_MAX;
}

/* Linux often starts a thread on its maker's core, where two that yield to each other then stay.
 * So it starts on any other core, and is then free to move. */
bool fg_os_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
	pthread_attr_t attributes;
	if (pthread_attr_init(&attributes) != 0)
		return false;
	cpu_set_t cores = { 0 };
	sched_getaffinity(0, sizeof(cores), &cores);
	cpu_set_t others = cores;
	CPU_CLR(sched_getcpu(), &others);
	if (CPU_COUNT(&others))
		pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
	bool started = pthread_create(thread, &attributes, run, argument) == 0;
	if (started)
		pthread_setaffinity_np(*thread, sizeof(cores), &cores);
	pthread_attr_destroy(&attributes);
	return started;
}

void *fg_os_map(int fd, size_t size, bool writable)
{
	void *data = mmap(NULL, size, PROT_READ | (writable ? PROT_WRITE : 0),
			  MAP_PRIVATE | MAP_NORESERVE, fd, 0);
	return data == MAP_FAILED ? NULL : data;
}

void fg_os_unmap(struct fg_str mapping)
{
	munmap((void *)mapping.data, mapping.len);
}

bool fg_os_map_zeros(struct fg_str mapping)
{
	return mmap((void *)mapping.data, mapping.len, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

void fg_os_evict(struct fg_str bytes)
{
	size_t into_page = (uintptr_t)bytes.data % (size_t)getpagesize();
	madvise((void *)(bytes.data - into_page), bytes.len + into_page, MADV_DONTNEED);
}

static void advise_whole_pages(struct fg_str bytes, size_t page, int advice)
{
	size_t before = -(uintptr_t)bytes.data % page;
	if (bytes.len >= before + page)
		madvise((void *)(bytes.data + before), (bytes.len - before) / page * page, advice);
}

void fg_os_evict_within(struct fg_str bytes)
{
	advise_whole_pages(bytes, getpagesize(), MADV_DONTNEED);
}

void fg_os_prefer_huge_pages(struct fg_str memory)
{
	advise_whole_pages(memory, 2 << 20, MADV_HUGEPAGE);
}

const char *fg_os_temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");
	return folder && *folder ? folder : P_tmpdir;
}

int fg_os_memory_file(void)
{
	return memfd_create("fg-tools", MFD_CLOEXEC);
}

/* Without /proc, the file could never be given a name. */
int fg_os_nameless_file(const char *folder)
{
	if (access("/proc/self/fd", F_OK) < 0)
		return -1;
	return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
}

bool fg_os_name_file(int fd, const char *path)
{
	char own[FG_OS_PATH_SIZE];
	snprintf(own, sizeof(own), FG_OS_DESCRIPTOR, fd);
	return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

void fg_os_widen_pipe(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

/* Both ends of a pipe share one inode, whose sticky bit has no other use. A named pipe would keep
 * the bit on disk, and is left alone. */
void fg_os_mark_pipe(int fd)
{
	struct statfs file_system;
	struct stat status;
	if (fstatfs(fd, &file_system) == 0 && file_system.f_type == PIPEFS_MAGIC &&
	    fstat(fd, &status) == 0)
		fchmod(fd, status.st_mode | S_ISVTX);
}

bool fg_os_is_marked_pipe(const struct stat *status)
{
	return S_ISFIFO(status->st_mode) && (status->st_mode & S_ISVTX);
}

struct fg_terminal_size fg_os_terminal_size(int fd)
{
	struct winsize size = { 0 };
	ioctl(fd, TIOCGWINSZ, &size);
	return (struct fg_terminal_size){ size.ws_col, size.ws_row };
}

int fg_os_signal_descriptor(const sigset_t *signals)
{
	return signalfd(-1, signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

int fg_os_take_signal(int fd)
{
	struct signalfd_siginfo info;
	return read(fd, &info, sizeof(info)) > 0 ? (int)info.ssi_signo : 0;
}

int fg_os_event_descriptor(void)
{
	return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void fg_os_event_set(int fd)
{
	eventfd_write(fd, 1);
}

void fg_os_event_clear(int fd)
{
	eventfd_t count;
	eventfd_read(fd, &count);
}

uint64_t fg_os_container(int64_t pid)
{
	char path[FG_OS_PATH_SIZE];
	snprintf(path, sizeof(path), FG_OS_PROCESS "/ns/mnt", (long long)pid);
	struct stat theirs, ours;
	bool apart = pid > 0 && stat(path, &theirs) == 0 && stat("/proc/self/ns/mnt", &ours) == 0 &&
		     theirs.st_ino != ours.st_ino;
	return apart ? theirs.st_ino : 0;
}

struct fg_file_id fg_os_file_id(int fd)
{
	struct stat status;
	struct statfs system;
	if (fstat(fd, &status) < 0 || fstatfs(fd, &system) < 0)
		return (struct fg_file_id){ 0 };
	struct fg_file_id id = { .inode = status.st_ino };
	/* Overlays and subvolumes make up a device for stat, which is not that of their mappings.
	 */
	if (major(status.st_dev) || system.f_type == TMPFS_MAGIC)
		id.device = (uint64_t)major(status.st_dev) << 32 | minor(status.st_dev);
	unsigned generation[2] = { 0 }; /* declared as a long, but written as an int */
	if (system.f_type != FUSE_SUPER_MAGIC && ioctl(fd, FS_IOC_GETVERSION, generation) == 0)
		id.generation = generation[0];
	return id;
}

struct fg_str fg_os_vdso(void)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	size_t size = header ? header->e_shoff + header->e_shnum * header->e_shentsize : 0;
	return (struct fg_str){ (const char *)header, size };
}
