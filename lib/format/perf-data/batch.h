/* The serial first stage: it follows the records in order, and hands out samples in batches, each
 * with the state of the machine at its moment. */
#ifndef FG_FORMAT_PERF_DATA_BATCH_H
#define FG_FORMAT_PERF_DATA_BATCH_H

#include "format/perf-data/deferred.h"

/* Set the first three, and zero the rest. */
struct fg_perf_batcher {
	struct fg_perf_order order;
	struct fg_perf_tasks tasks;
	const struct fg_format_wants *wants;

	bool wall;
	size_t events_seen; /* in deciding that */
	struct fg_intern counters;
	FG_ARRAY(uint64_t) counter_values;
	struct fg_perf_deferred deferred;
	bool unflushed;
};

/* As `take` of struct fg_stages. */
struct fg_error *fg_perf_batch_fill(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch,
				    const atomic_bool *stop, bool *last);

void fg_perf_batcher_release(struct fg_perf_batcher *batcher);

#endif
