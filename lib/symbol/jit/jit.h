/* Names for the code that a process made as it ran: its perf-PID.map, or its jitdump. */
#ifndef FG_SYMBOL_JIT_JIT_H
#define FG_SYMBOL_JIT_JIT_H

#include "symbol/jit/map-tree.h"
#include "symbol/tables/ranges.h"

/* As a sample's time: it is not of CLOCK_MONOTONIC. */
#define FG_JIT_NO_TIME UINT64_MAX

struct fg_jit_code {
	struct fg_str name;
	uint64_t start, size;
	uint64_t time;		/* from when it was there; 0 if that is not known */
	struct fg_str eh_frame; /* its unwinding rules, which are taken to lie just after it */
	struct fg_str bytes;	/* its code, as far as that has been read and kept */
};

/* Ready for use when zeroed. Its texts never move. */
struct fg_jit {
	FG_ARRAY(struct fg_jit_code) codes; /* in the order of the file */
	/* Their values index `codes`. The few that came last are sorted apart from the many. */
	struct fg_ranges ranges, recent;
	struct fg_map_tree tree; /* of a map; empty for a jitdump */
	struct fg_arena names;
	struct fg_intern eh_frames;
	bool growing;	  /* the file is followed, so its newest code is that of the present */
	bool keeps_code;  /* set by its owner; it outlasts a release */
	unsigned machine; /* of a jitdump, by ELF's number */
};

/* What is at an address. */
struct fg_jit_match {
	const struct fg_jit_code *code; /* or NULL; it lasts until the next addition */
	uint64_t from, to;		/* the times, both included, for which it is the answer */
	bool guessed;			/* the address had other names, and no time tells which */
};

/* Add, index, then search. A map's codes come with `of_map`. Both are false when memory runs out.
 */
bool fg_jit_add(struct fg_jit *jit, struct fg_jit_code code, bool of_map);
bool fg_jit_index(struct fg_jit *jit);

struct fg_jit_match fg_jit_find(const struct fg_jit *jit, uint64_t address, uint64_t time);

void fg_jit_release(struct fg_jit *jit);

#endif
