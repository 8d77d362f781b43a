/* The serial last stage: it names the places of walked samples, and gives them to the emitter. */
#ifndef FG_FORMAT_PERF_DATA_EMIT_H
#define FG_FORMAT_PERF_DATA_EMIT_H

#include "format/perf-data/batch.h"
#include "format/perf-data/held.h"
#include "format/perf-data/jit-places.h"
#include "format/perf-data/switches.h"

/* Set the first four, and zero the rest. */
struct fg_perf_output {
	const char *name;
	struct fg_emitter *emitter;
	struct fg_perf_places *places;
	bool streamed; /* the recording is in pipe mode */

	const struct fg_perf_event *last_event; /* that has its metric */
	size_t event_count;
	struct fg_perf_switches switches;
	struct fg_perf_jit_places jits;
	struct fg_perf_held held;
	struct fg_ids sites;
	uint64_t stacks;
};

/* `frames` are those that the batch's items point into. Open ones are replaced. */
struct fg_error *fg_perf_emit(struct fg_perf_output *output, const struct fg_perf_batch *batch,
			      struct fg_perf_place **frames);

/* After the last batch: emits the samples that have waited for names. */
struct fg_error *fg_perf_emit_held(struct fg_perf_output *output);

void fg_perf_output_release(struct fg_perf_output *output);

#endif
