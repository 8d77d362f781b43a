/* From a sample's call chain, branch stack or copy of the stack to a list of places. */
#ifndef FG_FORMAT_PERF_DATA_WALK_H
#define FG_FORMAT_PERF_DATA_WALK_H

#include "format/perf-data/places.h"
#include "format/perf-data/tasks.h"
#include "symbol/unwind/unwind.h"

/* One for each worker. Set the first three, and zero the rest. */
struct fg_perf_walker {
	struct fg_perf_places *places;
	bool keeps_addresses; /* of frames in no code too, which are otherwise all one place */
	uint64_t since;	      /* as for fg_binary_follow; 0 unless the recording is ongoing */

	FG_ARRAY(struct fg_perf_place *) frames;
	struct fg_perf_memo *memos;
	struct fg_unwinder unwinder;
};

/* Appends the sample's frames, leaf first. `*limit` is what to blame if they stop before the
 * thread's entry, or FG_WHOLE if they are known not to. `arch` is as uname gives it, or empty. */
struct fg_error *fg_perf_walk(struct fg_perf_walker *walker, const struct fg_perf_fields *sample,
			      const struct fg_perf_context *context, struct fg_str arch,
			      enum fg_truncation *limit);

void fg_perf_walker_release(struct fg_perf_walker *walker);

#endif
