/* The flags that say how samples become stacks, which fg-collapse and fg-record share. */
#ifndef CLI_COLLAPSE_H
#define CLI_COLLAPSE_H

#include "cli/cli.h"
#include "read/options.h"

#define CLI_LABEL_NAMES "metric|comm|pid|tid|cpu|time|state|all"

extern const struct cli_option cli_collapse_options[];

/* What they set. */
extern struct fg_collapse_opts cli_collapse;

/* Applies the flags that imply others, and reads the files that they name. Exits on failure. */
void cli_settle_collapse(const struct cli *cli);

#endif
