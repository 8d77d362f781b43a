/* Inlined calls and source lines from DWARF 2 to 5: the door to this folder. Only the units that
 * hold an address which is asked for are read, and several threads may ask at once. */
#ifndef FG_SYMBOL_DWARF_DEBUG_INFO_H
#define FG_SYMBOL_DWARF_DEBUG_INFO_H

#include "symbol/search/search.h"

struct fg_debug_info;

/* Expands the debug file's sections. The first three must outlive the result. */
struct fg_error *fg_debug_info_open(const struct fg_files *files, const struct fg_symbol_opts *opts,
				    const struct fg_binary_spec *spec,
				    struct fg_debug_info **result);
void fg_debug_info_free(struct fg_debug_info *info);

/* `frames` holds the function at `address`. Appends those inlined there, their names still mangled,
 * and with `lines` gives each its position, as far as the options ask for either. */
struct fg_error *fg_debug_info_expand(struct fg_debug_info *info, uint64_t address, bool lines,
				      struct fg_locations *frames);

/* These two are for after the last lookup. */

/* See fg_elf_check: the same of the other files that the debug file led to. */
struct fg_error *fg_debug_info_check(const struct fg_debug_info *info);

/* Appends what the lookups lacked and what to do about it, after `separator`; or nothing. */
void fg_debug_info_explain(const struct fg_debug_info *info, const char *separator,
			   struct fg_buf *text);

#endif
