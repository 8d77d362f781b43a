/* Rust names that went through a C++ demangler, which leaves the escapes and the hash of the older
 * mangling, and all of v0. */
#ifndef FG_FORMAT_SHARED_RUST_NAMES_H
#define FG_FORMAT_SHARED_RUST_NAMES_H

#include "base/memory.h"

/* "_$LT$T$GT$::f::h0123456789abcdef" as "<T>::f", in `scratch`; any other name as it is. */
struct fg_str fg_rust_tidy(struct fg_str name, struct fg_buf *scratch);

/* The same with the hash kept, and "_RNvC1a1f" as "a::f". The reader does this for every format. */
struct fg_str fg_rust_readable(struct fg_str name, struct fg_buf *scratch);

#endif
