/* Shares a thread's running time, which the switches tell exactly, among its CPU samples.
 *
 * A thread's counter stops while the thread waits, so a sample stands for all that its thread has
 * run since the one before, in however many runs. Those runs are kept until the sample comes. */
#ifndef FG_FORMAT_PERF_DATA_RUNNING_H
#define FG_FORMAT_PERF_DATA_RUNNING_H

#include "format/perf-data/events.h"

struct fg_perf_run {
	int64_t start, length;
	int64_t cpu;
};

/* Ready for use when zeroed. */
struct fg_perf_runs {
	struct fg_perf_run *items;
	size_t count, capacity;
	int64_t total;
	int64_t credit; /* what earlier samples stood for, and found no time to take */
};

/* How much running time a sample of an event may take, in nanoseconds. */
struct fg_perf_reach {
	int64_t period; /* 0 if the event does not tell, and then there is no limit */
	int64_t slack;
};

/* Whether the event's samples are spread evenly over running time. */
bool fg_perf_samples_running(const struct fg_perf_event *event);
bool fg_perf_is_clock(const struct fg_perf_event *event);
struct fg_perf_reach fg_perf_reach_of(const struct fg_perf_event *event);

/* How much of the runs, from their start, a new sample does not stand for: time in the kernel if
 * that is not sampled, or time whose samples were lost. */
int64_t fg_perf_runs_unsampled(struct fg_perf_runs *runs, struct fg_perf_reach reach);

#endif
