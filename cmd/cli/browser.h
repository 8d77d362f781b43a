/* Showing a file in the user's browser. */
#ifndef CLI_BROWSER_H
#define CLI_BROWSER_H

#include "base/error.h"

/* The path of a file that only its owner can reach, in a new folder under $TMPDIR. The folder goes
 * at exit if it is still empty. Exits on failure. */
const char *cli_scratch_path(const char *name);

/* Runs $BROWSER, a command for the shell, or else xdg-open. It does not wait for a browser
 * that keeps running. */
struct fg_error *cli_browse(const char *path);

#endif
