#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/os.h"
#include "io/codec.h"

enum {
	READ_SIZE = 64 << 10,
	MAX_ENCODINGS = 3,
	PAUSE_MS = 50,
};

/* A source reads its descriptor or, through a codec or a line cutter, the source inside it. */
struct fg_source {
	const char *name;
	const struct fg_log *log;
	struct fg_buf ahead;
	size_t consumed; /* of `ahead` */
	bool ended;
	uint64_t line;
	int64_t next_pause; /* by fg_clock_ms; 0 until the next wait sets it */

	int fd;
	bool regular;
	uint64_t start, offset, size;

	const struct fg_codec *codec;
	void *codec_state;
	struct fg_source *inner;
	bool whole, starved;

	fg_line_cutter *cutter;
	void *cutter_state;
	bool within_line;
};

static struct fg_str buffered(const struct fg_source *source)
{
	return fg_str_from(fg_buf_str(&source->ahead), source->consumed);
}

static struct fg_error *read_descriptor(struct fg_source *source, char *into, size_t room,
					size_t *got)
{
	ssize_t count;
	while ((count = read(source->fd, into, room)) < 0) {
		if (errno == EAGAIN)
			fg_source_wait(source, -1);
		else if (errno != EINTR)
			return fg_error_system(errno, "%s", source->name);
	}
	*got = count;
	source->offset += count;
	struct stat now;
	if (!count && source->offset < source->size && fstat(source->fd, &now) == 0 &&
	    (uint64_t)now.st_size < source->size)
		return fg_error_new("%s: byte %" PRIu64 ": the file shrank while it was read",
				    source->name, source->offset);
	fg_progress(source->log, count ? source->name : NULL, source->offset, source->size);
	return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): a level for each of at most MAX_ENCODINGS, and for a cutter. */
static struct fg_error *decode(struct fg_source *source, char *into, size_t room, size_t *got)
{
	struct fg_source *inner = source->inner;
	for (;;) {
		struct fg_str input = buffered(inner);
		size_t before = input.len;
		*got = room;
		struct fg_error *err =
			source->codec->step(source->codec_state, &input, into, got, &source->whole);
		fg_source_skip(inner, before - input.len);
		source->offset += before - input.len;
		source->starved =
			input.len < FG_CODEC_LEAST_ROOM && room - *got >= FG_CODEC_LEAST_ROOM;
		if (err)
			return fg_error_at(err, "%s: byte %" PRIu64, source->name, source->offset);
		if (*got)
			return NULL;
		if (input.len < before)
			continue;
		err = fg_source_peek(inner, before + 1, &input);
		if (err)
			return err;
		if (input.len > before)
			continue;
		if (source->whole && !input.len)
			return NULL;
		return fg_error_new("%s: byte %" PRIu64 ": the %s data is cut short", source->name,
				    source->offset, source->codec->name);
	}
}

/* Moves the lines that have come, as far as the cutter leaves them. */
static size_t move_cut_lines(struct fg_source *source, char *into, size_t room)
{
	struct fg_source *inner = source->inner;
	size_t moved = 0;
	for (struct fg_str input; moved < room && (input = buffered(inner)).len;) {
		const char *newline = fg_str_find(input, '\n');
		struct fg_str line = newline ? fg_span(input.data, newline + 1) : input;
		if (!source->within_line) {
			if (!newline && !inner->ended && line.len < READ_SIZE)
				break;
			size_t cut = source->cutter(source->cutter_state, line);
			fg_source_skip(inner, cut);
			line = fg_str_from(line, cut);
		}
		size_t count = FG_MIN(line.len, room - moved);
		memcpy(into + moved, line.data, count);
		fg_source_skip(inner, count);
		moved += count;
		source->within_line = count < line.len || !newline;
	}
	return moved;
}

static struct fg_error *cut_lines(struct fg_source *source, char *into, size_t room, size_t *got)
{
	struct fg_source *inner = source->inner;
	struct fg_error *err = NULL;
	struct fg_str input;
	while (!err && !(*got = move_cut_lines(source, into, room)) && !inner->ended)
		err = fg_source_peek(inner, buffered(inner).len + 1, &input);
	source->starved = *got < room;
	return err;
}

static struct fg_error *produce(struct fg_source *source, char *into, size_t room, size_t *got)
{
	*got = 0;
	if (source->ended)
		return NULL;
	struct fg_error *err = source->codec	? decode(source, into, room, got)
			       : source->cutter ? cut_lines(source, into, room, got)
						: read_descriptor(source, into, room, got);
	source->ended = !err && !*got;
	return err;
}

struct fg_error *fg_source_peek(struct fg_source *source, size_t want, struct fg_str *bytes)
{
	struct fg_buf *ahead = &source->ahead;
	while (ahead->len - source->consumed < want && !source->ended) {
		if (source->consumed) {
			ahead->len -= source->consumed;
			memmove(ahead->data, ahead->data + source->consumed, ahead->len);
			source->consumed = 0;
		}
		size_t got, room = FG_MAX(READ_SIZE, FG_MIN(want - ahead->len, ahead->len));
		if (!fg_buf_reserve(ahead, room))
			return fg_error_at(fg_error_no_memory(), "%s", source->name);
		struct fg_error *err = produce(source, ahead->data + ahead->len, room, &got);
		if (err)
			return err;
		ahead->len += got;
	}
	*bytes = buffered(source);
	return NULL;
}

bool fg_source_wait(struct fg_source *source, int milliseconds)
{
	if (source->ended || source->regular)
		return true;
	if (source->inner)
		return !source->starved || fg_source_wait(source->inner, milliseconds);
	struct pollfd readable = { .fd = source->fd, .events = POLLIN };
	return poll(&readable, 1, milliseconds) > 0;
}
/* NOLINTEND(misc-no-recursion) */

bool fg_source_pauses(struct fg_source *source)
{
	int64_t now = fg_clock_ms();
	if (!source->next_pause)
		source->next_pause = now + PAUSE_MS;
	if (fg_source_wait(source, (int)FG_MAX(source->next_pause - now, 0)))
		return false;
	source->next_pause = 0;
	return true;
}

/* Copies `fd`, or if that is -1, opens the file of the source's name. */
static struct fg_error *open_descriptor(struct fg_source *source, int fd)
{
	source->fd =
		fd >= 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 3) : open(source->name, O_RDONLY | O_CLOEXEC);
	struct stat status;
	if (source->fd < 0 || fstat(source->fd, &status) < 0)
		return fg_error_system(errno, "%s", source->name);
	source->regular = S_ISREG(status.st_mode);
	if (source->regular) {
		off_t start = lseek(source->fd, 0, SEEK_CUR);
		source->start = source->offset = FG_MAX(start, 0);
		source->size = status.st_size;
	} else if (S_ISFIFO(status.st_mode)) {
		fg_os_widen_pipe(source->fd);
	}
	return NULL;
}

/* Wraps `*source` in a decoder for each encoding that its first bytes show. */
static struct fg_error *add_decoders(struct fg_source **source)
{
	for (int depth = 0; (*source)->codec != &fg_codec_utf16; depth++) {
		struct fg_str head;
		struct fg_error *err = fg_source_peek(*source, FG_CODEC_MAGIC_SIZE, &head);
		const struct fg_codec *codec = err ? NULL : fg_codec_for(head);
		if (!codec)
			return err;
		if (depth == MAX_ENCODINGS)
			return fg_error_new("%s: compressed more than %d times over",
					    (*source)->name, MAX_ENCODINGS);
		struct fg_source *outer = malloc(sizeof(*outer));
		if (!outer)
			return fg_error_no_memory();
		*outer = (struct fg_source){ .name = (*source)->name,
					     .log = (*source)->log,
					     .fd = -1,
					     .codec = codec,
					     .codec_state = codec->open(),
					     .inner = *source };
		*source = outer;
		if (!outer->codec_state)
			return fg_error_at(fg_error_no_memory(), "%s: cannot start to decode %s",
					   outer->name, codec->name);
	}
	return NULL;
}

struct fg_error *fg_source_open(const char *path, const struct fg_log *log,
				struct fg_source **source)
{
	return strcmp(path, "-") == 0
		       ? fg_source_open_descriptor(STDIN_FILENO, "stdin", log, source)
		       : fg_source_open_descriptor(-1, path, log, source);
}

struct fg_error *fg_source_open_descriptor(int fd, const char *name, const struct fg_log *log,
					   struct fg_source **source)
{
	*source = calloc(1, sizeof(**source));
	if (!*source)
		return fg_error_no_memory();
	(*source)->log = log;
	(*source)->name = name;
	struct fg_error *err = open_descriptor(*source, fd);
	if (!err)
		err = add_decoders(source);
	if (err) {
		fg_source_close(*source);
		*source = NULL;
	}
	return err;
}

struct fg_error *fg_source_cut_lines(struct fg_source *source, fg_line_cutter *cutter,
				     const void *state, size_t state_size)
{
	struct fg_source *inner = malloc(sizeof(*inner));
	void *copy = malloc(state_size);
	if (!inner || !copy) {
		free(inner);
		free(copy);
		return fg_error_at(fg_error_no_memory(), "%s", source->name);
	}
	*inner = *source;
	*source = (struct fg_source){ .name = inner->name,
				      .log = inner->log,
				      .fd = -1,
				      .inner = inner,
				      .cutter = cutter,
				      .cutter_state = memcpy(copy, state, state_size) };
	return NULL;
}

void fg_source_close(struct fg_source *source)
{
	fg_progress(source ? source->log : NULL, NULL, 0, 0);
	while (source) {
		struct fg_source *inner = source->inner;
		if (source->codec_state)
			source->codec->close(source->codec_state);
		if (source->fd >= 0)
			close(source->fd);
		free(source->cutter_state);
		fg_buf_release(&source->ahead);
		free(source);
		source = inner;
	}
}

const char *fg_source_name(const struct fg_source *source)
{
	return source->name;
}

const struct fg_log *fg_source_log(const struct fg_source *source)
{
	return source->log;
}

bool fg_source_is_encoded(const struct fg_source *source)
{
	return source->inner;
}

int fg_source_file(const struct fg_source *source, uint64_t *size)
{
	*size = source->size;
	return source->regular && !source->start ? source->fd : -1;
}

void fg_source_skip(struct fg_source *source, size_t count)
{
	source->consumed += count;
}

size_t fg_source_buffered(const struct fg_source *source)
{
	return buffered(source).len;
}

struct fg_error *fg_source_read(struct fg_source *source, char *into, size_t room, size_t *got)
{
	if (!fg_source_buffered(source) && room >= FG_CODEC_LEAST_ROOM)
		return produce(source, into, room, got);
	struct fg_str bytes = { 0 };
	struct fg_error *err = fg_source_peek(source, 1, &bytes);
	*got = FG_MIN(room, bytes.len);
	if (*got)
		memcpy(into, bytes.data, *got);
	fg_source_skip(source, *got);
	return err;
}

/* Whether the document would have been refused anyway, after memory ran out for it. Then more
 * memory is no remedy, and the limit is the better answer. */
static bool would_pass_limit(struct fg_source *source)
{
	struct fg_buf *ahead = &source->ahead;
	size_t total = fg_source_buffered(source), got = ahead->capacity;
	struct fg_error *err = NULL;
	source->consumed = ahead->len = 0;
	ahead->failed = false; /* the caller has the error */
	for (; !err && got && total <= FG_MAX_DOCUMENT; total += got)
		err = produce(source, ahead->data, FG_MIN(ahead->capacity, READ_SIZE), &got);
	fg_error_free(err);
	return !err && total > FG_MAX_DOCUMENT;
}

struct fg_error *fg_source_read_all(struct fg_source *source, struct fg_str *bytes)
{
	if (source->size > FG_MAX_DOCUMENT)
		return fg_source_too_large(source);
	struct fg_error *err = fg_source_peek(source, FG_MAX_DOCUMENT + 1, bytes);
	if (err ? source->ahead.failed && would_pass_limit(source) : bytes->len > FG_MAX_DOCUMENT) {
		fg_error_free(err);
		return fg_source_too_large(source);
	}
	if (!err)
		fg_source_skip(source, bytes->len);
	return err;
}

struct fg_error *fg_source_too_large(const struct fg_source *source)
{
	return fg_error_new("%s: the document is over the limit of 2 GiB", source->name);
}

bool fg_source_line(struct fg_source *source, struct fg_str *line, struct fg_error **err)
{
	struct fg_str bytes = buffered(source);
	for (size_t searched = 0; searched <= FG_MAX_LINE && !source->ended &&
				  !fg_str_find(fg_str_from(bytes, searched), '\n');) {
		searched = bytes.len;
		*err = fg_source_peek(source, searched + 1, &bytes);
		if (*err)
			return false;
	}
	struct fg_str rest = bytes;
	if (!fg_str_next_line(&rest, line))
		return false;
	source->line++;
	if (bytes.len - rest.len > FG_MAX_LINE) {
		*err = fg_source_line_too_long(source, source->line);
		return false;
	}
	fg_source_skip(source, bytes.len - rest.len);
	return true;
}

uint64_t fg_source_line_number(const struct fg_source *source)
{
	return source->line;
}

struct fg_error *fg_source_line_too_long(const struct fg_source *source, uint64_t line)
{
	return fg_error_new("%s:%" PRIu64 ": the line or record is over the limit of 64 MiB",
			    source->name, line);
}
