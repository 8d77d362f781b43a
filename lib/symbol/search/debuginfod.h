/* The only code that may touch the network. Its library is loaded only when the user asks for it.
 */
#ifndef FG_SYMBOL_SEARCH_DEBUGINFOD_H
#define FG_SYMBOL_SEARCH_DEBUGINFOD_H

#include "symbol/search/paths.h"

/* An error if the library is not installed, or no server is named. */
struct fg_error *fg_debuginfod_check(void);

/* With --debuginfod, fetches the "debuginfo" or the "executable" of a build id and adds the path of
 * the copy. Gives 0, or an errno value for a failure other than that no server has it. */
int fg_debuginfod_fetch(struct fg_paths *paths, const char *what, struct fg_str build_id);

#endif
