/* Folded text to stacks. */
#ifndef FG_STACK_FOLDED_READER_H
#define FG_STACK_FOLDED_READER_H

#include "io/source.h"
#include "stack/input.h"

/* Gives `consumer` the stacks of all the input's files, and adds their frames to `names`. Refuses a
 * profiler's own format, and a mix of plain and differential files. A consumer's fg_error_stop()
 * ends the reading and is no error. */
struct fg_error *fg_folded_read(const struct fg_input *input, struct fg_intern *names,
				const struct fg_consumer *consumer);

/* The same for one source that is taken to be folded text; the input's paths are not used. */
struct fg_error *fg_folded_read_source(struct fg_source *source, const struct fg_input *input,
				       struct fg_intern *names, const struct fg_consumer *consumer);

#endif
