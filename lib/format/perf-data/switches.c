#include "format/perf-data/switches.h"

#include <inttypes.h>

#include "format/shared/perf-names.h"

#define SIMPLEPERF_REMEDY "record with simpleperf record --trace-offcpu -e cpu-clock -g"
#define PERF_FLAGS "-g --switch-events -e cpu-clock -e context-switches/period=1/"

static struct fg_error *check_off_cpu(const struct fg_perf_switches *switches, bool has_switches,
				      bool by_simpleperf)
{
	if (by_simpleperf && !(switches->wait_event && has_switches))
		return fg_error_new("--off-cpu needs the stack of every thread that leaves a "
				    "CPU: " SIMPLEPERF_REMEDY);
	if (!switches->sums_event && !switches->wait_event)
		return fg_error_new(
			"--off-cpu needs the stack of every thread that leaves a CPU: "
			"record with -e sched:sched_switch --switch-events -g and no -F "
			"or -c, or with --off-cpu");
	if (!switches->sums_event && !has_switches)
		return fg_error_new("--off-cpu needs to know when each thread runs again, and a "
				    "count of switches does not tell: add --switch-events to perf "
				    "record");
	return NULL;
}

static struct fg_error *check_wall(const struct fg_perf_switches *switches, bool has_switches,
				   bool by_simpleperf)
{
	/* Sums of waits can be set beside samples only if those weigh time too. */
	if (has_switches ||
	    (switches->sums_event && switches->cpu_event && fg_perf_is_clock(switches->cpu_event)))
		return NULL;
	return fg_error_new(
		"wall time needs to know when each thread ran, and no context switch was recorded: "
		"%s",
		by_simpleperf ? SIMPLEPERF_REMEDY
			      : "record with fg-record --wall, or with perf record " PERF_FLAGS);
}

struct fg_error *fg_perf_switches_start(struct fg_perf_switches *switches,
					struct fg_emitter *emitter,
					const struct fg_perf_event *first, size_t count,
					const struct fg_simpleperf *simpleperf, bool streamed)
{
	struct fg_perf_switches found = { .waits = switches->waits, .user_only = true };
	bool has_records = false, wall = false;
	for (const struct fg_perf_event *event = first; count--;
	     event = count ? event->next : NULL) {
		const struct perf_event_attr *attr = &event->attr;
		wall |= fg_perf_wants_wall(&emitter->wants, event);
		has_records |= attr->context_switch && attr->sample_id_all &&
			       (attr->sample_type & PERF_SAMPLE_TIME);
		found.user_only &= attr->exclude_kernel || event->role == FG_PERF_DUMMY;
		if (event->role == FG_PERF_OFF_CPU)
			found.sums_event = event;
		if (event->role == FG_PERF_SWITCH_OUT && !found.wait_event)
			found.wait_event = event;
		if (fg_perf_samples_running(event) && !found.cpu_event)
			found.cpu_event = event;
	}
	if (!wall && !emitter->wants.waits)
		return NULL;
	bool has_switches = has_records || simpleperf->traced_off_cpu;
	struct fg_error *err =
		(wall ? check_wall : check_off_cpu)(&found, has_switches, simpleperf->recorded);
	if (err)
		return err;

	if (wall && has_switches)
		found.sums_event = NULL;
	if (found.sums_event)
		found.wait_event = NULL;
	found.waits.emitter = emitter;
	found.waits.wall = wall;
	found.waits.live = wall && streamed && emitter->wants.live;
	/* Older Android kernels do not say when a thread runs again, but its next sample does. */
	found.waits.infers_ends = simpleperf->traced_off_cpu && !(wall && has_records);
	found.waits.has_cpu_event = found.cpu_event;
	if (found.cpu_event)
		found.waits.reach = fg_perf_reach_of(found.cpu_event);
	*switches = found;
	return fg_emitter_metric(emitter, fg_str(wall ? FG_WALL_METRIC : FG_OFF_CPU_METRIC),
				 fg_perf_event_unit(fg_str(FG_OFF_CPU_METRIC)),
				 &switches->waits.metric);
}

/* A hybrid CPU has the same event once for each kind of core. */
static bool is_cpu_event(const struct fg_perf_switches *switches, const struct fg_perf_event *event)
{
	const struct fg_perf_event *chosen = switches->cpu_event;
	return event == chosen ||
	       (chosen && fg_perf_samples_running(event) && event->attr.type == chosen->attr.type &&
		event->attr.config >> 32 != chosen->attr.config >> 32);
}

bool fg_perf_switches_consume(const struct fg_perf_switches *switches,
			      const struct fg_perf_event *event)
{
	const struct fg_perf_waits *waits = &switches->waits;
	if (!waits->emitter)
		return false;
	const struct fg_format_wants *wants = &waits->emitter->wants;
	/* Folded text does not say which metric to start on, so what was asked for stands alone. */
	bool alone = wants->wall && !wants->totals_only &&
		     (!wants->metric || fg_str_is(fg_str(wants->metric), FG_WALL_METRIC));
	return event == switches->wait_event ||
	       (alone && (is_cpu_event(switches, event) || event->role == FG_PERF_OFF_CPU));
}

/* Without switches there is no order of events, so these lines have no time. */
static struct fg_error *add_sum(struct fg_perf_waits *waits, struct fg_sample sample,
				enum fg_thread_state state)
{
	sample.metric = waits->metric;
	sample.state = state;
	sample.has &= ~FG_HAS_TIME;
	return fg_emitter_add(waits->emitter, &sample);
}

struct fg_error *fg_perf_switches_sample(struct fg_perf_switches *switches,
					 const struct fg_perf_event *event,
					 const struct fg_sample *sample)
{
	struct fg_perf_waits *waits = &switches->waits;
	if (event == switches->wait_event)
		return fg_perf_waits_apply(waits, FG_PERF_LEAVING, sample);
	if (!waits->wall)
		return waits->infers_ends ? fg_perf_waits_apply(waits, FG_PERF_SAMPLED, sample)
					  : NULL;
	if (event == switches->sums_event)
		return add_sum(waits, *sample, FG_STATE_BLOCKED);
	if (!is_cpu_event(switches, event))
		return NULL;
	return switches->sums_event ? add_sum(waits, *sample, FG_STATE_RUNNING)
				    : fg_perf_waits_apply(waits, FG_PERF_SAMPLED, sample);
}

static void report_off_cpu(const struct fg_perf_waits *waits, const char *file)
{
	const struct fg_log *log = waits->emitter->log;
	double open_time;
	uint64_t open = fg_perf_waits_open(waits, &open_time);
	double share = open_time ? 100 * open_time / (open_time + waits->total) : 0;
	if (share >= 1 || (open && !waits->ended))
		fg_warn(log,
			"%s: left out %" PRIu64 " wait%s that outlasted the recording (at least "
			"%.0f%% of the off-CPU time): record for longer",
			file, open, fg_plural(open), waits->ended ? share : 100);
	if (waits->unmatched)
		fg_warn(log,
			"%s: left out %" PRIu64 " of %" PRIu64 " waits, as the record of their end "
			"was lost: record with %s",
			file, waits->unmatched, waits->unmatched + waits->ended + open,
			waits->emitter->notes.advice->lost);
}

static void report_stackless(const struct fg_perf_switches *switches, const char *file)
{
	const struct fg_perf_waits *waits = &switches->waits;
	const struct fg_log *log = waits->emitter->log;
	double share[FG_PERF_STACKLESS_COUNT];
	for (size_t i = 0; i < FG_COUNT(share); i++)
		share[i] = 100 * waits->stackless[i] / waits->total;

	double waiting = share[FG_PERF_STACKLESS_BLOCKED] + share[FG_PERF_STACKLESS_PREEMPTED];
	bool has_stacks = switches->wait_event && !switches->wait_event->attr.exclude_kernel;
	if (waiting >= (has_stacks ? FG_PERCENT_WORTH_A_WARNING : 0.5))
		fg_warn(log,
			"%s: %.0f%% of the wall time is waits with no stack, charged to their "
			"threads alone: %s",
			file, waiting,
			has_stacks ? "they began before their thread was first seen to run, or "
				     "their samples were lost"
			: switches->user_only
				? "the kernel gives those stacks only where it may be sampled "
				  "itself; record as root, or set sysctl "
				  "kernel.perf_event_paranoid=1"
				: "record with fg-record --wall, or with perf record " PERF_FLAGS);
	if (share[FG_PERF_STACKLESS_RUNNING] >= FG_PERCENT_WORTH_A_WARNING)
		fg_warn(log,
			"%s: %.0f%% of the wall time is running time that is [not sampled]: %s",
			file, share[FG_PERF_STACKLESS_RUNNING],
			!switches->cpu_event ? "record with -e cpu-clock as well"
			: switches->cpu_event->attr.exclude_kernel
				? "time in the kernel has no samples; record as root, or set "
				  "sysctl kernel.perf_event_paranoid=1"
				: "its samples were lost, or its threads ran too briefly for the "
				  "frequency (-F)");
	if (share[FG_PERF_STACKLESS_LOST] >= 0.05)
		fg_warn(log,
			"%s: %.1f%% of the wall time is [lost] and has no state, as records of "
			"switches are missing: record smaller stacks (--call-graph fp)",
			file, share[FG_PERF_STACKLESS_LOST]);
}

void fg_perf_switches_report(const struct fg_perf_switches *switches, const char *file)
{
	const struct fg_perf_waits *waits = &switches->waits;
	if (!waits->wall) {
		if (switches->wait_event)
			report_off_cpu(waits, file);
		return;
	}
	if (switches->sums_event)
		fg_warn(waits->emitter->log,
			"%s: the sums of perf record --off-cpu leave out the time that threads "
			"were preempted, and have no times: record with " PERF_FLAGS,
			file);
	else if (waits->infers_ends && !waits->saw_switch_out)
		fg_warn(waits->emitter->log,
			"%s: the device's kernel did not record switches, so a wait lasts until "
			"its thread's next sample, and preempted threads count as blocked",
			file);
	if (waits->total)
		report_stackless(switches, file);
}
