/* The addresses that an entry covers: a pair of them, or a range list (DWARF 5, section 2.17). */
#ifndef FG_SYMBOL_DWARF_EXTENT_H
#define FG_SYMBOL_DWARF_EXTENT_H

#include "symbol/dwarf/unit.h"

/* Linkers leave the ranges of code that they dropped at address 0. */
static inline bool fg_dwarf_add_range(struct fg_ranges *ranges, uint64_t start, uint64_t end,
				      uint64_t value)
{
	return !start || fg_ranges_add(ranges, start, end, value);
}

/* Adds each of the entry's ranges with `value`. */
bool fg_dwarf_add_extent(struct fg_ranges *ranges, const struct fg_dwarf_unit *unit,
			 const struct fg_dwarf_entry *entry, uint64_t value);

#endif
