/* An .eh_frame that lies in no file, as a JIT gives it. libdw reads rules only from ELF, so the
 * table is wrapped in as little of that as will do. */
#ifndef FG_SYMBOL_UNWIND_LOOSE_TABLE_H
#define FG_SYMBOL_UNWIND_LOOSE_TABLE_H

#include "symbol/elf/file.h"

/* Where the table is taken to be. Its code is found relative to that. */
#define FG_LOOSE_TABLE_ADDRESS ((uint64_t)1 << 32)

struct fg_loose_table {
	void *image;
	Elf *elf;
	Dwarf_CFI *cfi; /* NULL if the table is damaged */
};

/* `machine` is ELF's number. Call it under fg_watch. */
struct fg_loose_table fg_loose_table_open(struct fg_str eh_frame, unsigned machine);
void fg_loose_table_close(struct fg_loose_table *table);

#endif
