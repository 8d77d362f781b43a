#ifndef FG_FORMAT_TABLE_H
#define FG_FORMAT_TABLE_H

#include "format/format.h"

/* It ends in NULL. */
extern const struct fg_format *const fg_formats[];

extern const struct fg_format fg_format_folded, fg_format_perf_data;

/* NULL if there is no such format. */
const struct fg_format *fg_format_named(const char *name);

#endif
