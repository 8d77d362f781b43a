/* In a JIT, what an address means depends on the process, on the time, and on how much the JIT has
 * written so far. The walk leaves such a place open, and here it becomes one that has a name. */
#ifndef FG_FORMAT_PERF_DATA_JIT_PLACES_H
#define FG_FORMAT_PERF_DATA_JIT_PLACES_H

#include "format/perf-data/batch.h"
#include "format/perf-data/places.h"

/* Ready for use when zeroed. Release with free(answers). For the emitter's thread. */
struct fg_perf_jit_places {
	uint64_t since; /* as for fg_binary_follow */
	struct fg_perf_jit_answer *answers;
};

static inline bool fg_perf_place_is_open(const struct fg_perf_place *place)
{
	return place->key.module && place->key.module->timed && !place->has_site;
}

static inline bool fg_perf_place_is_named(const struct fg_perf_place *place,
					  const struct fg_perf_item *item)
{
	return place->has_site || (place->settled_for == item->context.jit && place->settled_for);
}

/* Reads what the JIT that would name the open `place` of `item` has written. */
struct fg_error *fg_perf_jit_follow(const struct fg_perf_jit_places *jits,
				    const struct fg_perf_item *item,
				    const struct fg_perf_place *place);

/* Does that, and names `*place` for the item, or replaces it with a named one. */
struct fg_error *fg_perf_jit_name(struct fg_perf_jit_places *jits, struct fg_perf_places *places,
				  struct fg_emitter *emitter, const struct fg_perf_item *item,
				  struct fg_perf_place **place);

#endif
