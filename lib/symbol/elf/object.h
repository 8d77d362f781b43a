/* The symbols of a binary that is an ELF file. Once loaded, it may be searched from any thread. */
#ifndef FG_SYMBOL_ELF_OBJECT_H
#define FG_SYMBOL_ELF_OBJECT_H

#include "symbol/elf/symbols.h"
#include "symbol/search/search.h"

/* Ready for use when zeroed. */
struct fg_object {
	struct fg_files files;
	struct fg_ranges segments;
	struct fg_symtab functions, stubs;
};

struct fg_error *fg_object_load(struct fg_object *object, const struct fg_symbol_opts *opts,
				const struct fg_binary_spec *spec, struct fg_trouble *trouble);
void fg_object_release(struct fg_object *object);

/* The address that the file's tables use for a file offset; false if that is not loaded. */
bool fg_object_address(const struct fg_object *object, uint64_t offset, uint64_t *address);

/* The address of the symbol `name`, or 0. */
uint64_t fg_object_symbol(const struct fg_object *object, struct fg_str name);

#endif
