/* Where to look for a function's change: through which caller it came, and at which line. */
#ifndef FG_TRANSFORM_DIFF_PLACES_H
#define FG_TRANSFORM_DIFF_PLACES_H

#include "transform/diff/finding.h"

/* Sets `caller`, `caller_share` and `hottest` of the findings that are named. */
struct fg_error *fg_find_places(const struct fg_findings *findings);

#endif
