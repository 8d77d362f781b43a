/* The names that a pattern nearly matched: those that hold it but for its case or a few slips. */
#ifndef FG_TRANSFORM_NEAR_H
#define FG_TRANSFORM_NEAR_H

#include "base/memory.h"

struct fg_near {
	uint64_t places[256]; /* by byte: a bit for each place where the pattern has it */
	unsigned len;
	size_t count;
	struct fg_near_name {
		struct fg_str text;
		unsigned slips;
	} best[3];
};

void fg_near_start(struct fg_near *near, struct fg_str pattern);

/* Borrows `name`. */
void fg_near_offer(struct fg_near *near, struct fg_str name);

/* Appends "; did you mean 'a' or 'b'?", or nothing if no name was near. */
void fg_near_suggest(const struct fg_near *near, struct fg_buf *message);

#endif
