/* The events of a whole chunk as samples: their metrics, threads, states and times. */
#ifndef FG_FORMAT_JFR_SAMPLES_H
#define FG_FORMAT_JFR_SAMPLES_H

#include "format/jfr/events.h"

struct fg_jfr_clock {
	int64_t start; /* in nanoseconds since 1970 */
	int64_t start_ticks;
};

/* `pid` is 0 if it is unknown. */
struct fg_error *fg_jfr_emit(struct fg_jfr_events *events, const struct fg_jfr_pools *pools,
			     struct fg_jfr_clock clock, int64_t pid, struct fg_emitter *emitter);

#endif
