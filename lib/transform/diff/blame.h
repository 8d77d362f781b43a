/* Which of the functions that fail a gate are to be named, and which only call those. */
#ifndef FG_TRANSFORM_DIFF_BLAME_H
#define FG_TRANSFORM_DIFF_BLAME_H

#include "transform/diff/comparison.h"
#include "transform/functions.h"

/* `comparisons` is by series, and the findings are grouped by it. Those that fail come as
 * FG_EXPLAINED. Some become FG_REGRESSED, so that each of the others calls one that did. */
struct fg_error *fg_blame(const struct fg_comparison *comparisons, struct fg_functions *functions,
			  struct fg_finding *findings, size_t count);

#endif
