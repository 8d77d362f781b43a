/* From what a profiler knew of a frame to the text that we write. */
#ifndef FG_READ_NAMING_H
#define FG_READ_NAMING_H

#include "read/options.h"

/* Appends the frame's text. */
void fg_name_frame(struct fg_buf *text, const struct fg_symbol *symbol,
		   const struct fg_naming_opts *opts);

/* Whether a native name ends in an argument list. */
bool fg_has_signature(struct fg_str name);

/* Takes the outermost function off a JIT map's "outer->inlined->inlined". */
bool fg_next_jit_function(struct fg_str *rest, struct fg_str *function);

#endif
