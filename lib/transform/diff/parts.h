/* One series cut into disjoint parts that are heavy enough to measure: each stack belongs to its
 * innermost heavy function. Self weights would be too few samples each, and would mix the uses of
 * a function that both changed and unchanged code call. */
#ifndef FG_TRANSFORM_DIFF_PARTS_H
#define FG_TRANSFORM_DIFF_PARTS_H

#include "transform/diff/diff.h"
#include "transform/functions.h"

struct fg_parts {
	size_t count;
	fg_weight *weights; /* by part, and within that by run; the caller frees it */
};

/* `tallies` is by run, and each side weighs something. */
struct fg_error *fg_parts_cut(struct fg_parts *parts, const struct fg_diff *diff, uint32_t series,
			      const struct fg_tally *tallies);

#endif
