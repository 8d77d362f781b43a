/* Deferred call chains. With perf record --call-graph fp,defer a sample's chain ends in a cookie,
 * and the user's part follows in a record of its own when the thread leaves the kernel. Until then
 * the sample waits here, and so does all that its thread does after it. */
#ifndef FG_FORMAT_PERF_DATA_DEFERRED_H
#define FG_FORMAT_PERF_DATA_DEFERRED_H

#include "format/perf-data/items.h"
#include "format/perf-data/order.h"

/* Ready for use when zeroed. */
struct fg_perf_deferred {
	struct fg_intern tids;
	FG_ARRAY(struct fg_perf_deferring_thread) threads; /* by number in `tids` */
	uint64_t unjoined; /* samples that went on without their user part */
};

/* The items of `batch` from `first` on are of one record. Takes them out if they must wait. */
struct fg_error *fg_perf_deferred_hold(struct fg_perf_deferred *deferred,
				       struct fg_perf_batch *batch, size_t first);

/* Takes a record of a user's part, and adds what waited for it to `batch`. */
struct fg_error *fg_perf_deferred_join(struct fg_perf_deferred *deferred,
				       struct fg_perf_batch *batch,
				       const struct fg_perf_timed *timed);

/* After the last record: adds all that still waits. */
struct fg_error *fg_perf_deferred_finish(struct fg_perf_deferred *deferred,
					 struct fg_perf_batch *batch);

void fg_perf_deferred_release(struct fg_perf_deferred *deferred);

#endif
