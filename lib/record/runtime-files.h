/* The files that Node, Python and the JVM write when they name their code. */
#ifndef FG_RECORD_RUNTIME_FILES_H
#define FG_RECORD_RUNTIME_FILES_H

#include <time.h>

#include "base/str.h"

/* Where all three write their maps, whatever $TMPDIR is. */
#define FG_MAP_FOLDER "/tmp"

/* Whether a process has written a map or a jitdump there, in its container if it has one. */
bool fg_runtime_has_names(int32_t pid);

/* Whether V8 names its logs so. `*pid` is 0 for that of Node 10, which has none in its name. */
bool fg_is_node_log(struct fg_str name, int32_t *pid);

/* Removes a log that has changed `since` then and has only what --perf-basic-prof puts there,
 * unlike that of --prof. Says whether it did. */
bool fg_node_log_remove(int folder, const char *name, time_t since);

/* Removes the map that Python or the JVM wrote `since` then, or with `node` any map. That of
 * another JIT stays. */
void fg_runtime_map_remove(int32_t pid, bool node, time_t since);

#endif
