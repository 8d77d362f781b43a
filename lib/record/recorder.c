#include "record/recorder.h"

#include <inttypes.h>

#include "record/attach.h"
#include "record/launch.h"
#include "record/maps.h"
#include "record/pump.h"
#include "record/refusal.h"

struct fg_recorder {
	struct fg_record_opts opts;
	struct fg_launch launch;
	struct fg_events events;
	struct fg_rings rings;
	struct fg_counters counters;
	struct fg_header header;
	struct fg_pump pump;
};

static struct fg_error *add_process(struct fg_ids *pids, int32_t pid)
{
	for (size_t i = 0; i < pids->count; i++)
		if (pids->items[i] == (uint32_t)pid)
			return NULL;
	return FG_PUSH(pids, pid) ? NULL : fg_error_no_memory();
}

/* A command's process is made first, so that it has nothing of ours. */
static struct fg_error *find_processes(struct fg_recorder *recorder,
				       const struct fg_record_opts *opts)
{
	struct fg_error *err = NULL;
	if (opts->command) {
		err = fg_launch_prepare(&recorder->launch, opts);
		return err ? err : add_process(&recorder->pump.pids, recorder->launch.pid);
	}
	for (size_t i = 0; !err && i < opts->pid_count; i++) {
		int32_t pid;
		err = fg_attach_find(opts->pids[i], &pid);
		if (!err)
			err = add_process(&recorder->pump.pids, pid);
	}
	return err;
}

static struct fg_error *prepare_kernel(struct fg_recorder *recorder,
				       const struct fg_record_opts *opts)
{
	fg_kernel_raise_limits();
	struct fg_error *err = fg_rings_prepare(&recorder->rings);
	if (!err)
		err = fg_events_choose(&recorder->events, opts);
	return err ? err : fg_rings_map(&recorder->rings, &recorder->events);
}

static struct fg_error *begin_outputs(struct fg_recorder *recorder,
				      const struct fg_record_opts *opts)
{
	struct fg_buf beginning = { 0 };
	struct fg_error *err = fg_header_describe(&recorder->header, &recorder->events, opts);
	fg_header_put_stream(&recorder->header, &recorder->events, &beginning);
	if (!err)
		err = fg_buf_error(&beginning);
	if (!err)
		err = fg_pump_open(&recorder->pump, fg_buf_str(&beginning));
	fg_buf_release(&beginning);
	if (!err)
		err = fg_data_file_begin(&recorder->pump.file);
	return err ? err : fg_maps_of_kernel(&recorder->pump.round);
}

static struct fg_error *open_counters(struct fg_recorder *recorder,
				      const struct fg_record_opts *opts)
{
	struct fg_counters *counters = &recorder->counters;
	struct fg_pump *pump = &recorder->pump;
	uint64_t start = 0;
	struct fg_error *err;
	if (opts->command) {
		int number = fg_counters_open(counters, recorder->launch.pid);
		err = number ? fg_refusal_of_process(number, recorder->launch.pid,
						     (recorder->events.count + 1) *
							     recorder->rings.count)
			     : fg_counters_connect(counters);
		start = fg_kernel_now();
	} else {
		err = fg_attach(counters, &pump->pids, &pump->round, &start);
	}
	pump->deadline = opts->duration ? start + opts->duration : 0;
	return err ? err : fg_buf_error(&pump->round);
}

static struct fg_recorder *new_recorder(const struct fg_record_opts *opts)
{
	struct fg_recorder *recorder = calloc(1, sizeof(*recorder));
	if (!recorder)
		return NULL;
	recorder->opts = *opts;
	recorder->counters.events = &recorder->events;
	recorder->counters.rings = &recorder->rings;
	fg_pump_init(&recorder->pump);
	recorder->pump.drain = (struct fg_drain){
		.rings = &recorder->rings,
		.counters = &recorder->counters,
		.opts = &recorder->opts,
	};
	recorder->pump.file = (struct fg_data_file){
		.name = opts->data_name,
		.fd = opts->data_fd,
		.events = &recorder->events,
		.header = &recorder->header,
	};
	return recorder;
}

struct fg_error *fg_recorder_start(const struct fg_record_opts *opts, struct fg_recorder **recorder,
				   int *status)
{
	*recorder = NULL;
	*status = FG_STATUS_OWN_FAILURE;
	struct fg_recorder *made = new_recorder(opts);
	if (!made)
		return fg_error_no_memory();
	struct fg_error *err = find_processes(made, opts);
	if (!err)
		err = prepare_kernel(made, opts);
	if (!err)
		err = begin_outputs(made, opts);
	if (!err)
		err = open_counters(made, opts);
	if (!err)
		err = fg_pump_start(&made->pump);
	if (!err && opts->command)
		err = fg_launch_go(&made->launch, opts->command[0], status);
	if (err) {
		fg_recorder_free(made);
		return err;
	}
	fg_events_warn(&made->events, opts);
	*recorder = made;
	return NULL;
}

int fg_recorder_stream(const struct fg_recorder *recorder)
{
	return recorder->pump.stream;
}

int32_t fg_recorder_pid(const struct fg_recorder *recorder)
{
	return recorder->launch.pid;
}

void fg_recorder_stop(struct fg_recorder *recorder)
{
	fg_pump_stop(&recorder->pump);
}

static void warn_of_throttling(const struct fg_log *log, const struct fg_record_outcome *outcome)
{
	if (outcome->throttled)
		fg_warn(log,
			"the kernel throttled sampling, and left out about %" PRIu64
			" sample%s (%.1f%%): use a lower -F",
			outcome->throttled, fg_plural(outcome->throttled),
			100 * (double)outcome->throttled /
				(double)(outcome->throttled + outcome->samples + outcome->lost));
}

struct fg_error *fg_recorder_finish(struct fg_recorder *recorder, struct fg_record_outcome *outcome)
{
	struct fg_error *err = fg_pump_join(&recorder->pump);
	*outcome = recorder->pump.drain.outcome;
	warn_of_throttling(recorder->opts.log, outcome);
	if (outcome->lost && recorder->rings.bytes_wanted)
		fg_warn(recorder->opts.log,
			"the limit on locked memory kept the kernel's buffers small: raise it with "
			"ulimit -l %zu, which may need root",
			recorder->rings.bytes_wanted >> 10);
	return err ? err : fg_data_file_finish(&recorder->pump.file);
}

int fg_recorder_wait(struct fg_recorder *recorder, bool block)
{
	return fg_launch_wait(&recorder->launch, block);
}

void fg_recorder_free(struct fg_recorder *recorder)
{
	if (!recorder)
		return;
	fg_pump_release(&recorder->pump);
	fg_launch_release(&recorder->launch);
	fg_header_release(&recorder->header);
	fg_events_release(&recorder->events);
	free(recorder);
}
