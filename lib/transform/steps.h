/* The steps that keep or drop frames and stacks. They are functions of one array of frame ids, and
 * know nothing of labels, weights or text. */
#ifndef FG_TRANSFORM_STEPS_H
#define FG_TRANSFORM_STEPS_H

#include "transform/matcher.h"

/* The frames of one stack. A step changes them in place, and may move the start up the arrays. */
struct fg_path {
	uint32_t *frames;
	uint32_t *origins; /* NULL, or a number of the caller's that stays with each frame */
	uint32_t depth;	   /* 0 once the stack is dropped */
};

/* In the order in which they run. */
enum fg_step {
	FG_HIDE_FRAME, /* drop the frames that match any pattern */
	FG_SHOW_FROM,  /* start at the frame by which every pattern has matched */
	FG_PRUNE,      /* end at the first frame that matches any */
	FG_SHOW_STACK, /* keep the stack if every pattern matches a frame */
	FG_HIDE_STACK, /* drop it if any does */
	FG_LEAF,       /* keep it if every pattern matches the last frame */
	FG_STEP_COUNT,
};

enum fg_recursion {
	FG_RECURSION_KEEP,
	FG_RECURSION_DIRECT, /* merge equal neighbours */
	FG_RECURSION_ALL,    /* cut each loop out, from the root on */
};

/* Set the first three, and zero the rest. */
struct fg_steps {
	struct fg_matching *matching;
	enum fg_recursion recursion;
	uint32_t max_depth; /* 0 is none */

	FG_ARRAY(struct fg_matcher) matchers[FG_STEP_COUNT];
	enum fg_step furthest; /* the last step that any stack came to */
	struct fg_ids places;  /* by frame id, for cutting loops */
};

struct fg_error *fg_steps_add(struct fg_steps *steps, enum fg_step step, struct fg_str pattern);
void fg_steps_release(struct fg_steps *steps);

/* Whether any step may change a stack, rather than keep or drop it whole. */
bool fg_steps_rewrite(const struct fg_steps *steps);

/* Runs the steps in order, then folds recursion and cuts the depth. */
struct fg_error *fg_steps_apply(struct fg_steps *steps, struct fg_path *path);

/* When every stack was dropped, appends why. */
void fg_steps_explain(const struct fg_steps *steps, struct fg_buf *message);

#endif
