/* What is sampled: from the user's names to attributes that this kernel accepts from this user. */
#ifndef FG_RECORD_EVENTS_H
#define FG_RECORD_EVENTS_H

#include "record/event-list.h"
#include "record/options.h"

/* Every record has these, and all but samples end in them: see struct fg_trailer. */
#define FG_TRAILER_FIELDS                                                                          \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* Tries each event on the caller's own thread, so that a later refusal is about the process. */
struct fg_error *fg_events_choose(struct fg_events *events, const struct fg_record_opts *opts);

/* The two halves of an event: what samples, and what tracks. */
struct perf_event_attr fg_event_sampling(const struct fg_event *event);
struct perf_event_attr fg_event_tracking(const struct fg_event *event);

/* Says what the recording will lack. */
void fg_events_warn(const struct fg_events *events, const struct fg_record_opts *opts);

void fg_events_release(struct fg_events *events);

/* In the stream, all of an event's counters go by one id. */
static inline uint64_t fg_event_id(size_t index)
{
	return index + 1;
}

#endif
