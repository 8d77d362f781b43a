/* Which of the functions that moved past a gate's limit are to be named, and which only call those.
 */
#ifndef FG_TRANSFORM_DIFF_BLAME_H
#define FG_TRANSFORM_DIFF_BLAME_H

#include "transform/diff/finding.h"

/* Names some of the findings, so that each of the others calls a named one that moved its way. */
struct fg_error *fg_blame(const struct fg_findings *findings);

#endif
