#include "format/perf-data/running.h"

#include "stack/times.h"

/* Samples come unevenly: a thread has a counter on each CPU, threads swap theirs, and the kernel
 * takes a while to find the period for a frequency. */
#define UNEVEN_PERIODS 16

bool fg_perf_is_clock(const struct fg_perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

bool fg_perf_samples_running(const struct fg_perf_event *event)
{
	/* On a hybrid CPU the upper half says which kind of core. */
	bool cycles = event->attr.type == PERF_TYPE_HARDWARE &&
		      (uint32_t)event->attr.config == PERF_COUNT_HW_CPU_CYCLES;
	return event->role == FG_PERF_PLAIN && (cycles || fg_perf_is_clock(event));
}

struct fg_perf_reach fg_perf_reach_of(const struct fg_perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	bool clock = fg_perf_is_clock(event);
	int64_t period = 0;
	if (attr->freq && attr->sample_freq)
		period = (int64_t)(FG_SECOND / attr->sample_freq);
	else if (clock)
		period = (int64_t)FG_MIN(attr->sample_period, (uint64_t)3600 * FG_SECOND);
	/* A clock that skips its ticks in the kernel leaves gaps that must not go to user code. */
	bool skips = clock && (attr->exclude_kernel || attr->exclude_user);
	return (struct fg_perf_reach){ period, skips ? period / 2 : period * UNEVEN_PERIODS };
}

int64_t fg_perf_runs_unsampled(struct fg_perf_runs *runs, struct fg_perf_reach reach)
{
	if (!reach.period)
		return 0;
	int64_t excess = runs->total - runs->credit - reach.period;
	runs->credit = excess < 0 ? FG_MIN(-excess, reach.period * UNEVEN_PERIODS) : 0;
	return excess > reach.slack ? excess : 0;
}
