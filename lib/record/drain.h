/* Turns what the rings hold into a round of the stream, and counts it. */
#ifndef FG_RECORD_DRAIN_H
#define FG_RECORD_DRAIN_H

#include "record/counters.h"

/* Set the first three, and zero the rest. */
struct fg_drain {
	struct fg_rings *rings;
	struct fg_counters *counters;
	const struct fg_record_opts *opts;

	struct fg_record_outcome outcome;
	uint64_t lost_told; /* in the stream */
};

/* Adds a round to `out`. Once that is `room` bytes long, samples are dropped as lost, but not the
 * other records, which later samples need. Check `out` for failure. */
void fg_drain_round(struct fg_drain *drain, struct fg_buf *out, size_t room);

/* The last, with all counters disabled. */
void fg_drain_last_round(struct fg_drain *drain, struct fg_buf *out, size_t room);

#endif
