/* Naming a place waits for its binary, and the kernel's symbols alone take as long to load as
 * thousands of stacks to unwind. So that the workers need not stand still meanwhile, the batches
 * that they have walked wait here, up to a bound. */
#ifndef FG_FORMAT_PERF_DATA_BACKLOG_H
#define FG_FORMAT_PERF_DATA_BACKLOG_H

#include "format/perf-data/emit.h"
#include "format/perf-data/walk.h"

/* Ready for use when zeroed. */
struct fg_perf_backlog {
	FG_ARRAY(struct fg_perf_walked) batches;
	size_t bytes;
};

/* Emits what waits and then the batch, or takes over the batch and the walker's frames. */
struct fg_error *fg_perf_backlog_pass(struct fg_perf_backlog *backlog,
				      struct fg_perf_output *output, struct fg_perf_batch *batch,
				      struct fg_perf_walker *walker);

/* Emits what waits. That leaves the backlog empty and with no memory, after an error too. */
struct fg_error *fg_perf_backlog_drain(struct fg_perf_backlog *backlog,
				       struct fg_perf_output *output);

#endif
