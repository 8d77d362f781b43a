#ifndef FG_SYMBOL_NAMES_DEMANGLE_H
#define FG_SYMBOL_NAMES_DEMANGLE_H

#include "symbol/options.h"

/* Appends a C++, Rust, OCaml or Java name as perf shows it, without parameters or hash; any other
 * as it is. */
void fg_demangle(struct fg_buf *out, struct fg_str name);

/* The same, unless the options ask for the name as it is, or with its parameters. */
void fg_demangle_as(struct fg_buf *out, struct fg_str name, const struct fg_symbol_opts *opts);

#endif
