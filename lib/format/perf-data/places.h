/* The distinct places in code that stacks pass through. Workers find them, and each is named once,
 * when the first stack that has it is emitted. */
#ifndef FG_FORMAT_PERF_DATA_PLACES_H
#define FG_FORMAT_PERF_DATA_PLACES_H

#include <pthread.h>
#include <stdatomic.h>

#include "format/format.h"
#include "format/perf-data/modules.h"
#include "symbol/binary/routine.h"

struct fg_perf_place_key {
	uint64_t offset;
	struct fg_perf_module *module; /* NULL if nothing is mapped there */
	bool returns, in_kernel;

	/* In a JIT, once it is settled what was there. */
	bool made, guessed;
	const char *name;
};

struct fg_perf_place {
	struct fg_perf_place_key key;
	atomic_bool prepared;

	/* Set by fg_perf_places_name. */
	uint32_t site;
	bool has_site, has_symbol, is_entry, switches_stacks, is_guess;

	/* Of a place that stays open: the JIT for whose samples the above hold, or NULL. */
	const struct fg_perf_module *settled_for;
};

/* Set the first two, and zero the rest. */
struct fg_perf_places {
	const struct fg_perf_modules *modules;
	pthread_mutex_t lock; /* guards the next three */
	struct fg_intern keys;
	FG_ARRAY(struct fg_perf_place *) by_key;
	struct fg_arena arena;

	struct fg_perf_named *named; /* by a hash of the function */
	struct fg_locations locations;
	struct fg_routine_place code; /* of those, if the options want it */
	FG_ARRAY(struct fg_symbol) symbols;
	struct fg_buf name;
};

/* From any thread. */
static inline const struct fg_simpleperf *fg_perf_simpleperf(const struct fg_perf_places *places)
{
	return &places->modules->recording->simpleperf;
}

/* From any thread. The place never moves. NULL when memory runs out. */
struct fg_perf_place *fg_perf_places_get(struct fg_perf_places *places,
					 const struct fg_perf_place_key *key);

/* Reads the DWARF that naming these will need. From any thread, while none names a place. A failure
 * is left for the naming to meet. */
void fg_perf_places_prepare(const struct fg_perf_places *places, struct fg_perf_place **frames,
			    size_t count);

/* From the emitter's thread. */
struct fg_error *fg_perf_places_name(struct fg_perf_places *places, struct fg_perf_place *place,
				     struct fg_emitter *emitter);

/* The same for a place in a JIT. `code` may be empty. */
struct fg_error *fg_perf_places_name_as(struct fg_perf_places *places, struct fg_perf_place *place,
					const struct fg_made_code *code,
					struct fg_emitter *emitter);

void fg_perf_places_release(struct fg_perf_places *places);

#endif
