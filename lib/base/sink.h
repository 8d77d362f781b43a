/* Buffered output to a descriptor. Write with the fg_buf calls on `buf`, call fg_sink_drain after
 * each record, and fg_sink_flush at the end. */
#ifndef FG_BASE_SINK_H
#define FG_BASE_SINK_H

#include "base/memory.h"

#define FG_SINK_SIZE ((size_t)256 << 10)

struct fg_sink {
	struct fg_buf buf;
	int fd;
	const char *name; /* for errors */
	bool failed;	  /* a write did */
	bool terminal;	  /* names must not act as escapes there */
};

struct fg_sink fg_sink_on(int fd, const char *name);

struct fg_error *fg_sink_flush(struct fg_sink *sink);

/* Flushes if enough has gathered. */
static inline struct fg_error *fg_sink_drain(struct fg_sink *sink)
{
	return sink->buf.len >= FG_SINK_SIZE || sink->buf.failed ? fg_sink_flush(sink) : NULL;
}

/* Drops what was not flushed, and leaves the descriptor open. */
void fg_sink_release(struct fg_sink *sink);

#endif
