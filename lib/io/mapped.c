#include "io/mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/os.h"
#include "io/sink.h"

enum {
	COPY_SIZE = 256 << 10,
};

struct fg_mapped {
	const char *name;
	struct fg_str bytes;
	int fd, copy_fd;
	atomic_bool faulted;
	struct fg_mapped *next;

	/* Of a borrowed file, which has no `fd`. */
	struct stat status;
	char path[];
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

static struct fg_error *copy_to_file(struct fg_source *source, int *fd, uint64_t *size)
{
	const char *folder = getenv("TMPDIR");
	struct fg_buf path = { 0 };
	fg_buf_printf(&path, "%s/fg-XXXXXX", folder && *folder ? folder : "/tmp");
	struct fg_sink sink = { .name = fg_buf_cstr(&path) };
	struct fg_error *err = fg_buf_error(&path);
	if (err)
		goto out;
	sink.fd = *fd = mkostemp(path.data, O_CLOEXEC);
	if (*fd < 0 || unlink(path.data) < 0)
		err = fg_error_system(errno, "%s: cannot keep a copy in %s", fg_source_name(source),
				      path.data);
	*size = 0;
	for (size_t got = 1; !err && got; *size += got) {
		err = fg_buf_reserve(&sink.buf, COPY_SIZE)
			      ? fg_source_read(source, sink.buf.data, COPY_SIZE, &got)
			      : fg_error_no_memory();
		sink.buf.len = got;
		if (!err && *size + got > FG_MAX_DOCUMENT && fg_source_is_encoded(source))
			err = fg_source_too_large(source);
		if (!err)
			err = fg_sink_flush(&sink);
	}
out:
	fg_buf_release(&sink.buf);
	fg_buf_release(&path);
	return err;
}

static struct fg_error *map(struct fg_mapped *mapped, int fd, uint64_t size, bool writable)
{
	if (!size)
		return NULL;
	if (size != (size_t)size)
		return fg_error_system(EFBIG, "%s", mapped->name);
	void *data = fg_os_map(fd, size, writable);
	if (!data)
		return fg_error_system(errno, "%s: cannot be mapped", mapped->name);
	mapped->bytes = (struct fg_str){ data, size };
	guard(mapped);
	return NULL;
}

static struct fg_error *map_source(struct fg_mapped *mapped, struct fg_source *source)
{
	uint64_t size;
	mapped->fd = fg_source_file(source, &size);
	if (mapped->fd < 0) {
		struct fg_error *err = copy_to_file(source, &mapped->copy_fd, &size);
		if (err)
			return err;
		mapped->fd = mapped->copy_fd;
	}
	return map(mapped, mapped->fd, size, false);
}

static struct fg_error *close_on(struct fg_error *err, struct fg_mapped **mapped)
{
	if (err) {
		fg_mapped_close(*mapped);
		*mapped = NULL;
	}
	return err;
}

struct fg_error *fg_mapped_open(struct fg_source *source, struct fg_mapped **mapped)
{
	*mapped = malloc(sizeof(**mapped));
	if (!*mapped)
		return fg_error_no_memory();
	**mapped = (struct fg_mapped){ .name = fg_source_name(source), .copy_fd = -1 };
	return close_on(map_source(*mapped, source), mapped);
}

struct fg_error *fg_mapped_borrow(int fd, const char *path, struct fg_mapped **mapped)
{
	size_t path_size = strlen(path) + 1;
	struct fg_mapped *made = *mapped = malloc(sizeof(*made) + path_size);
	if (!made)
		return fg_error_no_memory();
	*made = (struct fg_mapped){ .name = made->path, .fd = -1, .copy_fd = -1 };
	memcpy(made->path, path, path_size);
	return close_on(fstat(fd, &made->status) < 0 ? fg_error_system(errno, "%s", path)
						     : map(made, fd, made->status.st_size, true),
			mapped);
}

void fg_mapped_close(struct fg_mapped *mapped)
{
	if (!mapped)
		return;
	if (mapped->bytes.len) {
		unguard(mapped);
		fg_os_unmap(mapped->bytes);
	}
	if (mapped->copy_fd >= 0)
		close(mapped->copy_fd);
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

/* As by cp, which may be over before a page is missed. Another file at its path does no harm. */
static bool was_rewritten(const struct fg_mapped *mapped)
{
	const struct stat *then = &mapped->status;
	struct stat now;
	return stat(mapped->path, &now) == 0 && now.st_dev == then->st_dev &&
	       now.st_ino == then->st_ino &&
	       (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

struct fg_error *fg_mapped_check(const struct fg_mapped *mapped)
{
	struct stat now;
	if (mapped->fd < 0 && was_rewritten(mapped))
		return fg_error_new("%s: the file changed while it was read", mapped->name);
	if (mapped->faulted || (mapped->fd >= 0 && fstat(mapped->fd, &now) == 0 &&
				(uint64_t)now.st_size < mapped->bytes.len))
		return fg_error_new("%s: the file shrank while it was read", mapped->name);
	return NULL;
}
