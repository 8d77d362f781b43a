/* fg-collapse's flags for many files: which to read, and what labels each gives its lines. */
#ifndef CLI_FLEET_H
#define CLI_FLEET_H

#include "cli/options.h"

cli_setter cli_fleet_set_label;	      /* KEY=VALUE; no target */
cli_setter cli_fleet_label_from_path; /* KEY=REGEX; no target */

/* Replaces `labels` with those of the file at `path`. */
struct fg_error *cli_fleet_labels(const char *path, struct fg_buf *labels);

/* Appends the paths that the file at `list` has, one on a line. They last until the exit. */
struct fg_error *cli_fleet_read_list(const char *list, struct cli_strings *paths);

#endif
