/* A function's lines among their source text. The weights are those of two tallies of the same
 * stacks, one by function and one by line: so a callee, inlined or not, counts in the total of the
 * line that called it, and recursion counts once. */
#ifndef FG_RENDER_SOURCE_EXCERPT_H
#define FG_RENDER_SOURCE_EXCERPT_H

#include "render/source/listing.h"
#include "transform/functions.h"

/* A line of a function. */
struct fg_position {
	uint32_t function;
	uint32_t item;	    /* in the tallies by line */
	uint64_t line;	    /* 0 for code that the compiler gave no line */
	struct fg_str file; /* points into a frame */
};

/* By function, then line. Release it with free(items). */
struct fg_positions {
	struct fg_position *items;
	size_t count, capacity;
};

/* Replaces `positions` with the lines that both `functions` and `lines`, which is `by_line`, have
 * met, and that `wanted` is true of. */
struct fg_error *fg_positions_gather(struct fg_positions *positions,
				     const struct fg_functions *functions,
				     const struct fg_functions *lines,
				     bool (*wanted)(void *context, const struct fg_position *),
				     void *context);

/* Gives the first position of a function, and how many it has. */
const struct fg_position *fg_positions_of(const struct fg_positions *positions, uint32_t function,
					  size_t *count);

struct fg_excerpt_row {
	const struct fg_position *position; /* NULL for a line that is shown only as context */
	uint64_t line;
	bool is_gap; /* it stands for lines that are left out */
};

/* Ready for use when zeroed. Release it with free(rows.items). */
struct fg_excerpt {
	struct fg_listing listing;
	FG_ARRAY(struct fg_excerpt_row) rows;
};

/* Replaces the excerpt with one of `count` positions of one function. Where its source is not
 * found, there is only a row for each position. */
struct fg_error *fg_excerpt_make(struct fg_excerpt *excerpt, struct fg_listings *listings,
				 const struct fg_position *positions, size_t count);

#endif
