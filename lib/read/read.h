/* The reader of every command. */
#ifndef FG_READ_READ_H
#define FG_READ_READ_H

#include "stack/input.h"

/* The `reader` of an fg_input. */
struct fg_error *fg_read(const struct fg_input *input, struct fg_intern *names,
			 const struct fg_consumer *consumer);

#endif
