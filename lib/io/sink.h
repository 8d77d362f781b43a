/* Buffered output to a descriptor. Write with the fg_buf calls on `buf`, call fg_sink_drain after
 * each record, and fg_sink_flush at the end. */
#ifndef FG_IO_SINK_H
#define FG_IO_SINK_H

#include "base/memory.h"

#define FG_SINK_SIZE ((size_t)256 << 10)

struct fg_sink {
	struct fg_buf buf;
	int fd;
	const char *name; /* for errors */
	bool failed;	  /* a write has failed */
	bool terminal;	  /* so names must be cleaned of escapes */
	bool may_use_thread;
	bool pumped; /* fg_sink_pump does the writing, so draining does none */
};

struct fg_sink fg_sink_on(int fd, const char *name);

struct fg_error *fg_sink_flush(struct fg_sink *sink);

/* Flushes if enough has gathered. */
static inline struct fg_error *fg_sink_drain(struct fg_sink *sink)
{
	if (sink->buf.failed)
		return fg_error_no_memory();
	return sink->buf.len >= FG_SINK_SIZE && !sink->pumped ? fg_sink_flush(sink) : NULL;
}

/* Writes past the buffer. */
struct fg_error *fg_sink_write(struct fg_sink *sink, struct fg_str text);

struct fg_producer {
	/* Adds a record to the sink, which it may drain but not flush. Called from any thread, but
	 * from one at a time. */
	struct fg_error *(*next)(void *context, bool *last);
	void *context;
};

/* Runs the producer to its end, and writes a file meanwhile. `sink` may be NULL. */
struct fg_error *fg_sink_pump(struct fg_sink *sink, const struct fg_producer *producer);

/* Drops what was not flushed, and leaves the descriptor open. */
void fg_sink_release(struct fg_sink *sink);

#endif
