/* Rust names that went through a C++ demangler, which leaves Rust's own escapes and hash. */
#ifndef FG_FORMAT_SHARED_RUST_NAMES_H
#define FG_FORMAT_SHARED_RUST_NAMES_H

#include "base/memory.h"

/* "_$LT$T$GT$::f::h0123456789abcdef" as "<T>::f", in `scratch`; any other name as it is. */
struct fg_str fg_rust_tidy(struct fg_str name, struct fg_buf *scratch);

#endif
