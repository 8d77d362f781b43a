/* Names for the code that a process made as it ran: its perf-PID.map, or its jitdump. */
#ifndef FG_SYMBOL_JIT_JIT_H
#define FG_SYMBOL_JIT_JIT_H

#include "io/source.h"
#include "symbol/jit/map-tree.h"
#include "symbol/spec.h"
#include "symbol/tables/ranges.h"

struct fg_jit_code {
	struct fg_str name;
	uint64_t start;
	uint64_t time; /* 0 in a map */
	uint32_t epoch;
};

/* Ready for use when zeroed. Once read, it may be searched from any thread. */
struct fg_jit {
	FG_ARRAY(struct fg_jit_code) codes; /* in the order of the file */
	struct fg_ranges ranges;	    /* their values index `codes` */
	FG_ARRAY(uint64_t) epochs;	    /* when each but the first began */
	struct fg_map_tree tree;	    /* of a map; empty for a jitdump */
	struct fg_arena names;
};

/* Reads either format. A running process may be in the middle of writing, so a cut end is fine. */
struct fg_error *fg_jit_read(struct fg_jit *jit, struct fg_source *source);

/* Look for the process's files. Only one that the user named gives an error. */
struct fg_error *fg_jit_load_map(struct fg_jit *jit, const struct fg_symbol_opts *opts,
				 const struct fg_binary_spec *spec, struct fg_trouble *trouble);
struct fg_error *fg_jit_load_dump(struct fg_jit *jit, const struct fg_symbol_opts *opts,
				  const struct fg_binary_spec *spec, struct fg_trouble *trouble);

uint32_t fg_jit_epoch(const struct fg_jit *jit, uint64_t time);

/* The code at `address` in that epoch, or NULL. Sets `*guessed` if a map gives it several names. */
const struct fg_jit_code *fg_jit_find(const struct fg_jit *jit, uint64_t address, uint32_t epoch,
				      bool *guessed);

void fg_jit_release(struct fg_jit *jit);

#endif
