/* One series of a diff, run by run: whether a weight, given for each run, grew. */
#ifndef FG_TRANSFORM_DIFF_COMPARISON_H
#define FG_TRANSFORM_DIFF_COMPARISON_H

#include "transform/diff/diff.h"
#include "transform/diff/statistics.h"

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

/* The chance of a false alarm, over all functions and series together. */
#define FG_GATE_LEVEL 0.05

enum fg_standing {
	FG_WITHIN_LIMIT,
	FG_WITHIN_NOISE, /* it grew too much, but the test does not agree */
	FG_EXPLAINED,	 /* it fails, because of what it calls */
	FG_REGRESSED,
	FG_STANDING_COUNT,
};

/* One function in one series. */
struct fg_finding {
	uint32_t series, function;
	enum fg_standing standing;
	struct fg_change total, self;
	fg_weight whole; /* the mean of all stacks before */
	struct fg_hypothesis test;
};

static inline bool fg_diff_can_test(const struct fg_diff *diff)
{
	return FG_MIN(diff->run_count[FG_BEFORE], diff->run_count[FG_AFTER]) >= FG_RUNS_FOR_A_TEST;
}

/* `diff` keeps its runs, and `percent` of the whole is the most growth that passes. Free `scales`,
 * after an error too. */
struct fg_error *fg_comparison_start(struct fg_comparison *comparison, const struct fg_diff *diff,
				     uint32_t series, fg_weight percent);

/* The stack at `index` among those that one run has in the series; false past the last. */
bool fg_comparison_stack(const struct fg_comparison *comparison, size_t run, size_t index,
			 struct fg_stack *stack);

/* `weights` is by run, and is left scaled. */
struct fg_error *fg_compare(const struct fg_comparison *comparison, fg_weight *weights,
			    struct fg_change *change);

#endif
