#include "symbol/jit/read.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	PIECE_SIZE = 4 * FG_JITDUMP_LONGEST_READ,
};

static bool next_hex(struct fg_str *rest, uint64_t *value)
{
	struct fg_str word;
	if (!fg_str_next_word(rest, &word))
		return false;
	fg_str_drop_prefix(&word, "0x");
	return fg_str_to_u64(word, 16, value);
}

/* Lines that are not "START SIZE name" are the rest of a name that had a line break in it. */
static bool add_line(struct fg_jit *jit, struct fg_str line, uint64_t time)
{
	struct fg_jit_code code = { .time = time };
	if (!next_hex(&line, &code.start) || !next_hex(&line, &code.size) || !line.len)
		return true;
	code.name = fg_str_trim(line);
	code.name.data = fg_arena_copy(&jit->names, code.name);
	return fg_jit_add(jit, code, true);
}

static struct fg_error *read_map(struct fg_jit *jit, struct fg_source *source)
{
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_source_line(source, &line, &err);)
		if (!add_line(jit, line, 0))
			return fg_error_no_memory();
	return err;
}

static struct fg_error *read_dump(struct fg_jit *jit, struct fg_source *source)
{
	struct fg_jitdump dump = { 0 };
	struct fg_error *err = NULL;
	for (size_t taken = 1; !err && taken;) {
		struct fg_str bytes = { 0 };
		err = fg_source_peek(source, FG_JITDUMP_LONGEST_READ, &bytes);
		struct fg_str rest = bytes;
		if (!err && !fg_jitdump_take(&dump, jit, &rest))
			err = fg_error_no_memory();
		taken = bytes.len - rest.len;
		fg_source_skip(source, taken);
	}
	fg_jitdump_release(&dump);
	return err;
}

struct fg_error *fg_jit_read(struct fg_jit *jit, struct fg_source *source)
{
	struct fg_str head;
	struct fg_error *err = fg_source_peek(source, sizeof(uint32_t), &head);
	if (!err)
		err = fg_jitdump_begins(head) ? read_dump(jit, source) : read_map(jit, source);
	return err || fg_jit_index(jit) ? err : fg_error_no_memory();
}

/* Takes the lines that have their end off `bytes`, or `all`. */
static bool take_lines(struct fg_jit *jit, struct fg_str *bytes, uint64_t time, bool all)
{
	struct fg_str whole = *bytes;
	while (!all && whole.len && whole.data[whole.len - 1] != '\n')
		whole.len--;
	if (!whole.len && bytes->len == PIECE_SIZE)
		whole = *bytes; /* so long a name is cut */
	*bytes = fg_str_from(*bytes, whole.len);
	for (struct fg_str line; fg_str_next_line(&whole, &line);)
		if (!add_line(jit, line, time))
			return false;
	return true;
}

static bool read_tail(int fd, uint64_t end, char *tail, size_t room)
{
	size_t len = FG_MIN(end, room);
	memset(tail, 0, room);
	return pread(fd, tail, len, (off_t)(end - len)) == (ssize_t)len;
}

/* The JVM writes its whole map anew each time that it is asked. */
static void rewind_if_rewritten(struct fg_jit_progress *progress, int fd)
{
	char tail[sizeof(progress->tail)];
	if (read_tail(fd, progress->offset, tail, sizeof(tail)) &&
	    memcmp(tail, progress->tail, sizeof(tail)) == 0)
		return;
	progress->offset = 0;
	fg_jitdump_release(&progress->dump);
}

static struct fg_error *read_pieces(struct fg_jit *jit, struct fg_jit_progress *progress, int fd,
				    uint64_t time, bool finished)
{
	char *piece = malloc(PIECE_SIZE);
	bool ok = piece;
	ssize_t got = 0;
	while (ok && (got = pread(fd, piece, PIECE_SIZE, (off_t)progress->offset)) > 0) {
		struct fg_str rest = { piece, got };
		if (!progress->offset)
			progress->is_dump = fg_jitdump_begins(rest);
		ok = progress->is_dump ? fg_jitdump_take(&progress->dump, jit, &rest)
				       : take_lines(jit, &rest, time, finished && got < PIECE_SIZE);
		progress->offset += got - rest.len;
		if (got < PIECE_SIZE)
			break;
	}
	struct fg_error *err = got < 0 ? fg_error_system(errno, "cannot be read") : NULL;
	free(piece);
	if (ok && fg_jit_index(jit))
		return err;
	fg_error_free(err);
	return fg_error_no_memory();
}

static bool is_unchanged(const struct stat *before, const struct stat *now)
{
	return before->st_ino == now->st_ino && before->st_size == now->st_size &&
	       before->st_mtim.tv_sec == now->st_mtim.tv_sec &&
	       before->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

struct fg_error *fg_jit_read_on(struct fg_jit *jit, struct fg_jit_progress *progress,
				const char *path, uint64_t time, bool finished)
{
	struct stat status = { 0 };
	if (stat(path, &status) == 0 && !finished && is_unchanged(&progress->status, &status))
		return NULL;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return fg_error_system(errno, "%s", path);
	progress->status = status;
	rewind_if_rewritten(progress, fd);
	struct fg_error *err = read_pieces(jit, progress, fd, time, finished);
	read_tail(fd, progress->offset, progress->tail, sizeof(progress->tail));
	close(fd);
	return err ? fg_error_at(err, "%s", path) : NULL;
}

void fg_jit_progress_release(struct fg_jit_progress *progress)
{
	fg_jitdump_release(&progress->dump);
	*progress = (struct fg_jit_progress){ 0 };
}
