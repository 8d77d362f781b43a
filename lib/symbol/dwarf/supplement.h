/* dwz moves what several debug files have in common to one more. Each names it in
 * .gnu_debugaltlink, or since DWARF 5 in .debug_sup (section 7.3.6). */
#ifndef FG_SYMBOL_DWARF_SUPPLEMENT_H
#define FG_SYMBOL_DWARF_SUPPLEMENT_H

#include "symbol/elf/object.h"
#include "symbol/options.h"

struct fg_dwarf_supplement {
	struct fg_str name, id; /* the id is empty if the debug file needs none */
	Elf *elf;		/* NULL if it was not found */
};

/* Looks for that of the debug file. Call it under fg_watch. */
struct fg_error *fg_dwarf_supplement_find(const struct fg_files *files,
					  const struct fg_symbol_opts *opts, int64_t pid,
					  struct fg_dwarf_supplement *supplement);

#endif
