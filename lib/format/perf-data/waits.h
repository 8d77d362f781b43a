/* Off-CPU time: a thread's stack as it leaves a CPU weighs the time until it is on one again. */
#ifndef FG_FORMAT_PERF_DATA_WAITS_H
#define FG_FORMAT_PERF_DATA_WAITS_H

#include "format/format.h"

/* Set the first two, and zero the rest. */
struct fg_perf_waits {
	struct fg_emitter *emitter;
	uint32_t metric;

	struct fg_intern tids;
	FG_ARRAY(struct fg_perf_wait) by_tid;
	int64_t latest;
	uint64_t ended, unmatched;
	uint64_t total; /* nanoseconds, of those that ended */
};

/* `sample` has a tid and a time. Its sites are copied, and its texts must last. */
struct fg_error *fg_perf_waits_begin(struct fg_perf_waits *waits, const struct fg_sample *sample);

/* Emits the thread's wait, if it has one. */
struct fg_error *fg_perf_waits_end(struct fg_perf_waits *waits, int64_t tid, int64_t time);

/* Warns of waits whose end is not in the recording. */
void fg_perf_waits_report(const struct fg_perf_waits *waits, const char *file);

void fg_perf_waits_release(struct fg_perf_waits *waits);

#endif
