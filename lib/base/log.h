/* How the library, which never prints, tells its caller what was dropped or guessed. */
#ifndef FG_BASE_LOG_H
#define FG_BASE_LOG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* Either function may be NULL, and may be called from a worker thread. */
struct fg_log {
	void (*warn)(void *context, const char *message);
	/* `total` is 0 when unknown. A NULL `name` says that the reading is over. */
	void (*progress)(void *context, const char *name, uint64_t done, uint64_t total);
	void *context;
	bool strict; /* a malformed line is an error */
};

/* `log` may be NULL, here and below. */
FG_PRINTF(2, 3) void fg_warn(const struct fg_log *log, const char *format, ...);

static inline void fg_progress(const struct fg_log *log, const char *name, uint64_t done,
			       uint64_t total)
{
	if (log && log->progress)
		log->progress(log->context, name, done, total);
}

/* The malformed lines of one text file: the first few are named, the rest counted. */
struct fg_skips {
	const struct fg_log *log;
	const char *file;
	uint64_t count;
};

struct fg_error *fg_skips_add(struct fg_skips *skips, uint64_t line, const char *cause);

/* Sums up. Bad lines with no good one are an error. */
struct fg_error *fg_skips_finish(const struct fg_skips *skips, uint64_t good_lines);

/* "s", unless there is one. */
static inline const char *fg_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
