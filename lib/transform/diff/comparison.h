/* One series of a diff, run by run: whether a weight, given for each run, grew. */
#ifndef FG_TRANSFORM_DIFF_COMPARISON_H
#define FG_TRANSFORM_DIFF_COMPARISON_H

#include "transform/diff/diff.h"

#define FG_RUNS_FOR_A_TEST 3

struct fg_comparison {
	const struct fg_diff *diff;
	uint32_t series;
	/* If not NULL, these bring each run to the sum of the totals after. Their mean would have
	 * to be rounded, and could tip a growth that is just at the limit. */
	struct fg_ratio *scales;
	fg_weight whole;   /* the mean total before */
	fg_weight allowed; /* the most growth that passes, times both counts of runs */
};

struct fg_change {
	fg_weight before, after; /* means */
	bool too_large;
	double p; /* 0 if there are too few runs for a test */
};

static inline bool fg_diff_can_test(const struct fg_diff *diff)
{
	return FG_MIN(diff->run_count[FG_BEFORE], diff->run_count[FG_AFTER]) >= FG_RUNS_FOR_A_TEST;
}

/* `diff` keeps its runs, and `percent` of the whole is the most growth that passes. Release the
 * comparison after an error too. */
struct fg_error *fg_comparison_start(struct fg_comparison *comparison, const struct fg_diff *diff,
				     uint32_t series, fg_weight percent);
void fg_comparison_release(struct fg_comparison *comparison);

/* Gives `consumer` the stacks that one run has in the series. */
struct fg_error *fg_comparison_each(const struct fg_comparison *comparison, size_t run,
				    const struct fg_consumer *consumer);

/* `weights` is by run, and is left scaled. */
struct fg_error *fg_compare(const struct fg_comparison *comparison, fg_weight *weights,
			    struct fg_change *change);

#endif
