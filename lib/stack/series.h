/* A series is the lines whose weights may be added: those with one metric, unit and side. */
#ifndef FG_STACK_SERIES_H
#define FG_STACK_SERIES_H

#include "base/log.h"
#include "stack/profile.h"

struct fg_series {
	struct fg_str labels;		  /* as fg_labels_series gives them */
	struct fg_str metric, unit, side; /* data is NULL where the label is missing */
	fg_weight total, total_before;
	uint64_t lines;
};

/* Ready for use when zeroed. */
struct fg_series_table {
	struct fg_series *items; /* in the order they first came */
	size_t count, capacity;
	struct fg_intern keys;
	struct fg_ids of_label_set;   /* filled by fg_series_of_profile */
	struct fg_str default_metric; /* may be set, as to the input's facts.metric; borrowed */
};

/* Counts a stack in its series, whose index goes to `*index` unless that is NULL. */
struct fg_error *fg_series_add(struct fg_series_table *table, const struct fg_stack *stack,
			       uint32_t *index);
struct fg_error *fg_series_of_profile(struct fg_series_table *table,
				      const struct fg_profile *profile);
void fg_series_release(struct fg_series_table *table);

/* Bytewise by metric, then unit. The side does not count. */
int fg_series_compare(const struct fg_series *a, const struct fg_series *b);

/* Whether two series differ at most in their side. */
bool fg_series_same_metric(const struct fg_series *a, const struct fg_series *b);

/* Appends its metric and unit, as messages name them. */
void fg_series_name(struct fg_buf *buf, const struct fg_series *series);

/* Picks a series of the metric that a view of one metric shows: `wanted`, or if that is NULL the
 * table's `default_metric`, or else the usual one, with a warning that names the rest. The table is
 * not empty. */
struct fg_error *fg_series_choose(const struct fg_series_table *table, const char *wanted,
				  const struct fg_log *log, uint32_t *index);

#endif
