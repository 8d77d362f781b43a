/* The bytes of a file or pipe, with gzip, zstd and UTF-16 undone. Errors name the file. A source
 * is for one thread at a time, and text that it lends lasts until the next call that reads. */
#ifndef FG_IO_SOURCE_H
#define FG_IO_SOURCE_H

#include "base/log.h"
#include "base/str.h"

#define FG_MAX_DOCUMENT ((size_t)2 << 30)

struct fg_source;

/* "-" is stdin. `path` and `log`, which may be NULL, must outlive the source. */
struct fg_error *fg_source_open(const char *path, const struct fg_log *log,
				struct fg_source **source);

/* The same for a copy of `fd`, which errors call `name`. */
struct fg_error *fg_source_open_descriptor(int fd, const char *name, const struct fg_log *log,
					   struct fg_source **source);
void fg_source_close(struct fg_source *source);

/* How many bytes to drop from the start of a line. The line comes with its newline, which may be
 * dropped too; of a very long one, only the start comes. */
typedef size_t fg_line_cutter(void *state, struct fg_str line);

/* Passes all that is not yet consumed through `cutter`, which gets a copy of `state`. */
struct fg_error *fg_source_cut_lines(struct fg_source *source, fg_line_cutter *cutter,
				     const void *state, size_t state_size);

/* The path, or "stdin". */
const char *fg_source_name(const struct fg_source *source);
const struct fg_log *fg_source_log(const struct fg_source *source);

bool fg_source_is_encoded(const struct fg_source *source);

/* The descriptor and size, for pread, if the source is all of a regular file as it is; else -1. */
int fg_source_file(const struct fg_source *source, uint64_t *size);

/* Whether more than what can be peeked at comes, or the end does, within the time. */
bool fg_source_wait(struct fg_source *source, int milliseconds);

/* Waits for more than what can be peeked at. True if the caller should rather pass on what it has:
 * the pipe is silent, or has trickled for a while since this was last true. */
bool fg_source_pauses(struct fg_source *source);

/* Lends what comes next without consuming it: at least `want` bytes, or all that is left. */
struct fg_error *fg_source_peek(struct fg_source *source, size_t want, struct fg_str *bytes);

/* Consumes bytes that were peeked at. */
void fg_source_skip(struct fg_source *source, size_t count);

/* How many bytes can be peeked at without reading. */
size_t fg_source_buffered(const struct fg_source *source);

/* Consumes up to `room` bytes, which is not 0. Waits only for the first; `*got` is 0 at the end. */
struct fg_error *fg_source_read(struct fg_source *source, char *into, size_t room, size_t *got);

/* Lends all that is left, up to FG_MAX_DOCUMENT. */
struct fg_error *fg_source_read_all(struct fg_source *source, struct fg_str *bytes);

/* Consumes a line and lends it as fg_str_next_line does. False at the end, and after setting
 * `*err`. */
bool fg_source_line(struct fg_source *source, struct fg_str *line, struct fg_error **err);

/* The number of the line that fg_source_line gave last. */
uint64_t fg_source_line_number(const struct fg_source *source);

FG_FAILS struct fg_error *fg_source_too_large(const struct fg_source *source);
FG_FAILS struct fg_error *fg_source_line_too_long(const struct fg_source *source, uint64_t line);

#endif
