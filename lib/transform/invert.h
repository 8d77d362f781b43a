/* Reversing stacks. */
#ifndef FG_TRANSFORM_INVERT_H
#define FG_TRANSFORM_INVERT_H

#include "stack/stack.h"

/* Set the first two, and zero the rest. */
struct fg_invert {
	struct fg_consumer next;
	bool mark_side; /* label a stack that has no side as callers */

	struct fg_ids frames;
	struct fg_buf labels;
};

/* Passes each stack on with its frames reversed and its side swapped. */
struct fg_consumer fg_invert_consumer(struct fg_invert *invert);
void fg_invert_release(struct fg_invert *invert);

#endif
