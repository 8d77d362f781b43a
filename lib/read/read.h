/* The reader of every command. */
#ifndef FG_READ_READ_H
#define FG_READ_READ_H

#include "stack/input.h"

/* The `reader` of an fg_input. Folded text goes straight to the consumer, and any other format as
 * the lines of `fg-collapse --full`. */
struct fg_error *fg_read(const struct fg_input *input, struct fg_intern *names,
			 const struct fg_consumer *consumer);

/* Whether the file at `path` holds folded text, or nothing. */
bool fg_read_is_folded(const char *path);

#endif
