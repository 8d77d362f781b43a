/* The symbols of a binary that is an ELF file. Once loaded, it may be searched from any thread. */
#ifndef FG_SYMBOL_ELF_OBJECT_H
#define FG_SYMBOL_ELF_OBJECT_H

#include "symbol/elf/open.h"
#include "symbol/elf/symbols.h"
#include "symbol/go/table.h"

enum fg_role {
	FG_ROLE_IMAGE,	  /* has the code */
	FG_ROLE_EH_FRAME, /* the same file, for the unwinder */
	FG_ROLE_SYMBOLS,  /* has .symtab */
	FG_ROLE_DEBUG,	  /* has .debug_info */
	FG_ROLE_DEBUG_FRAME,
	FG_ROLE_COUNT,
};

/* The first file found for each role, or NULL. All are opened at once, though some are read late or
 * never: by then a path may lead to another build, or into a process that has ended. */
struct fg_files {
	Elf *handles[FG_ROLE_COUNT];
	bool pinned[FG_ROLE_COUNT]; /* its binary watches it for writes, which are then no error */
	char *debug_path;
};

/* Ready for use when zeroed. */
struct fg_object {
	struct fg_files files;
	struct fg_ranges segments;
	struct fg_symtab functions, stubs;
	struct fg_go_table *go; /* of a Go program that lacks symbols or DWARF; or NULL */
};

/* Reads the symbols of its `files`, which may all be NULL. */
struct fg_error *fg_object_load(struct fg_object *object, bool demangle);

/* fg_elf_check of each file that is not pinned. */
struct fg_error *fg_object_check(const struct fg_object *object);

void fg_object_release(struct fg_object *object);

/* The address that the file's tables use for a file offset; false if that is not loaded. */
bool fg_object_address(const struct fg_object *object, uint64_t offset, uint64_t *address);

/* The address of the symbol `name`, or 0. */
uint64_t fg_object_symbol(const struct fg_object *object, struct fg_str name);

#endif
