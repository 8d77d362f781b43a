/* Events as perf spells them: "cycles", "page-faults:u", "sched:sched_switch". */
#ifndef FG_RECORD_EVENT_NAMES_H
#define FG_RECORD_EVENT_NAMES_H

#include "record/event-list.h"

/* Sets the name, and what it says of the attributes. `*sided` is whether it has the modifier u or
 * k. What `event` points to lies in the arena of `events`. */
struct fg_error *fg_event_parse(struct fg_events *events, const char *name, struct fg_event *event,
				bool *sided);

#endif
