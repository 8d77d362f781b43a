#ifndef FG_SYMBOL_UNWIND_ENTRY_H
#define FG_SYMBOL_UNWIND_ENTRY_H

#include "base/str.h"

/* Whether a stack that reaches this function is whole: it is where a process, a thread or a
 * coroutine starts, or as near to that as frame pointers lead. */
bool fg_is_thread_entry(struct fg_str function);

/* Whether Go's runtime calls on from this function on another stack than its own caller's. */
bool fg_is_go_stack_switch(struct fg_str function);

#endif
