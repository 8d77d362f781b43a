/* Finds the kallsyms of the kernel that was recorded. */
#ifndef FG_SYMBOL_KERNEL_KERNEL_H
#define FG_SYMBOL_KERNEL_KERNEL_H

#include "io/source.h"
#include "symbol/kernel/kallsyms.h"
#include "symbol/spec.h"

/* Ready for use when zeroed; its table is empty if none was found. */
struct fg_kernel_names {
	struct fg_source *source; /* holds the text */
	struct fg_str text;
	struct fg_symtab table;
	uint64_t shift; /* from its addresses to the recording's: not 0 if it is of another boot */
	bool current;	/* it is no old copy, so it knows the modules that were loaded */
};

/* Any boot's will do for the kernel itself, but not `for_modules`, which each boot loads anew. */
struct fg_error *fg_kernel_names_load(struct fg_kernel_names *names,
				      const struct fg_symbol_opts *opts,
				      const struct fg_binary_spec *spec, bool for_modules,
				      struct fg_trouble *trouble);
void fg_kernel_names_release(struct fg_kernel_names *names);

/* Whether a symbol belongs to the module with this path or "[name]". */
bool fg_kernel_names_in_module(const struct fg_kernel_names *names,
			       const struct fg_symtab_entry *entry, struct fg_str module);

#endif
