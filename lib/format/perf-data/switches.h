/* What a recording's events can give of off-CPU time or wall time: which event serves for what, why
 * a recording will not do, and what its result lacks. */
#ifndef FG_FORMAT_PERF_DATA_SWITCHES_H
#define FG_FORMAT_PERF_DATA_SWITCHES_H

#include "format/perf-data/recording.h"
#include "format/perf-data/waits.h"

/* Ready for use when zeroed, and then it takes no sample. Each event may be NULL. */
struct fg_perf_switches {
	struct fg_perf_waits waits;
	const struct fg_perf_event *wait_event; /* whose samples begin waits */
	const struct fg_perf_event *cpu_event;	/* whose samples share out running time */
	const struct fg_perf_event *sums_event; /* of perf record --off-cpu, for want of switches */
	bool user_only;				/* the kernel was not to be sampled */
};

/* Whether wall time is wanted, or is what `event` was recorded for. */
static inline bool fg_perf_wants_wall(const struct fg_format_wants *wants,
				      const struct fg_perf_event *event)
{
	return wants->wall || (!wants->waits && event->attr.sig_data == FG_PERF_WALL_MARK);
}

/* Looks at the first `count` events, and numbers the metric if either is wanted. `streamed` says
 * that the recording is in pipe mode. */
struct fg_error *fg_perf_switches_start(struct fg_perf_switches *switches,
					struct fg_emitter *emitter,
					const struct fg_perf_event *first, size_t count,
					const struct fg_simpleperf *simpleperf, bool streamed);

/* Whether the event's samples go only into off-CPU time or wall time, and are no metric. */
bool fg_perf_switches_consume(const struct fg_perf_switches *switches,
			      const struct fg_perf_event *event);

/* For every sample, of whatever event. */
struct fg_error *fg_perf_switches_sample(struct fg_perf_switches *switches,
					 const struct fg_perf_event *event,
					 const struct fg_sample *sample);

void fg_perf_switches_report(const struct fg_perf_switches *switches, const char *file);

#endif
