/* A JIT may name its code long after that has run: the JVM does so as it exits. So where nothing is
 * shown before the end, the walked samples of a running JIT wait for it here. Each distinct stack
 * is kept once, and a sample takes a few bytes. */
#ifndef FG_FORMAT_PERF_DATA_HELD_H
#define FG_FORMAT_PERF_DATA_HELD_H

#include "format/perf-data/batch.h"
#include "format/perf-data/places.h"

/* A stack, as its innermost frame. */
struct fg_perf_call {
	struct fg_perf_place *place;
	uint64_t caller; /* 1 + its id; 0 at the root */
};

/* What an item has of its own. The next is written as its difference from this. */
struct fg_perf_moment {
	uint64_t time, period;
};

/* Ready for use when zeroed. */
struct fg_perf_held {
	struct fg_intern calls;
	struct fg_intern shapes;		  /* items without their stacks and moments */
	FG_ARRAY(struct fg_perf_place *) by_site; /* the first place, which stands for the others */
	struct fg_ids path;			  /* the calls of the last stack, from the root */
	struct fg_buf log;
	struct fg_perf_moment last_added, last_taken;
	size_t taken;
	FG_ARRAY(struct fg_perf_place *) frames; /* of the items that were taken last */
};

/* `frames` are the item's own, each named or open (jit-places.h). False when memory runs out, here
 * and below. */
bool fg_perf_held_add(struct fg_perf_held *held, const struct fg_perf_item *item,
		      struct fg_perf_place *const *frames);

/* Replaces the items of `batch` with the next few, which point into `frames`; none at the end. */
bool fg_perf_held_take(struct fg_perf_held *held, struct fg_perf_batch *batch);

void fg_perf_held_release(struct fg_perf_held *held);

#endif
