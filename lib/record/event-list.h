/* The events of a recording. */
#ifndef FG_RECORD_EVENT_LIST_H
#define FG_RECORD_EVENT_LIST_H

#include "record/kernel.h"

struct fg_event {
	struct perf_event_attr attr;
	const char *name;
	struct fg_str system, format; /* of a tracepoint, as tracefs has them */
};

/* Ready for use when zeroed. The first event also reports mappings, names, forks and switches. */
struct fg_events {
	struct fg_event *items;
	size_t count, capacity;
	const char *tracefs; /* where it is mounted, if an event is a tracepoint */
	bool kernel_withheld;
	uint64_t frequency;
	struct fg_arena arena;
};

#endif
