#ifndef FG_SYMBOL_NAMES_DEMANGLE_H
#define FG_SYMBOL_NAMES_DEMANGLE_H

#include "base/memory.h"

/* Appends a C++, Rust or OCaml name as perf shows it, without parameters or hash; any other as it
 * is. */
void fg_demangle(struct fg_buf *out, struct fg_str name);

#endif
