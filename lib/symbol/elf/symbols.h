/* An ELF file's symbols, as perf reads them. Names last as long as the handle. */
#ifndef FG_SYMBOL_ELF_SYMBOLS_H
#define FG_SYMBOL_ELF_SYMBOLS_H

#include "symbol/elf/file.h"
#include "symbol/tables/symtab.h"

/* One symbol section. It is empty if the file has none. */
struct fg_elf_symbols {
	Elf_Data *entries;
	size_t count;
	struct fg_str names; /* ends in a NUL */
	Elf *elf;
};

/* `section` is ".symtab" or ".dynsym". `elf` may be NULL. */
struct fg_elf_symbols fg_elf_symbols(Elf *elf, const char *section);

/* Reads a symbol and gives its name; NULL if it has none. */
const char *fg_elf_symbol(const struct fg_elf_symbols *symbols, size_t index, GElf_Sym *symbol);

/* Fills an empty table from several sections of one binary, and finishes it. A kernel module's
 * addresses count from the start of its code. */
struct fg_error *fg_elf_symbols_load(const struct fg_elf_symbols *sources, size_t count,
				     bool demangle, struct fg_symtab *table);

/* Fills an empty table with the stubs through which `image` calls other files, each named as the
 * function that it leads to, and finishes it. `functions` names those that are chosen at load. */
struct fg_error *fg_plt_load(Elf *image, const struct fg_symtab *functions,
			     struct fg_symtab *stubs);

/* The same with the slots of its global offset table, each named as what it will point to. */
struct fg_error *fg_got_load(Elf *image, const struct fg_symtab *functions,
			     struct fg_symtab *slots);

#endif
