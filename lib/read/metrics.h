/* The metrics of one file, and the choice of the one to write. */
#ifndef FG_READ_METRICS_H
#define FG_READ_METRICS_H

#include "stack/stack.h"

struct fg_metric {
	struct fg_str name, unit;
	struct fg_str side; /* folded input has each side as a metric of its own */
	uint32_t rank;	    /* lower is better; FG_NONE if --metric asks for another */
	bool not_per_frame; /* its rank is FG_NONE as --per-frame cannot convert it */
	bool seen;
	bool summed; /* the number of samples is not known */
	uint64_t samples;
	fg_weight total, total_before;
};

/* Ready for use when zeroed. */
struct fg_metrics {
	struct fg_metric *items;
	size_t count, capacity;
	struct fg_intern keys;
	struct fg_buf scratch;
};

/* `wanted` is --metric, or NULL. */
struct fg_error *fg_metrics_add(struct fg_metrics *metrics, const struct fg_metric *description,
				const char *wanted, uint32_t *index);
void fg_metrics_release(struct fg_metrics *metrics);

static inline bool fg_metric_same(const struct fg_metric *a, const struct fg_metric *b)
{
	return a == b || (fg_str_equal(a->name, b->name) && fg_str_equal(a->unit, b->unit));
}

/* "a, b": the metrics that have samples, less `except`, which may be NULL. */
void fg_metrics_name(struct fg_buf *text, const struct fg_metrics *metrics,
		     const struct fg_metric *except);

#endif
