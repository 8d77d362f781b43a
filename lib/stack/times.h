/* Times: seconds in text, nanoseconds in memory. */
#ifndef FG_STACK_TIMES_H
#define FG_STACK_TIMES_H

#include "base/memory.h"

#define FG_SECOND INT64_C(1000000000)
#define FG_MILLISECOND INT64_C(1000000)
#define FG_MICROSECOND INT64_C(1000)
/* Half the range, so that the difference of two times fits too. */
#define FG_LATEST_TIME (INT64_MAX / 2)

/* The nanoseconds in a unit such as "ms" or "seconds"; 0 if it is no unit of time. */
int64_t fg_time_unit(struct fg_str unit);

/* A weight's syntax, with an optional '-'. */
bool fg_time_parse(struct fg_str seconds, int64_t *time);

/* Rounded down to six decimals. */
void fg_time_format(struct fg_buf *buf, int64_t time);

/* The same, but with nine decimals if six would round it. */
void fg_time_format_exact(struct fg_buf *buf, int64_t time);

/* False if there is no `time` label, or it is no number. */
bool fg_labels_time(struct fg_str labels, int64_t *time);

/* The greatest multiple of `step`, which is positive, that is not after `time`. */
static inline int64_t fg_time_floor(int64_t time, int64_t step)
{
	int64_t excess = time % step;
	return time - (excess < 0 ? excess + step : excess);
}

struct fg_time_range {
	bool given;
	int64_t start, end; /* start <= t < end */
};

/* "A,B", either end optional. False for other text, and if B is not after A. */
bool fg_time_range_parse(struct fg_str text, struct fg_time_range *range);

#endif
