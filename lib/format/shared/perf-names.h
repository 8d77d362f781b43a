/* What the names of perf's modules and events tell, in its text and in perf.data alike. */
#ifndef FG_FORMAT_SHARED_PERF_NAMES_H
#define FG_FORMAT_SHARED_PERF_NAMES_H

#include "format/sample.h"

/* Sets the module, and whether it is the kernel's or a JIT's. */
void fg_perf_set_module(struct fg_symbol *symbol, struct fg_str module);

/* The unit of an event's period; empty for a plain count. */
struct fg_str fg_perf_event_unit(struct fg_str event);

#endif
