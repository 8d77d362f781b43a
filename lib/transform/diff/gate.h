/* The gate: which functions grew too much between the two sides of a diff, and which shrank. */
#ifndef FG_TRANSFORM_DIFF_GATE_H
#define FG_TRANSFORM_DIFF_GATE_H

#include "transform/diff/finding.h"
#include "transform/diff/folders.h"

/* The tests of one direction: those of the functions that are heavy enough to move past the limit.
 * Functions with the same weights in every run share one. */
struct fg_family {
	struct fg_intern weights; /* by test */
	FG_ARRAY(struct fg_hypothesis) tests;
};

/* Set the first two, and zero the rest. */
struct fg_gate {
	const struct fg_diff *diff; /* it keeps its runs */
	fg_weight percent;

	struct fg_rename v8_rule;
	struct fg_folders folders;
	struct fg_functions functions;
	FG_ARRAY(struct fg_comparison) comparisons; /* by series */
	struct fg_family growth, decline;
	FG_ARRAY(struct fg_finding) findings; /* series by series */
	size_t named[FG_STANDING_COUNT];
	size_t explained; /* functions that regressed only through named ones */
};

struct fg_error *fg_gate_run(struct fg_gate *gate);
void fg_gate_release(struct fg_gate *gate);

static inline bool fg_gate_passes(const struct fg_gate *gate)
{
	return !gate->named[FG_REGRESSED];
}

/* For an inconclusive finding, as fg_runs_needed. */
size_t fg_gate_runs_needed(const struct fg_finding *finding);

#endif
