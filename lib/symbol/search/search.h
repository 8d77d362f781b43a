/* Finds the ELF files that belong to a binary, and refuses those of any other build. */
#ifndef FG_SYMBOL_SEARCH_SEARCH_H
#define FG_SYMBOL_SEARCH_SEARCH_H

#include "symbol/elf/object.h"
#include "symbol/search/origin.h"

/* For the kernel this looks for vmlinux. `origin` may be zeroed. */
struct fg_error *fg_search(const struct fg_symbol_opts *opts, const struct fg_binary_spec *spec,
			   const struct fg_origin *origin, struct fg_files *files,
			   struct fg_trouble *trouble);

#endif
