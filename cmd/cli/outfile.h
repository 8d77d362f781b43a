/* Output files that appear whole or not at all: a regular file is written beside its place, and
 * renamed into it on commit. An exit or a signal before that removes the draft. */
#ifndef CLI_OUTFILE_H
#define CLI_OUTFILE_H

#include "base/sink.h"

struct cli_outfile {
	struct fg_sink sink;
	char *draft, *destination; /* NULL for stdout, a device or a pipe */
	struct cli_outfile *next;
};

/* A `path` of NULL or "-" is stdout. `file` must stay where it is until it is closed. */
struct fg_error *cli_outfile_open(struct cli_outfile *file, const char *path);

/* With `commit`, flushes the file and puts it in place; without, leaves the old one. */
struct fg_error *cli_outfile_close(struct cli_outfile *file, bool commit);

/* Removes all drafts and dies of the signal. */
void cli_outfile_on_signal(int number);

#endif
