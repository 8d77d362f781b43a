/* Output files that appear whole or not at all. A regular file is written as a draft in its folder,
 * which has no name if the file system allows, so that not even SIGKILL leaves it behind. */
#ifndef CLI_OUTFILE_H
#define CLI_OUTFILE_H

#include <sys/stat.h>

#include "io/sink.h"

/* A `path` of NULL or "-" is stdout. The sink lasts until cli_outfiles_close. Two outputs
 * may not replace the same file. */
struct fg_error *cli_outfile_open(const char *path, struct fg_sink **sink);

/* With `commit`, finishes all files and only then puts them in place; without, or if one cannot be
 * finished, leaves all the old ones. */
struct fg_error *cli_outfiles_close(bool commit);

/* For a signal handler that is about to end the process: removes all drafts, and marks the pipes
 * among the outputs (see cli/interrupt.h). */
void cli_outfiles_abandon(void);

/* stat for a path of the command line, where "-" is `standard_fd`. */
bool cli_stat(const char *path, int standard_fd, struct stat *status);

static inline bool cli_is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
