/* Self and total weight by function. A function is a frame's module, function and file: frames
 * that differ only in their line or mark are one. */
#ifndef FG_TRANSFORM_FUNCTIONS_H
#define FG_TRANSFORM_FUNCTIONS_H

#include "stack/frame.h"
#include "stack/stack.h"
#include "transform/filter/rename.h"

/* Numbers the functions of frames. Set what comes before the gap, and zero the rest. */
struct fg_functions {
	const struct fg_intern *frames; /* may grow */
	bool by_line;			/* each line of a function counts as one of its own */
	struct fg_rename *rename;	/* rewrites each name; may be NULL */
	/* If set, it appends a frame's name, and so says what counts as one: a module, say. */
	void (*key)(struct fg_buf *name, const struct fg_frame *frame);

	struct fg_intern names; /* by function: "module`function (file)", or "(file:line)" */
	struct fg_ids of_frame; /* the function plus one, or 0 */
	/* By function: its entry in the tally that met it last, which spares most hash lookups. */
	struct fg_ids last_entry;
	struct fg_buf name, scratch;
};

/* The slow half of fg_function_of. */
uint32_t fg_functions_learn(struct fg_functions *functions, uint32_t frame);

/* FG_NONE for a frame that was never asked about. */
static inline uint32_t fg_function_known(const struct fg_functions *functions, uint32_t frame)
{
	return frame < functions->of_frame.count ? functions->of_frame.items[frame] - 1 : FG_NONE;
}

/* FG_NONE when memory runs out, which cannot happen for a frame that was asked about before. */
static inline uint32_t fg_function_of(struct fg_functions *functions, uint32_t frame)
{
	uint32_t known = fg_function_known(functions, frame);
	return known != FG_NONE ? known : fg_functions_learn(functions, frame);
}

void fg_functions_release(struct fg_functions *functions);

struct fg_tally_entry {
	struct fg_cost cost;
	uint32_t function;
	uint32_t on_path; /* how many frames of the last stack are its own */
};

/* The costs in one series (see series.h). A stack counts once in the total of each of its
 * functions, however often they recur. Tallies may share their functions, and each holds only those
 * that it meets. Set `functions`, and zero the rest. */
struct fg_tally {
	struct fg_functions *functions;

	fg_weight total, total_before; /* of all stacks */
	FG_ARRAY(struct fg_tally_entry) entries;
	struct fg_intern index;		  /* of `entries`, by function */
	struct fg_ids path, path_entries; /* the frames of the last stack, and their entries */
};

/* Self weight goes to the last frame, or to the first if the stack's side is callers. */
struct fg_error *fg_tally_add(struct fg_tally *tally, const struct fg_stack *stack);

/* Call it between adding stacks and reading costs. More stacks may follow. */
void fg_tally_settle(struct fg_tally *tally);

/* Zeros for a function that the tally has not met. */
struct fg_cost fg_tally_cost(const struct fg_tally *tally, uint32_t function);

/* Leaves the tally empty and usable. */
void fg_tally_release(struct fg_tally *tally);

#endif
