/* Stacks to folded text, with the guards that keep it from being misread. */
#ifndef FG_STACK_FOLDED_WRITER_H
#define FG_STACK_FOLDED_WRITER_H

#include "io/sink.h"
#include "stack/stack.h"

/* Set the first two, and zero the rest. */
struct fg_writer {
	struct fg_sink *sink;
	const struct fg_intern *names;

	/* The last stack and its text, each frame with a ';', to reuse what the next one shares. */
	struct fg_ids frames;
	FG_ARRAY(size_t) ends;
	struct fg_buf text;
};

struct fg_error *fg_writer_add(struct fg_writer *writer, const struct fg_stack *stack);
void fg_writer_release(struct fg_writer *writer);

/* Writes each stack as it comes, and flushes when the input pauses. */
struct fg_consumer fg_writer_consumer(struct fg_writer *writer);

#endif
