/* Turns the kernel's refusals, of which each errno has several causes, into a cause and a remedy.
 * `number` is the errno. */
#ifndef FG_RECORD_REFUSAL_H
#define FG_RECORD_REFUSAL_H

#include "record/kernel.h"

#define FG_KERNEL_SIDE_REMEDY "run as root, or set sysctl kernel.perf_event_paranoid=1"

/* Of a counter that asks for nothing, on our own thread. */
FG_FAILS struct fg_error *fg_refusal_of_all(int number);

/* Of an event, on our own thread. */
FG_FAILS struct fg_error *fg_refusal_of_event(int number, const char *name,
					      const struct perf_event_attr *attr);

/* Of a process, for an event that our own thread may have. `counters` is how many were wanted. */
FG_FAILS struct fg_error *fg_refusal_of_process(int number, int32_t pid, size_t counters);

/* Of the smallest rings, which need `bytes` in all. */
FG_FAILS struct fg_error *fg_refusal_of_rings(int number, size_t bytes);

#endif
