/* The files of profilers and their kin that no format reads. */
#ifndef FG_FORMAT_FOREIGN_H
#define FG_FORMAT_FOREIGN_H

#include "format/format.h"
#include "io/sniff.h"

/* The kind that these first bytes prove, whatever else they resemble, or NULL. */
const struct fg_foreign *fg_foreign_by_content(const struct fg_head *head);

/* The kind that the bytes suggest if they are in no profiler's format, or NULL. */
const struct fg_foreign *fg_foreign_by_looks(const struct fg_head *head);

/* The kind that a name suggests if the content is of no known kind, or NULL. */
const struct fg_foreign *fg_foreign_by_name(const char *path);

/* Takes the error of opening `path`, and gives a better one if that is a known kind of folder. */
struct fg_error *fg_foreign_explain_folder(struct fg_error *error, const char *path);

#endif
