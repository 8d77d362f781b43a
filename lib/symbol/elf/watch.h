/* libelf and libdw answer "there is none" alike for what a file lacks and when memory runs out, and
 * a search passes over what it cannot open. Either would cost names in silence. So such work runs
 * under a watch, which remembers the first failure that must not be passed over. */
#ifndef FG_SYMBOL_ELF_WATCH_H
#define FG_SYMBOL_ELF_WATCH_H

#include <elfutils/libdw.h>

#include "base/error.h"

/* Gives the failure that this thread met during `job`, or else the job's own. Where libdw would
 * exit, the job is left at once: after a shortage, never touch its Dwarf handles again. */
struct fg_error *fg_watch(struct fg_error *(*job)(void *context), void *context);

/* Takes over `err`, which may be NULL. */
void fg_watch_fail(struct fg_error *err);

/* Looks for a failed allocation in the libraries' calls so far. The sign is in errno, so call this
 * before any system call that may fail. */
void fg_watch_look(void);

/* Keeps libdw from exiting on behalf of this handle, which may be NULL. Returns it. */
Dwarf *fg_watch_dwarf(Dwarf *dwarf);

#endif
