/* Splitting stacks at a function, into what it calls and what calls it. */
#ifndef FG_TRANSFORM_PIVOT_H
#define FG_TRANSFORM_PIVOT_H

#include "stack/series.h"
#include "transform/functions.h"
#include "transform/invert.h"
#include "transform/matcher.h"

/* Where a stack is split once `frame` is added to it at `here`, if it was at `place` before;
 * FG_NONE is nowhere. Its callees run from there to the end, and its callers from there back to the
 * start. The matcher should be `function_only`. */
static inline uint32_t fg_pivot_next(struct fg_matcher *matcher, bool outermost, uint32_t place,
				     uint32_t frame, uint32_t here)
{
	return (!outermost || place == FG_NONE) && fg_matches(matcher, frame) ? here : place;
}

/* Set what comes before the gap, and zero the rest. */
struct fg_pivot {
	struct fg_consumer next;
	struct fg_matcher *matcher;
	bool outermost;
	bool callees, callers; /* one alone gives that side; otherwise both come */
	bool mark_side;	       /* label one side too */
	bool sums_wholes;      /* for fg_pivot_whole */
	bool summarizes; /* fg_pivot_report tells what share was kept, and at which functions */

	uint64_t read;
	bool differential;
	struct fg_series_table wholes;
	struct fg_functions functions;
	FG_ARRAY(struct fg_tally)
	matches;		 /* by series of `wholes`: the frames that stacks were split at */
	struct fg_invert invert; /* of the callers */
	struct fg_buf labels;
};

/* Passes on the sides of each stack that matches. A stack that has a side is an error. */
struct fg_consumer fg_pivot_consumer(struct fg_pivot *pivot);
void fg_pivot_release(struct fg_pivot *pivot);

/* The totals of the profile that was split, unmatched stacks included, in the metric of `half`, a
 * series of the stacks that were passed on. They are the base of a butterfly's percentages. */
const struct fg_series *fg_pivot_whole(const struct fg_pivot *pivot, const struct fg_series *half);

/* After all the input: says why nothing was kept, or else gives the summary if asked to. */
void fg_pivot_report(const struct fg_pivot *pivot, const struct fg_log *log);

#endif
