/* Split DWARF: the binary has only a skeleton of each unit, whose entries are in a .dwo file, in
 * the object file, or with those of the others in a .dwp package (DWARF 5, section 7.3). */
#ifndef FG_SYMBOL_DWARF_SPLIT_H
#define FG_SYMBOL_DWARF_SPLIT_H

#include <pthread.h>

#include "symbol/dwarf/unit.h"
#include "symbol/search/paths.h"

/* Ready for use when zeroed. */
struct fg_dwarf_split {
	struct fg_dwarf_unit unit; /* its root's tag is 0 if it was not found */
	struct fg_dwarf_abbrevs abbrevs;
	struct fg_dwarf_split_file *file; /* unless that is a package */
	bool stale;			  /* a file was found, but is of another build */
};

/* Where a binary's split units are. Set the first three and the start of `paths`, and zero the
 * rest. Any thread may search. */
struct fg_dwarf_splits {
	pthread_mutex_t lock; /* guards the last two */
	struct fg_str binary_path, debug_path;

	struct fg_paths paths; /* of packages */
	struct fg_dwarf_split_file *packages;
};

/* Looks for the unit that has the id of `skeleton`. Call it under fg_watch. */
bool fg_dwarf_splits_find(struct fg_dwarf_splits *splits, const struct fg_dwarf_unit *skeleton,
			  struct fg_dwarf_split *split);

/* fg_elf_check of the packages, and of one unit's file. */
struct fg_error *fg_dwarf_splits_check(const struct fg_dwarf_splits *splits);
struct fg_error *fg_dwarf_split_check(const struct fg_dwarf_split *split);

void fg_dwarf_split_release(struct fg_dwarf_split *split);
void fg_dwarf_splits_release(struct fg_dwarf_splits *splits);

#endif
