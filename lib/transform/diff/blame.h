/* Which of the functions that fail a gate are to be named, and which only call those. */
#ifndef FG_TRANSFORM_DIFF_BLAME_H
#define FG_TRANSFORM_DIFF_BLAME_H

#include "transform/diff/gate.h"

/* Of the findings of one series, those that fail come as FG_EXPLAINED. Some become FG_REGRESSED, so
 * that each of the others calls one that did. */
struct fg_error *fg_blame(const struct fg_comparison *comparison, struct fg_functions *functions,
			  struct fg_finding *findings, size_t count);

#endif
