/* Selecting stacks by their labels, and dropping the labels. */
#ifndef FG_TRANSFORM_FILTER_LABEL_FILTER_H
#define FG_TRANSFORM_FILTER_LABEL_FILTER_H

#include "base/pattern.h"
#include "stack/input.h"
#include "stack/times.h"

struct fg_label_rule {
	const char *key, *text;
	struct fg_pattern *pattern;
	bool hides;
	bool key_seen, matched;
	struct fg_intern missed; /* some values, to suggest */
};

/* Ready for use when zeroed. A stack must pass every rule, have one of the metrics if there are
 * any, and lie in the range of time, to which a span is cut. */
struct fg_label_filter {
	struct fg_time_range time;
	struct fg_intern metrics;
	bool strip; /* keep only the side; and the metric and unit, unless one metric is chosen */

	FG_ARRAY(struct fg_label_rule) rules;
	struct fg_arena texts;
	struct fg_intern missed_metrics;
	bool metric_matched, time_seen;
	int64_t first_time, last_time;
	struct fg_buf cut_time, cut_labels; /* of a span that starts before the range */
	struct fg_intern units;		    /* that were stripped */
};

/* `rule` is KEY=PATTERN, and the pattern must match the whole value. */
struct fg_error *fg_label_filter_add(struct fg_label_filter *filter, struct fg_str rule, bool hides,
				     struct fg_pattern_opts opts);
void fg_label_filter_release(struct fg_label_filter *filter);

/* Says whether the stack is kept, and may change its weights and, until the next call, its labels.
 */
struct fg_error *fg_label_filter_apply(struct fg_label_filter *filter, struct fg_stack *stack,
				       bool *kept);

/* Warns of each key that was asked for and that no line had. True if that alone left no stack. */
bool fg_label_filter_report_keys(const struct fg_label_filter *filter,
				 const struct fg_input *input);

/* When every stack was dropped, appends why. */
void fg_label_filter_explain(const struct fg_label_filter *filter, struct fg_buf *message);

#endif
