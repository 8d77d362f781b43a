#ifndef FG_SYMBOL_KERNEL_KALLSYMS_H
#define FG_SYMBOL_KERNEL_KALLSYMS_H

#include "symbol/tables/symtab.h"

/* Fills an empty table from text in the form of /proc/kallsyms, modules included, and finishes it.
 * Names point into `text`. The table stays empty if the addresses are hidden, which makes them 0.
 */
struct fg_error *fg_kallsyms_parse(struct fg_str text, struct fg_symtab *table);

/* The address of the kernel's own symbol `name` in such text, or 0. */
uint64_t fg_kallsyms_address(struct fg_str text, struct fg_str name);

/* The module of a symbol that was parsed from `text`; empty for the kernel itself. */
struct fg_str fg_kallsyms_module(struct fg_str text, const struct fg_symtab_entry *entry);

#endif
