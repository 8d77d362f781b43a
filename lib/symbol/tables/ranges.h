/* Sorting and searching by address, for all of lib/symbol's tables. */
#ifndef FG_SYMBOL_TABLES_RANGES_H
#define FG_SYMBOL_TABLES_RANGES_H

#include "base/memory.h"

/* These two take an array of records that begin with a uint64_t address. */

/* Keeps the order of equals. False when memory runs out. */
bool fg_sort_by_address(void *items, size_t count, size_t item_size);

/* How many of the sorted records begin at or before `address`. */
size_t fg_count_up_to(const void *items, size_t count, size_t item_size, uint64_t address);

struct fg_range {
	uint64_t start, end;
	uint64_t reach; /* the greatest end so far, which tells a search when to stop */
	uint64_t value;
};

/* Ranges that may overlap: add them, finish, then search. Release with free(ranges.items). */
struct fg_ranges {
	struct fg_range *items;
	size_t count, capacity;
};

/* Both are false when memory runs out. */
bool fg_ranges_add(struct fg_ranges *ranges, uint64_t start, uint64_t end, uint64_t value);
bool fg_ranges_finish(struct fg_ranges *ranges);

/* The next range that holds `address`, latest start first, or NULL. Begin with no `previous`. */
const struct fg_range *fg_ranges_find(const struct fg_ranges *ranges, uint64_t address,
				      const struct fg_range *previous);

#endif
