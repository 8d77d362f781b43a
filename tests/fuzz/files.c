/* The file system as the library sees it: the linker's --wrap sends its calls here. A recording
 * names paths, and none of them may lead to a file of this machine. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz.h"

#define WRAPPED(type, name, ...)                                                                   \
	type __real_##name(__VA_ARGS__);                                                           \
	type __wrap_##name(__VA_ARGS__);                                                           \
	type __wrap_##name(__VA_ARGS__)

enum {
	GUARD_SIZE = 256,
};

struct file {
	const char *path;
	int fd;
	char real_path[sizeof("/proc/self/fd/") + 10];
};

static struct file files[8];
static bool is_confined, is_paused;
static size_t piece;

void fuzz_confine(bool confined)
{
	is_confined = confined;
}

void fuzz_trickle(size_t piece_size)
{
	piece = piece_size;
}

/* The file of this path, or else the first that is unused. */
static struct file *find(const char *path)
{
	struct file *file = files;
	while (file->path && strcmp(file->path, path) != 0)
		file++;
	return file;
}

int fuzz_file(const char *path, struct fg_str bytes)
{
	struct file *file = find(path);
	if (!file->path) {
		fuzz_require(file + 1 < files + FG_COUNT(files), "too many files");
		*file = (struct file){ .path = path, .fd = memfd_create(path, 0) };
		snprintf(file->real_path, sizeof(file->real_path), "/proc/self/fd/%d", file->fd);
	}
	fuzz_require(pwrite(file->fd, bytes.data, bytes.len, 0) == (ssize_t)bytes.len &&
			     ftruncate(file->fd, bytes.len) == 0 &&
			     lseek(file->fd, 0, SEEK_SET) == 0,
		     "cannot make %s: %s", path, strerror(errno));
	return file->fd;
}

/* The empty path, which is no file's, unless the target has made this one. */
static const char *real_path(const char *path)
{
	return is_confined ? find(path)->real_path : path;
}

WRAPPED(int, open, const char *path, int flags, mode_t mode)
{
	return __real_open(real_path(path), flags, mode);
}

WRAPPED(int, stat, const char *path, struct stat *status)
{
	return __real_stat(real_path(path), status);
}

WRAPPED(int, access, const char *path, int mode)
{
	return __real_access(real_path(path), mode);
}

WRAPPED(int, fstat, int fd, struct stat *status)
{
	int result = __real_fstat(fd, status);
	if (piece)
		status->st_mode = S_IFIFO;
	return result;
}

WRAPPED(int, poll, struct pollfd *fds, nfds_t count, int milliseconds)
{
	bool times_out = is_paused;
	is_paused = false;
	return times_out ? 0 : __real_poll(fds, count, milliseconds);
}

/* A file's bytes lie in a far larger buffer or page. Poisoning what follows them lets ASan see a
 * parser that runs past their end. */
WRAPPED(ssize_t, read, int fd, char *into, size_t room)
{
	ASAN_UNPOISON_MEMORY_REGION(into, FG_MIN(room, GUARD_SIZE));
	ssize_t count = __real_read(fd, into, piece ? FG_MIN(room, piece) : room);
	is_paused = piece && count > 0;
	if (is_confined && count == 0)
		ASAN_POISON_MEMORY_REGION(into, FG_MIN(room, GUARD_SIZE));
	return count;
}

static size_t rest_of_page(size_t size)
{
	return -size % (size_t)getpagesize();
}

WRAPPED(void *, mmap, void *place, size_t size, int protection, int flags, int fd, off_t offset)
{
	char *bytes = __real_mmap(place, size, protection, flags, fd, offset);
	if (is_confined && bytes != MAP_FAILED)
		ASAN_POISON_MEMORY_REGION(bytes + size, rest_of_page(size));
	return bytes;
}

WRAPPED(int, munmap, char *bytes, size_t size)
{
	ASAN_UNPOISON_MEMORY_REGION(bytes + size, rest_of_page(size));
	return __real_munmap(bytes, size);
}
