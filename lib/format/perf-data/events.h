/* The events of a recording: what each one's samples hold, and what it is called. */
#ifndef FG_FORMAT_PERF_DATA_EVENTS_H
#define FG_FORMAT_PERF_DATA_EVENTS_H

#include "base/intern.h"
#include "format/perf-data/record.h"

enum fg_perf_role {
	FG_PERF_PLAIN,
	FG_PERF_DUMMY,	    /* it only carries other records */
	FG_PERF_SWITCH_OUT, /* it samples each thread that leaves a CPU */
	FG_PERF_OFF_CPU,    /* that of perf record --off-cpu */
};

/* In a recording of fg-record --wall, the `sig_data` of the event that tracks switches: "fg-wall".
 */
#define FG_PERF_WALL_MARK 0x6c6c61772d6766

/* It never moves, and once it is named only `metric` and the last one's `next` change. */
struct fg_perf_event {
	struct perf_event_attr attr;
	struct fg_str name;
	enum fg_perf_role role;
	uint32_t metric;
	struct fg_perf_event *next;
};

/* Ready for use when zeroed. */
struct fg_perf_events {
	struct fg_perf_event **items;
	size_t count, capacity, named;

	struct fg_intern ids;
	struct fg_ids owners; /* by number in `ids`, a place in `items` */

	/* A pipe may give names before their events. */
	FG_ARRAY(struct fg_str) declared_names;
	struct fg_intern tracepoints; /* by config */
	FG_ARRAY(struct fg_str) tracepoint_names;
	struct fg_arena arena;
};

/* `attr` may be of any size; `ids` are 64 bits each. */
struct fg_error *fg_perf_events_add(struct fg_perf_events *events, struct fg_str attr,
				    struct fg_str ids);
struct fg_error *fg_perf_events_add_id(struct fg_perf_events *events, uint32_t index, uint64_t id);

/* NULL if no event has the id. */
struct fg_perf_event *fg_perf_events_find(const struct fg_perf_events *events, uint64_t id);

/* The event that one of the kernel's records belongs to, or NULL. */
struct fg_perf_event *fg_perf_events_owner(const struct fg_perf_events *events,
					   const struct fg_perf_record *record);

void fg_perf_events_release(struct fg_perf_events *events);

/* Names, in event-names.c, from the best source to the worst. They are copied. */
struct fg_error *fg_perf_events_rename(struct fg_perf_events *events, uint64_t id,
				       struct fg_str name);
struct fg_error *fg_perf_events_declare_next(struct fg_perf_events *events, struct fg_str name);
struct fg_error *fg_perf_events_name_tracepoint(struct fg_perf_events *events, uint64_t config,
						struct fg_str name);
struct fg_error *fg_perf_events_read_tracing_data(struct fg_perf_events *events,
						  struct fg_str bytes);

/* Gives each event so far its final name and its role. */
struct fg_error *fg_perf_events_settle(struct fg_perf_events *events);

#endif
