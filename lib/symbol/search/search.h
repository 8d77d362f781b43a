/* Finds the ELF files that belong to a binary, and refuses those of any other build. */
#ifndef FG_SYMBOL_SEARCH_SEARCH_H
#define FG_SYMBOL_SEARCH_SEARCH_H

#include "symbol/elf/object.h"
#include "symbol/spec.h"

/* For the kernel this looks for vmlinux. */
struct fg_error *fg_search(const struct fg_symbol_opts *opts, const struct fg_binary_spec *spec,
			   struct fg_files *files, struct fg_trouble *trouble);

#endif
