/* The public structs that begin with their size, so that they can grow. */
#ifndef FG_BASE_SIZED_H
#define FG_BASE_SIZED_H

#include "base/error.h"

/* Fills `ours` from a caller's struct, which may be NULL, shorter or longer. What it lacks is zero;
 * a field that it sets and that we lack is an error, which names `type`. */
struct fg_error *fg_sized_copy(void *ours, size_t size, const void *theirs, const char *type);

#endif
