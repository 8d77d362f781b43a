/* The time that a line covers, and the part of it that lies in a range or a bucket. A line with a
 * time, a tid, a unit of time and a metric of elapsed time is a span, as long as its weight. Any
 * other line with a time is an instant, which is never cut. The page's twin is
 * render/web/explorer/spans.js. */
#ifndef FG_STACK_SPAN_H
#define FG_STACK_SPAN_H

#include "stack/weight.h"

struct fg_span {
	int64_t start;
	int64_t unit;		  /* the nanoseconds in a weight of 1; 0 for an instant */
	fg_weight weight, before; /* each has a length of its own */
};

/* The `unit` of lines that have this metric and unit, and a tid. */
int64_t fg_span_unit(struct fg_str metric, struct fg_str unit);

/* The `unit` of a line with these labels. */
int64_t fg_labels_span_unit(struct fg_str labels);

/* The first nanosecond after it. */
int64_t fg_span_end(const struct fg_span *span);

/* Narrows it to its part in start <= t < end. False, leaving it alone, if it has none there. */
bool fg_span_clip(struct fg_span *span, int64_t start, int64_t end);

/* Gives the part of `rest` before the next multiple of `step`, and takes it off. False if that was
 * the last part, so the loop is a do-while. */
bool fg_span_split(struct fg_span *rest, int64_t step, struct fg_span *first);

#endif
