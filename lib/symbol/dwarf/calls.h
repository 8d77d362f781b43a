/* The inlined calls of a unit, by address. Its functions are indexed when an address is first asked
 * for, and a function's calls when one first falls in it. It is for one thread at a time. */
#ifndef FG_SYMBOL_DWARF_CALLS_H
#define FG_SYMBOL_DWARF_CALLS_H

#include "base/intern.h"
#include "symbol/dwarf/unit.h"

struct fg_dwarf_call {
	uint64_t offset; /* of its entry */
	uint32_t caller; /* FG_NONE if that is the function itself */
	uint32_t depth;	 /* 1 there */
	uint32_t file, line;
	struct fg_str name; /* left to the user */
};

enum fg_dwarf_search {
	FG_DWARF_NOWHERE,
	FG_DWARF_IN_NAMESPACES, /* nearly all functions are outside of types and of each other */
	FG_DWARF_EVERYWHERE,
};

/* Set the unit, and zero the rest. */
struct fg_dwarf_calls {
	const struct fg_dwarf_unit *unit;
	bool damaged;

	struct fg_dwarf_call *items; /* each after its caller */
	size_t count, capacity;

	enum fg_dwarf_search searched;
	struct fg_ranges function_ranges; /* values index `functions` */
	FG_ARRAY(struct fg_dwarf_function) functions;
};

/* Sets `*call` to the innermost at `address`, or to FG_NONE. After a failure, only release them. */
bool fg_dwarf_calls_find(struct fg_dwarf_calls *calls, uint64_t address, uint32_t *call);
void fg_dwarf_calls_release(struct fg_dwarf_calls *calls);

#endif
