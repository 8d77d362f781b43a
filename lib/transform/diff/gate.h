/* The gate: which functions grew too much between the two sides of a diff. */
#ifndef FG_TRANSFORM_DIFF_GATE_H
#define FG_TRANSFORM_DIFF_GATE_H

#include "transform/diff/comparison.h"
#include "transform/functions.h"

/* Set the first two, and zero the rest. */
struct fg_gate {
	const struct fg_diff *diff; /* it keeps its runs */
	fg_weight percent;

	struct fg_rename v8_rule;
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
