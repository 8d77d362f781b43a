#include "symbol/elf/open.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os.h"
#include "io/mapped.h"
#include "io/sink.h"
#include "symbol/elf/archive.h"
#include "symbol/elf/watch.h"
#include "symbol/elf/xz.h"

enum {
	/* What expands to more is only counted at first, so that a bomb takes no memory. */
	KEPT_UNMEASURED = 32 << 20,
};

struct limit {
	size_t size;
	const char *refusal;
};

static const struct limit of_file = { FG_MAX_DOCUMENT, "the file is over the limit of 2 GiB" };
static const struct limit of_debugdata = { 256 << 20,
					   ".gnu_debugdata is over the limit of 256 MiB" };

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

/* A file that was cut short has lost its section headers, which come last. */
static bool is_whole(Elf *elf)
{
	GElf_Ehdr header;
	return elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header) &&
	       (!header.e_shoff || elf_nextscn(elf, NULL));
}

struct expansion {
	const struct fg_codec *codec;
	const struct limit *limit;
	struct fg_sink sink;
	size_t size;
	bool whole; /* damage is no error, but leaves this false */
};

/* Writes no more than `kept` bytes, and only counts the rest. */
static struct fg_error *decode(struct expansion *job, struct fg_str bytes, size_t kept)
{
	struct fg_buf *buf = &job->sink.buf;
	void *state = fg_buf_reserve(buf, FG_SINK_SIZE) ? job->codec->open() : NULL;
	if (!state)
		return fg_error_no_memory();
	struct fg_error *err = NULL;
	job->size = 0;
	lseek(job->sink.fd, 0, SEEK_SET);
	for (size_t before = 1, got = 1; !err && (got || bytes.len < before);) {
		before = bytes.len;
		got = FG_SINK_SIZE;
		if ((err = job->codec->step(state, &bytes, buf->data, &got, &job->whole))) {
			job->whole = false;
			err = fg_error_forgive(err);
			break;
		}
		job->size += got;
		buf->len = job->size <= kept ? got : 0;
		err = job->size > job->limit->size ? fg_error_new("%s", job->limit->refusal)
						   : fg_sink_flush(&job->sink);
	}
	job->codec->close(state);
	return err;
}

/* What compressed `bytes` of the file `path` hold, or NULL. */
static struct fg_mapped *expand(struct fg_str bytes, const char *path, const struct limit *limit)
{
	struct expansion job = { .codec = fg_codec_or_xz_for(bytes), .limit = limit };
	if (!job.codec)
		return NULL;
	int fd = fg_os_memory_file();
	job.sink = (struct fg_sink){ .fd = fd, .name = "to memory" };
	struct fg_error *err = fd < 0 ? fg_error_system(errno, "cannot expand it")
				      : decode(&job, bytes, KEPT_UNMEASURED);
	if (!err && job.whole && job.size > KEPT_UNMEASURED)
		err = decode(&job, bytes, job.size);
	struct fg_mapped *mapped = NULL;
	if (err)
		err = fg_error_at(err, "%s", path);
	else if (job.whole)
		err = fg_mapped_borrow(fd, path, &mapped);
	fg_watch_fail(err);
	if (fd >= 0)
		close(fd);
	fg_sink_release(&job.sink);
	return mapped;
}

/* Takes over `mapped`, which may be NULL. */
static Elf *open_mapped(struct fg_mapped *mapped)
{
	struct fg_str bytes = mapped ? fg_mapped_bytes(mapped) : (struct fg_str){ 0 };
	Elf *elf = bytes.len ? elf_memory((char *)bytes.data, bytes.len) : NULL;
	bool usable = elf && is_whole(elf);
	fg_watch_look();
	if (usable)
		return elf;
	elf_end(elf);
	fg_mapped_close(mapped);
	errno = ENOEXEC;
	return NULL;
}

/* NULL with errno set on failure. */
static struct fg_mapped *map_file(const char *path)
{
	struct stat status;
	if (stat(path, &status) < 0)
		return NULL;
	errno = ENOENT;
	int fd = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (fd < 0)
		return NULL;
	struct fg_mapped *mapped;
	fg_watch_fail(fg_error_forgive(fg_mapped_borrow(fd, path, &mapped)));
	close(fd);
	errno = ENOEXEC;
	return mapped;
}

/* The same for a copy of the member that `path` names, as libelf writes to what it reads. */
static struct fg_mapped *map_member(const char *path, const char *separator)
{
	char *name = strndup(path, separator - path);
	struct fg_mapped *archive = name ? map_file(name) : NULL, *mapped = NULL;
	int number = archive ? ENOENT : errno;
	free(name);
	struct fg_str member = { 0 };
	if (archive)
		member = fg_archive_member(fg_mapped_bytes(archive),
					   separator + strlen(FG_IN_ARCHIVE));
	if (member.len) {
		struct fg_sink copy = { .fd = fg_os_memory_file(), .name = "to memory" };
		fg_watch_fail(copy.fd < 0 ? fg_error_system(errno, "%s: cannot be copied", path)
					  : fg_sink_write(&copy, member));
		fg_watch_fail(fg_mapped_check(archive));
		if (copy.fd >= 0) {
			fg_watch_fail(fg_mapped_borrow(copy.fd, path, &mapped));
			close(copy.fd);
		}
	}
	fg_mapped_close(archive);
	errno = number;
	return mapped;
}

static Elf *open_own_vdso(void)
{
	struct fg_str image = fg_os_vdso();
	errno = ENOENT;
	return image.len ? elf_memory((char *)image.data, image.len) : NULL;
}

Elf *fg_elf_open(const char *path)
{
	static pthread_once_t started = PTHREAD_ONCE_INIT;
	pthread_once(&started, start_libelf);
	fg_watch_look();
	if (strcmp(path, FG_VDSO) == 0)
		return open_own_vdso();
	const char *separator = strstr(path, FG_IN_ARCHIVE);
	struct fg_mapped *mapped =
		separator && access(path, F_OK) < 0 ? map_member(path, separator) : map_file(path);
	if (!mapped) {
		int number = errno;
		if (number != ENOENT)
			fg_watch_fail(fg_error_forgive(fg_error_system(number, "%s", path)));
		errno = number;
		return NULL;
	}
	if (!fg_codec_or_xz_for(fg_mapped_bytes(mapped)))
		return open_mapped(mapped);
	struct fg_mapped *expanded = expand(fg_mapped_bytes(mapped), path, &of_file);
	fg_mapped_close(mapped);
	return open_mapped(expanded);
}

/* NULL for the vdso. */
static struct fg_mapped *mapping_of(Elf *elf)
{
	return elf ? fg_mapped_at(elf_rawfile(elf, NULL)) : NULL;
}

Elf *fg_elf_open_debugdata(Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *data = elf_rawdata(fg_elf_section(elf, ".gnu_debugdata", &header), NULL);
	fg_watch_look();
	struct fg_mapped *outer = data ? mapping_of(elf) : NULL;
	if (!outer)
		return NULL;
	struct fg_str bytes = { data->d_buf, data->d_size };
	return open_mapped(expand(bytes, fg_mapped_name(outer), &of_debugdata));
}

struct fg_error *fg_elf_check(Elf *elf)
{
	struct fg_mapped *mapped = mapping_of(elf);
	return mapped ? fg_mapped_check(mapped) : NULL;
}

int64_t fg_elf_written(Elf *elf)
{
	struct fg_mapped *mapped = mapping_of(elf);
	return mapped ? fg_mapped_written(mapped) : 0;
}

void fg_elf_close(Elf *elf)
{
	struct fg_mapped *mapped = mapping_of(elf);
	elf_end(elf);
	fg_mapped_close(mapped);
}
