/* From a sample's location ids to its sites, with drop_frames and keep_frames applied. */
#ifndef FG_FORMAT_PPROF_STACKS_H
#define FG_FORMAT_PPROF_STACKS_H

#include "base/pattern.h"
#include "format/format.h"
#include "format/pprof/document.h"

/* Set the first two, zero the rest, and call fg_pprof_stacks_start. */
struct fg_pprof_stacks {
	const struct fg_pprof *pprof;
	struct fg_emitter *emitter;

	struct fg_pattern *drop, *keep;
	struct fg_pprof_place *places; /* by a location's index */
	FG_ARRAY(struct fg_symbol) symbols;
	struct fg_arena demangled;
	struct fg_buf scratch;
	struct fg_ids stack;
};

struct fg_error *fg_pprof_stacks_start(struct fg_pprof_stacks *stacks);
void fg_pprof_stacks_release(struct fg_pprof_stacks *stacks);

/* Adds the locations whose ids are these varints to the stack under way. */
struct fg_error *fg_pprof_stacks_add(struct fg_pprof_stacks *stacks, struct fg_str ids);

/* Lends that stack to `sample`, and begins the next. */
void fg_pprof_stacks_finish(struct fg_pprof_stacks *stacks, struct fg_sample *sample);

/* The file of the mapping at `index`. */
struct fg_error *fg_pprof_mapping_file(const struct fg_pprof *pprof, uint32_t index,
				       struct fg_str *file);

#endif
