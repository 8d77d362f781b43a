/* Kinds of file that users may take for input, and that no importer reads. */
#ifndef FG_IO_FOREIGN_H
#define FG_IO_FOREIGN_H

#include "base/error.h"
#include "base/str.h"

struct fg_foreign;

/* The kind that these first bytes prove, whatever else they resemble, or NULL. */
const struct fg_foreign *fg_foreign_by_content(struct fg_str head);

/* The kind that the bytes suggest if they are in no profiler's format, or NULL. */
const struct fg_foreign *fg_foreign_by_looks(struct fg_str head);

/* The kind that a name suggests if the content is of no known kind, or NULL. */
const struct fg_foreign *fg_foreign_by_name(const char *path);

/* The kind of a directory, or NULL. */
const struct fg_foreign *fg_foreign_folder(const char *path);

/* Names the kind and the way to convert it. */
FG_FAILS struct fg_error *fg_foreign_error(const struct fg_foreign *kind, const char *path);

#endif
