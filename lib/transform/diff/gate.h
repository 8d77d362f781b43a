/* The gate: which functions grew too much between the two sides of a diff. */
#ifndef FG_TRANSFORM_DIFF_GATE_H
#define FG_TRANSFORM_DIFF_GATE_H

#include "transform/diff/comparison.h"
#include "transform/diff/statistics.h"
#include "transform/functions.h"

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

/* Set the first two, and zero the rest. */
struct fg_gate {
	const struct fg_diff *diff; /* it keeps its runs */
	fg_weight percent;

	struct fg_functions functions;
	FG_ARRAY(struct fg_finding) findings; /* series by series */
	size_t count[FG_STANDING_COUNT];
};

struct fg_error *fg_gate_run(struct fg_gate *gate);
void fg_gate_release(struct fg_gate *gate);

static inline bool fg_gate_passes(const struct fg_gate *gate)
{
	return !gate->count[FG_REGRESSED];
}

#endif
