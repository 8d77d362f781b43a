/* The table that a Go program keeps for its own tracebacks, .gopclntab, which stripping leaves:
 * functions, inlined calls, lines and frame sizes. Once open, it may be read from any thread. */
#ifndef FG_SYMBOL_GO_TABLE_H
#define FG_SYMBOL_GO_TABLE_H

#include "symbol/elf/file.h"
#include "symbol/spec.h"
#include "symbol/tables/symtab.h"

struct fg_go_table;

/* Whether Go's linker had a part in the file, whatever its version. `elf` may be NULL. */
bool fg_go_is_program(Elf *elf);

/* Leaves `*result` alone if the file has no table that can be read. `elf` must outlive it. */
struct fg_error *fg_go_table_open(Elf *elf, struct fg_go_table **result);
void fg_go_table_free(struct fg_go_table *table);

/* Adds the functions that a finished symbol table lacks, and finishes it again. */
struct fg_error *fg_go_table_add_functions(const struct fg_go_table *table,
					   struct fg_symtab *functions);

/* As fg_debug_info_expand. */
struct fg_error *fg_go_table_expand(const struct fg_go_table *table,
				    const struct fg_symbol_opts *opts, uint64_t address,
				    struct fg_locations *frames);

struct fg_go_frame {
	int32_t size; /* how far the stack pointer is below where it was at the function's entry */
	bool outermost;
};

/* False outside Go's code, and in a function that switches stacks and has a frame, where the frame
 * pointer is the better guide. */
bool fg_go_table_frame(const struct fg_go_table *table, uint64_t address,
		       struct fg_go_frame *frame);

#endif
