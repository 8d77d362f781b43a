/* What only a disassembly needs to know of an ELF file. For one thread at a time. */
#ifndef FG_SYMBOL_CODE_TABLES_H
#define FG_SYMBOL_CODE_TABLES_H

#include "symbol/elf/object.h"

/* A function that the compiler split in two, to keep its rare paths out of the caches. */
struct fg_split_function {
	const struct fg_symtab_entry *hot, *cold;
};

/* Each is read when it is first needed. Ready for use when zeroed. */
struct fg_code_tables {
	bool has_splits, has_slots;
	FG_ARRAY(struct fg_split_function) splits;
	struct fg_symtab slots;
};

void fg_code_tables_release(struct fg_code_tables *tables);

/* The bytes of the image from `address` to the end of its segment; none if it has none there. */
struct fg_str fg_object_bytes(const struct fg_object *object, uint64_t address);

/* The bounds of the function at `address` by its unwinding rules, which a stripped file keeps. */
bool fg_object_unwound_function(const struct fg_object *object, uint64_t address, uint64_t *start,
				uint64_t *size);

/* Whether it is named as a cold part: "f.cold" or "f.cold.1". */
bool fg_is_cold_part(const struct fg_symtab_entry *function);

/* Sets `*split` to the one that has a part at `start`, or to zeros. */
struct fg_error *fg_find_split(struct fg_code_tables *tables, const struct fg_object *object,
			       uint64_t start, struct fg_split_function *split);

/* Sets `*slot` to that of the global offset table at `address`, named as its content; or to NULL.
 */
struct fg_error *fg_find_slot(struct fg_code_tables *tables, const struct fg_object *object,
			      uint64_t address, const struct fg_symtab_entry **slot);

#endif
