/* Names by address: add them, finish, then look them up from any thread. Ready for use when
 * zeroed. Names are borrowed, so they must outlive the table. */
#ifndef FG_SYMBOL_SYMTAB_H
#define FG_SYMBOL_SYMTAB_H

#include "base/memory.h"

/* From worst to best, as a name for an address that has several. */
enum fg_binding {
	FG_BINDING_WEAK,
	FG_BINDING_LOCAL,
	FG_BINDING_GLOBAL,
};

struct fg_symtab_entry {
	uint64_t start, size;
	const char *name;
	uint32_t name_len;
	uint8_t binding;
	bool mangled; /* aliases are compared by what they demangle to */
};

struct fg_symtab {
	struct fg_symtab_entry *items;
	size_t count, capacity;
};

/* A `size` of 0 reaches to the next symbol. False when memory runs out. */
bool fg_symtab_add(struct fg_symtab *table, uint64_t start, uint64_t size, struct fg_str name,
		   enum fg_binding binding);

/* Sorts, and keeps for each address the name that perf would choose. */
struct fg_error *fg_symtab_finish(struct fg_symtab *table);

/* The symbol that holds `address`, or NULL. */
const struct fg_symtab_entry *fg_symtab_find(const struct fg_symtab *table, uint64_t address);

static inline struct fg_str fg_symtab_name(const struct fg_symtab_entry *entry)
{
	return (struct fg_str){ entry->name, entry->name_len };
}

void fg_symtab_release(struct fg_symtab *table);

#endif
