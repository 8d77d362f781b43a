/* The reader's side of stack/code.h: it numbers the routines that sites lie in, and keeps their
 * binaries for a later disassembly. */
#ifndef FG_READ_CODE_READER_H
#define FG_READ_CODE_READER_H

#include "read/code/state.h"

/* Sets up the code that `input` wants, unless that was done. `names` must outlive it. */
struct fg_error *fg_code_start(const struct fg_input *input, struct fg_intern *names,
			       const struct fg_naming_opts *naming);

/* Replaces the last of a site's `frames` with a twin. `symbol` is the site's outermost. */
struct fg_error *fg_code_add_site(struct fg_code *code, const struct fg_symbol *symbol,
				  uint32_t *frames, uint32_t count);

/* Takes over `binaries`, after an error too. */
struct fg_error *fg_code_keep(struct fg_code *code, struct fg_binaries *binaries);

#endif
