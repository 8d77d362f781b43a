/* Has Node, Python and the JVM name the code that they compile, and clears up after them. */
#ifndef FG_RECORD_RUNTIMES_H
#define FG_RECORD_RUNTIMES_H

#include "base/log.h"

struct fg_runtimes;

/* Call it before `command` starts: it reads this process's environment and working folder. With a
 * NULL `command`, nothing is added to the environment and no file is removed. */
struct fg_error *fg_runtimes_new(char *const *command, struct fg_runtimes **result);

/* The variables to set for the command, as NAME=VALUE with a NULL after the last. Each value holds
 * what the user had set. They live as long as `runtimes`. */
char *const *fg_runtimes_environment(const struct fg_runtimes *runtimes);

/* Call it from one thread, soon after a recorded process has begun, run exec or made a thread.
 * False when memory runs out. */
bool fg_runtimes_note(struct fg_runtimes *runtimes, int32_t pid);

/* The rest are for when the recording has ended. This warns of a Python that gave no names. */
void fg_runtimes_warn(const struct fg_runtimes *runtimes, const struct fg_log *log);

/* Removes the files that were written only because of the variables, so call it once the code is
 * named. The map of a process that has not been waited for stays until a later call. `keep_maps`
 * spares them all, for a recording that is read later. */
void fg_runtimes_clear_up(struct fg_runtimes *runtimes, bool keep_maps);

/* `runtimes` may be NULL. */
void fg_runtimes_free(struct fg_runtimes *runtimes);

#endif
