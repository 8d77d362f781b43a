#ifndef FG_SYMBOL_UNWIND_ENTRY_H
#define FG_SYMBOL_UNWIND_ENTRY_H

#include "base/str.h"

/* Whether a stack that reaches this function is whole: it is where a process, a thread or a
 * coroutine starts, or as near to that as frame pointers lead. */
bool fg_is_thread_entry(struct fg_str function);

#endif
