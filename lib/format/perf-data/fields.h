/* The fields of a sample, and those that the kernel appends to its other records. */
#ifndef FG_FORMAT_PERF_DATA_FIELDS_H
#define FG_FORMAT_PERF_DATA_FIELDS_H

#include <time.h>

#include "format/perf-data/events.h"
#include "format/sample.h"

/* Runs of bytes lie in the record, and are empty if it lacks them. */
struct fg_perf_fields {
	const struct fg_perf_event *event;
	unsigned has; /* as in struct fg_sample */
	unsigned mode;
	int32_t pid, tid;
	uint32_t cpu;
	uint64_t ip, time, period;
	bool summed;

	struct fg_str counters; /* see fg_perf_next_counter */
	struct fg_str chain;
	struct fg_str calls; /* the branch stack, if that is a call stack */
	uint64_t register_abi;
	struct fg_str registers, stack;
};

/* These are false if the record is too short for what its event says that it holds. */
bool fg_perf_sample_parse(const struct fg_perf_event *event, const struct fg_perf_record *record,
			  struct fg_perf_fields *fields);
bool fg_perf_trailer_parse(const struct fg_perf_event *event, const struct fg_perf_record *record,
			   struct fg_perf_fields *fields);

/* The time to order one of the kernel's records by; 0 if it has none. */
uint64_t fg_perf_record_time(const struct fg_perf_event *event,
			     const struct fg_perf_record *record);

/* The time by the clock of jitdumps; UINT64_MAX if the sample has another. */
static inline uint64_t fg_perf_monotonic_time(const struct fg_perf_fields *sample)
{
	const struct perf_event_attr *attr = &sample->event->attr;
	return attr->use_clockid && attr->clockid == CLOCK_MONOTONIC && (sample->has & FG_HAS_TIME)
		       ? sample->time
		       : UINT64_MAX;
}

/* Takes a counter's id and value off a sample's `counters`. */
bool fg_perf_next_counter(const struct fg_perf_event *event, struct fg_str *counters, uint64_t *id,
			  uint64_t *value);

/* perf record --off-cpu gives its sums such times, so that they sort last. */
#define FG_PERF_DUMMY_TIME (UINT64_MAX << 32)

#endif
