/* An address space as it was at one moment. It never changes, so that a sample can take it to a
 * worker, and a child can share its parent's: a new mapping makes a new space over the old one. */
#ifndef FG_FORMAT_PERF_DATA_MAPS_H
#define FG_FORMAT_PERF_DATA_MAPS_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/str.h"

struct fg_perf_mapping {
	uint64_t start, end;
	uint64_t bias; /* added to an address, it gives the offset in the module */
	struct fg_perf_module *module;
};

/* Sorted mappings that hide those of `older`, which has more than twice as many. NULL is empty. */
struct fg_perf_maps {
	atomic_size_t holders;
	uint64_t generation; /* no other space has the same, and none has 0 */
	struct fg_perf_maps *older;
	size_t count;
	struct fg_perf_mapping items[];
};

/* Replaces the caller's hold on `*maps` with one on a space in which `mapping` hides what it
 * covers. `*generations` counts the spaces made. */
struct fg_error *fg_perf_maps_add(struct fg_perf_maps **maps, const struct fg_perf_mapping *mapping,
				  uint64_t *generations);

/* Sets `*found` to as much of the mapping at `address` as no other hides, unless it holds that
 * already; so start with a zeroed one for each space. False if nothing is mapped there. */
bool fg_perf_maps_find(const struct fg_perf_maps *maps, uint64_t address,
		       struct fg_perf_mapping *found);

/* Where the highest mapping ends; 0 if there is none. */
uint64_t fg_perf_maps_end(const struct fg_perf_maps *maps);

/* Both from any thread. */
struct fg_perf_maps *fg_perf_maps_hold(struct fg_perf_maps *maps);
void fg_perf_maps_drop(struct fg_perf_maps *maps);

#endif
