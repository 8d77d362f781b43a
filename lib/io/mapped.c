#include "io/mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os.h"
#include "io/sink.h"

enum {
	COPY_SIZE = 256 << 10,
};

struct fg_mapped {
	struct fg_str bytes;
	atomic_bool faulted;
	struct fg_mapped *next;
	int fd;		    /* a source's, to see the file shrink by; or -1 */
	struct stat status; /* of a borrowed file, to see it change by; or zeros */
	char name[];
};

/* The handler may take this lock on a fault, as a thread that holds it touches no mapped byte. */
static atomic_flag guard_lock = ATOMIC_FLAG_INIT;
static struct fg_mapped *guarded;
static struct sigaction earlier_action;

static void lock_guard(void)
{
	while (atomic_flag_test_and_set(&guard_lock))
		;
}

/* A SIGBUS may also come from kill, and then has no address. */
static bool is_fault(const siginfo_t *info)
{
	return info->si_code > 0;
}

static bool fill_with_zeros(struct fg_mapped *mapped, const char *address)
{
	size_t offset = (uintptr_t)address - (uintptr_t)mapped->bytes.data;
	if (offset >= mapped->bytes.len)
		return false;
	mapped->faulted = true;
	return fg_os_map_zeros(mapped->bytes);
}

/* Does what would have happened without us, and leaves our own handler in place. */
static void pass_on(int number, siginfo_t *info, void *context)
{
	struct sigaction action = earlier_action;
	if (action.sa_flags & SA_RESETHAND)
		earlier_action = (struct sigaction){ .sa_handler = SIG_DFL };
	if (action.sa_handler == SIG_DFL || (action.sa_handler == SIG_IGN && is_fault(info))) {
		signal(number, SIG_DFL);
		raise(number);
	} else if (action.sa_handler != SIG_IGN && (action.sa_flags & SA_SIGINFO)) {
		action.sa_sigaction(number, info, context);
	} else if (action.sa_handler != SIG_IGN) {
		action.sa_handler(number);
	}
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
	struct fg_mapped *mapped = NULL;
	if (is_fault(info)) {
		lock_guard();
		for (mapped = guarded; mapped && !fill_with_zeros(mapped, info->si_addr);)
			mapped = mapped->next;
		atomic_flag_clear(&guard_lock);
	}
	if (!mapped)
		pass_on(number, info, context);
}

static void guard(struct fg_mapped *mapped)
{
	struct sigaction action = { .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO };
	lock_guard();
	if (!guarded)
		sigaction(SIGBUS, &action, &earlier_action);
	mapped->next = guarded;
	guarded = mapped;
	atomic_flag_clear(&guard_lock);
}

static void unguard(struct fg_mapped *mapped)
{
	lock_guard();
	struct fg_mapped **link = &guarded;
	while (*link != mapped)
		link = &(*link)->next;
	*link = mapped->next;
	if (!guarded)
		sigaction(SIGBUS, &earlier_action, NULL);
	atomic_flag_clear(&guard_lock);
}

static struct fg_error *map(int fd, uint64_t size, bool writable, const char *name,
			    struct fg_mapped **mapped)
{
	if (size != (size_t)size)
		return fg_error_system(EFBIG, "%s", name);
	struct fg_mapped *made = calloc(1, sizeof(*made) + strlen(name) + 1);
	if (!made)
		return fg_error_no_memory();
	made->bytes = (struct fg_str){ size ? fg_os_map(fd, size, writable) : NULL, size };
	if (size && !made->bytes.data) {
		free(made);
		return fg_error_system(errno, "%s: cannot be mapped", name);
	}
	made->fd = -1;
	memcpy(made->name, name, strlen(name) + 1);
	guard(made);
	*mapped = made;
	return NULL;
}

static struct fg_error *map_copy(struct fg_source *source, struct fg_mapped **mapped)
{
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/fg-XXXXXX", fg_os_temporary_folder());
	struct fg_sink sink = { .fd = mkostemp(path, O_CLOEXEC), .name = path };
	if (sink.fd < 0)
		return fg_error_system(errno, "%s: cannot keep a copy in %s",
				       fg_source_name(source), path);
	unlink(path);
	struct fg_error *err = NULL;
	uint64_t size = 0;
	for (struct fg_str bytes;
	     !err && !(err = fg_source_peek(source, COPY_SIZE, &bytes)) && bytes.len;) {
		size += bytes.len;
		err = size > FG_MAX_DOCUMENT && fg_source_is_encoded(source)
			      ? fg_source_too_large(source)
			      : fg_sink_write(&sink, bytes);
		fg_source_skip(source, bytes.len);
	}
	if (!err)
		err = map(sink.fd, size, false, fg_source_name(source), mapped);
	close(sink.fd);
	return err;
}

struct fg_error *fg_mapped_open(struct fg_source *source, struct fg_mapped **mapped)
{
	*mapped = NULL;
	uint64_t size;
	int fd = fg_source_file(source, &size);
	struct fg_error *err = fd < 0 ? map_copy(source, mapped)
				      : map(fd, size, false, fg_source_name(source), mapped);
	if (*mapped)
		(*mapped)->fd = fd;
	return err;
}

struct fg_error *fg_mapped_borrow(int fd, const char *path, struct fg_mapped **mapped)
{
	*mapped = NULL;
	struct stat status;
	struct fg_error *err = fstat(fd, &status) < 0 ? fg_error_system(errno, "%s", path)
						      : map(fd, status.st_size, true, path, mapped);
	if (*mapped)
		(*mapped)->status = status;
	return err;
}

void fg_mapped_close(struct fg_mapped *mapped)
{
	if (!mapped)
		return;
	unguard(mapped);
	if (mapped->bytes.len)
		fg_os_unmap(mapped->bytes);
	free(mapped);
}

struct fg_mapped *fg_mapped_at(const char *start)
{
	lock_guard();
	struct fg_mapped *mapped = guarded;
	while (mapped && mapped->bytes.data != start)
		mapped = mapped->next;
	atomic_flag_clear(&guard_lock);
	return mapped;
}

const char *fg_mapped_name(const struct fg_mapped *mapped)
{
	return mapped->name;
}

struct fg_str fg_mapped_bytes(const struct fg_mapped *mapped)
{
	return mapped->bytes;
}

/* cp empties a file and fills it again, perhaps before any page was missed. A new file that has
 * taken the name does no harm, as the mapping keeps the old one. */
static bool was_rewritten(const struct fg_mapped *mapped)
{
	const struct stat *then = &mapped->status;
	struct stat now;
	return stat(mapped->name, &now) == 0 && now.st_dev == then->st_dev &&
	       now.st_ino == then->st_ino &&
	       (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

int64_t fg_mapped_written(const struct fg_mapped *mapped)
{
	return fg_os_written(&mapped->status);
}

struct fg_error *fg_mapped_check(const struct fg_mapped *mapped)
{
	struct stat now;
	if (mapped->status.st_ino && was_rewritten(mapped))
		return fg_error_new("%s: the file changed while it was read", mapped->name);
	if (mapped->faulted || (mapped->fd >= 0 && fstat(mapped->fd, &now) == 0 &&
				(uint64_t)now.st_size < mapped->bytes.len))
		return fg_error_new("%s: the file shrank while it was read", mapped->name);
	return NULL;
}
