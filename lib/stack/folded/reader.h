/* Folded text to stacks. */
#ifndef FG_STACK_FOLDED_READER_H
#define FG_STACK_FOLDED_READER_H

#include "io/source.h"
#include "stack/stack.h"

/* The weights on each line: 2 if all the first lines have two, 0 if there is no line, else 1.
 * Consumes nothing. */
struct fg_error *fg_folded_counts(struct fg_source *source, unsigned *counts);

/* Gives `consumer` the stacks of `source`, and adds their frames to `names`. With `counts` 0, the
 * text shows it; with `threads` 0, each usable core gets one. */
struct fg_error *fg_folded_read(struct fg_source *source, unsigned threads, unsigned counts,
				struct fg_intern *names, const struct fg_consumer *consumer);

#endif
