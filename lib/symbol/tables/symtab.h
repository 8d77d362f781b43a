/* Names by address: add them, finish, then look them up from any thread. Ready for use when
 * zeroed. Names are borrowed, so they must outlive the table. */
#ifndef FG_SYMBOL_TABLES_SYMTAB_H
#define FG_SYMBOL_TABLES_SYMTAB_H

#include <stdatomic.h>

#include "base/memory.h"

/* From worst to best, as a name for an address that has several. */
enum fg_binding {
	FG_BINDING_WEAK,
	FG_BINDING_LOCAL,
	FG_BINDING_GLOBAL,
};

/* As a name's length: it ends in a NUL, and is not touched until it is needed. */
#define FG_NAME_UNMEASURED UINT32_MAX

struct fg_symtab_entry {
	uint64_t start, size;
	const char *name;
	uint32_t name_len;
	uint8_t binding;
	bool mangled;	      /* aliases are compared by what they demangle to */
	atomic_ushort chosen; /* in the last of several aliases: 1 + how far back the best is */
};

struct fg_symtab {
	struct fg_symtab_entry *items;
	size_t count, capacity;
};

/* A `size` of 0 reaches to the next symbol. False when memory runs out. */
bool fg_symtab_add(struct fg_symtab *table, uint64_t start, uint64_t size, struct fg_str name,
		   enum fg_binding binding);

/* Keeps symbols without a size from reaching past `address`. Add fences before the symbols. */
bool fg_symtab_fence(struct fg_symtab *table, uint64_t address);

struct fg_error *fg_symtab_finish(struct fg_symtab *table);

/* The symbol that holds `address`, or NULL. Of aliases, it is the one that perf would choose. */
const struct fg_symtab_entry *fg_symtab_find(const struct fg_symtab *table, uint64_t address);

static inline struct fg_str fg_symtab_name(const struct fg_symtab_entry *entry)
{
	if (entry->name_len == FG_NAME_UNMEASURED)
		return fg_str(entry->name);
	return (struct fg_str){ entry->name, entry->name_len };
}

void fg_symtab_release(struct fg_symtab *table);

#endif
