/* Lines that are written as they come. None can be taken back, so the first ones wait a while for
 * samples of a metric that would be chosen over theirs. */
#ifndef FG_READ_STREAMING_H
#define FG_READ_STREAMING_H

#include "stack/stack.h"

struct fg_emitter;

/* Ready for use when zeroed. */
struct fg_held_lines {
	FG_ARRAY(struct fg_stack) stacks;
	struct fg_arena arena;
};

void fg_held_lines_release(struct fg_held_lines *held);

struct fg_error *fg_streaming_add(struct fg_emitter *emitter, const struct fg_stack *stack);

/* Writes the lines that still wait, at the end of their file. */
struct fg_error *fg_streaming_finish(struct fg_emitter *emitter);

#endif
