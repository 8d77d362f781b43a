/* Splitting stacks at a function, into what it calls and what calls it. */
#ifndef FG_TRANSFORM_PIVOT_H
#define FG_TRANSFORM_PIVOT_H

#include "stack/stack.h"
#include "transform/matcher.h"
#include "transform/pivot-summary.h"

/* The frame that a stack is split at, or FG_NONE. Its callees run from there to the end, and its
 * callers from there back to the start. The matcher should be `function_only`. */
static inline uint32_t fg_pivot_place(struct fg_matcher *matcher, const uint32_t *frames,
				      uint32_t depth, bool outermost)
{
	return (outermost ? fg_first_match : fg_last_match)(matcher, frames, depth);
}

/* Set what comes before the gap, and zero the rest. */
struct fg_pivot {
	struct fg_consumer next;
	struct fg_matcher *matcher;
	bool outermost;
	bool callees, callers;		  /* one alone gives that side; otherwise both come */
	bool mark_side;			  /* label one side too */
	struct fg_pivot_summary *summary; /* may be NULL */

	uint64_t read;
	struct fg_ids frames;
	struct fg_buf labels;
};

/* Passes on the sides of each stack that matches. A stack that has a side is an error. */
struct fg_consumer fg_pivot_consumer(struct fg_pivot *pivot);
void fg_pivot_release(struct fg_pivot *pivot);

/* After all the input: says why nothing was kept, or else gives the summary if there is one. */
void fg_pivot_report(const struct fg_pivot *pivot, const struct fg_log *log);

#endif
