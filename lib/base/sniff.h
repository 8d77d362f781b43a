/* From an input's first bytes to the name of its format. It lives apart from the importers so that
 * a command that reads only folded text can say what it was given instead. */
#ifndef FG_BASE_SNIFF_H
#define FG_BASE_SNIFF_H

#include "base/source.h"

/* Sets `*format` to a name that fg-collapse --format takes, or to NULL, and consumes nothing. An
 * input with nothing but comments is "folded". For a `live` pipe that falls silent, it judges by
 * what has come. */
struct fg_error *fg_sniff(struct fg_source *source, bool live, const char **format);

/* Lends the bytes that fg_sniff judges by: some 64 KiB, in whole lines if it has any. */
struct fg_error *fg_sniff_head(struct fg_source *source, bool live, struct fg_str *head);

#endif
