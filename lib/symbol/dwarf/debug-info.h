/* Inlined calls and source lines from DWARF. A unit is indexed when an address first falls in it,
 * and so is a function. It is for one thread at a time. */
#ifndef FG_SYMBOL_DWARF_DEBUG_INFO_H
#define FG_SYMBOL_DWARF_DEBUG_INFO_H

#include "symbol/search/search.h"

struct fg_debug_info;

/* Leaves `*result` alone if the file's DWARF cannot be read. `files` and `opts` must outlive it. */
struct fg_error *fg_debug_info_open(const struct fg_files *files, const struct fg_symbol_opts *opts,
				    int64_t pid, struct fg_debug_info **result);
void fg_debug_info_free(struct fg_debug_info *info);

/* See fg_elf_check: the same of the file that dwz shares. */
struct fg_error *fg_debug_info_check(const struct fg_debug_info *info);

/* `frames` holds the function at `address`. Appends those inlined there, their names still mangled,
 * and gives each its position, as far as the options ask for either. */
struct fg_error *fg_debug_info_expand(struct fg_debug_info *info, uint64_t address,
				      struct fg_locations *frames);

#endif
