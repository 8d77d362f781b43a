/* Reversing stacks. */
#ifndef FG_TRANSFORM_INVERT_H
#define FG_TRANSFORM_INVERT_H

#include "base/log.h"
#include "stack/stack.h"

/* Set the first two, and zero the rest. */
struct fg_invert {
	struct fg_consumer next;
	bool mark_side; /* label a stack that has no side as callers */

	bool lost_leaf; /* a differential stack was passed on without a side */
	struct fg_ids frames;
	struct fg_buf labels;
};

/* Passes each stack on with its frames reversed and its side swapped. */
struct fg_consumer fg_invert_consumer(struct fg_invert *invert);
struct fg_error *fg_invert_add(struct fg_invert *invert, const struct fg_stack *stack);
void fg_invert_release(struct fg_invert *invert);

/* After all the input: warns if views of the result would blame the wrong end for a change. */
void fg_invert_report(const struct fg_invert *invert, const struct fg_log *log);

#endif
