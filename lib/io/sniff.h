/* From an input's first bytes to the name of its format. It lives apart from the importers so that
 * a command that reads only folded text can say what it was given instead. */
#ifndef FG_IO_SNIFF_H
#define FG_IO_SNIFF_H

#include "io/source.h"

/* Sets `*format` to a name that fg-collapse --format takes, or to NULL, and consumes nothing. An
 * input with nothing but comments is "folded". For a `live` pipe that falls silent, it judges by
 * what has come. A known kind of file that no importer reads is an error that names it. */
struct fg_error *fg_sniff(struct fg_source *source, bool live, const char **format);

/* fg_source_open for the lines of a file that an option names. It refuses what is known to be no
 * such text, and lines that end in CR alone. */
struct fg_error *fg_source_open_lines(const char *path, const struct fg_log *log,
				      struct fg_source **source);

struct fg_head {
	struct fg_str bytes; /* 64 KiB, or more if those hold only comments or part of a line */
	struct fg_str lines; /* the whole lines among them */
	bool complete;	     /* this is all of the input */
};

/* Lends what fg_sniff judges by. */
struct fg_error *fg_sniff_head(struct fg_source *source, bool live, struct fg_head *head);

#endif
