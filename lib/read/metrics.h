/* The metrics of one file, and the choice of the one to write. */
#ifndef FG_READ_METRICS_H
#define FG_READ_METRICS_H

#include "read/options.h"

struct fg_metric {
	struct fg_str name, unit;
	struct fg_str side; /* folded input has each side as a metric of its own */
	int64_t span_unit;  /* see stack/span.h */
	uint32_t rank;	    /* lower is better; FG_NONE if --metric asks for another */
	bool not_per_frame; /* its rank is FG_NONE as --per-frame cannot convert it */
	bool seen;
	bool summed; /* the number of samples is not known */
	uint64_t samples;
	fg_weight total, total_before;
};

/* Set the first three, and zero the rest. */
struct fg_metrics {
	const struct fg_collapse_opts *opts;
	bool all_written; /* each under its label */
	uint32_t chosen;  /* FG_NONE before the first sample */

	bool settled; /* lines are out, so the choice stands */
	uint64_t samples;
	struct fg_metric *items;
	size_t count, capacity;
	struct fg_intern keys;
	struct fg_buf scratch;
};

struct fg_error *fg_metrics_add(struct fg_metrics *metrics, const struct fg_metric *description,
				uint32_t *index);
void fg_metrics_release(struct fg_metrics *metrics);

/* Counts a sample for its metric, which becomes the chosen one if it is the best so far. */
struct fg_error *fg_metrics_count(struct fg_metrics *metrics, const struct fg_sample *sample);

/* NULL before the first sample that may be written. */
static inline const struct fg_metric *fg_metrics_chosen(const struct fg_metrics *metrics)
{
	return metrics->chosen == FG_NONE ? NULL : &metrics->items[metrics->chosen];
}

/* Whether it is the chosen one, its side apart. */
bool fg_metrics_is_chosen(const struct fg_metrics *metrics, const struct fg_metric *metric);

/* Whether a metric that has had no sample yet would be written in place of the chosen one. */
bool fg_metrics_may_change(const struct fg_metrics *metrics);

/* "a, b": the metrics that have samples, less the chosen one. */
void fg_metrics_name_others(struct fg_buf *text, const struct fg_metrics *metrics);

#endif
