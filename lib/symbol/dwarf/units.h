/* The units of one file, by address and by reference. Each is opened when it is first asked for.
 * After the load, any thread may ask. */
#ifndef FG_SYMBOL_DWARF_UNITS_H
#define FG_SYMBOL_DWARF_UNITS_H

#include <pthread.h>

#include "base/intern.h"
#include "symbol/dwarf/unit.h"

/* Set the lock, and zero the rest. */
struct fg_dwarf_units {
	pthread_mutex_t lock; /* guards each slot's unit, and all from `scanned` on */
	struct fg_dwarf_sections sections;
	struct fg_dwarf_units *supplement; /* what dwz moved to a file of its own; or NULL */
	FG_ARRAY(struct fg_dwarf_slot) slots;
	struct fg_ranges listed; /* in .debug_aranges; values index `slots` */

	bool scanned;
	struct fg_ranges unlisted;
	struct fg_intern abbrev_keys; /* units may share a table */
	FG_ARRAY(struct fg_dwarf_abbrevs *) abbrevs;
};

/* Finds where the units of `sections` begin. */
bool fg_dwarf_units_list(struct fg_dwarf_units *units);
void fg_dwarf_units_release(struct fg_dwarf_units *units);

/* Sets `*index`, which is less than `slots.count`, or else FG_NONE. */
bool fg_dwarf_units_find(struct fg_dwarf_units *units, uint64_t address, uint32_t *index);

/* NULL when memory runs out. */
const struct fg_dwarf_unit *fg_dwarf_units_open(struct fg_dwarf_units *units, uint32_t index);

/* Sets `*name` to that of the function which the entry at `offset` in `unit` is an instance of:
 * its linkage name if it has one. `units` is NULL for a split unit, which refers to no other. */
bool fg_dwarf_function_name(struct fg_dwarf_units *units, const struct fg_dwarf_unit *unit,
			    uint64_t offset, struct fg_str *name);

#endif
