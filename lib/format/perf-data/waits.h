/* Follows each thread through its context switches. For off-CPU time, the stack with which it
 * leaves a CPU weighs the time until it is on one again. For wall time, every moment of its life
 * goes to one line, with its state. */
#ifndef FG_FORMAT_PERF_DATA_WAITS_H
#define FG_FORMAT_PERF_DATA_WAITS_H

#include "format/format.h"
#include "format/perf-data/running.h"

/* What a record tells of a thread. Off-CPU time needs only the first two. */
enum fg_perf_change {
	FG_PERF_LEAVING, /* a sample, with the stack that is about to wait */
	FG_PERF_SWITCHED_IN,
	FG_PERF_BLOCKED,
	FG_PERF_PREEMPTED,
	FG_PERF_SAMPLED, /* on a CPU, with its stack */
	FG_PERF_NAMED,	 /* it exists, and no more is known */
	FG_PERF_FORKED,
	FG_PERF_EXECUTED,
	FG_PERF_EXITED,
	FG_PERF_RECORDS_LOST, /* these two are of no thread */
	FG_PERF_TIME_PASSED,
};

/* Why a line of wall time has no stack. A frame that says so stands in for it. */
enum fg_perf_stackless {
	FG_PERF_STACKLESS_BLOCKED,
	FG_PERF_STACKLESS_PREEMPTED,
	FG_PERF_STACKLESS_RUNNING,
	FG_PERF_STACKLESS_LOST,
	FG_PERF_STACKLESS_COUNT,
};

/* Set those before the gap by the first change that has a time, and zero the rest. */
struct fg_perf_waits {
	struct fg_emitter *emitter;
	uint32_t metric;
	bool wall;
	bool live;	    /* what has not ended is emitted bit by bit */
	bool infers_ends;   /* switches may not be recorded, so any sample ends a wait */
	bool has_cpu_event; /* or running time has no samples to wait for */
	struct fg_perf_reach reach;

	struct fg_intern tids, cpus;
	FG_ARRAY(struct fg_perf_thread) threads;
	FG_ARRAY(int64_t) latest_on_cpu;
	int64_t first, latest, last_cut;
	bool saw_switch_out;
	uint64_t ended, unmatched; /* waits, for off-CPU time */
	/* In nanoseconds: all that was emitted, and the parts of that. */
	double total, stackless[FG_PERF_STACKLESS_COUNT];
};

/* `sample` gives the thread, its name and the time, which is 0 if the recorder made the record up.
 * Its sites are copied, and its texts must last. */
struct fg_error *fg_perf_waits_apply(struct fg_perf_waits *waits, enum fg_perf_change change,
				     const struct fg_sample *sample);

/* For wall time, emits what each thread was doing as the recording ended. */
struct fg_error *fg_perf_waits_finish(struct fg_perf_waits *waits);

/* Counts the waits that have not ended, and gives their nanoseconds so far. */
uint64_t fg_perf_waits_open(const struct fg_perf_waits *waits, double *time);

void fg_perf_waits_release(struct fg_perf_waits *waits);

#endif
