/* The steps that keep or drop frames and stacks. They see frame ids one at a time from the root,
 * so a tree need not be taken apart into stacks, and know nothing of labels, weights or text. */
#ifndef FG_TRANSFORM_FILTER_STEPS_H
#define FG_TRANSFORM_FILTER_STEPS_H

#include "base/log.h"
#include "stack/stack.h"
#include "transform/matcher.h"

/* What fg_steps_apply makes of a stack in which FG_KEEP_FRAME keeps no frame. */
#define FG_OTHER "[other]"

/* The frames of one stack, which the steps change in place. */
struct fg_path {
	uint32_t *frames;
	uint32_t depth; /* 0 once the stack is dropped */
};

/* In the order in which they run. */
enum fg_step {
	FG_HIDE_FRAME, /* drop the frames that match any pattern */
	FG_KEEP_FRAME, /* and those that match none */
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

struct fg_step_matcher {
	struct fg_matcher matcher;
	uint32_t matched_at; /* the depth of its first match in the current stack, from 1; or 0 */
};

/* Set what comes before the gap, and zero the rest. */
struct fg_steps {
	struct fg_matching *matching;
	enum fg_recursion recursion;
	uint32_t max_depth;	 /* 0 is none */
	uint32_t other;		 /* the id of FG_OTHER, if there is an FG_KEEP_FRAME */
	struct fg_consumer next; /* only for fg_steps_consumer */

	FG_ARRAY(struct fg_step_matcher) matchers[FG_STEP_COUNT];
	bool has_patterns;
	uint32_t depth;	       /* of the current stack, counting the frames that were dropped */
	uint32_t visible_at;   /* the depth of its first frame that is not hidden, or 0 */
	uint32_t kept_at;      /* likewise, of the first that FG_KEEP_FRAME keeps too */
	enum fg_step furthest; /* the last step that any stack came to */
	struct fg_ids places;  /* by frame id, for cutting loops */
	struct fg_ids frames;
};

struct fg_error *fg_steps_add(struct fg_steps *steps, enum fg_step step, struct fg_str pattern);
void fg_steps_release(struct fg_steps *steps);

/* Whether any step may change a stack, rather than keep or drop it whole. */
bool fg_steps_rewrite(const struct fg_steps *steps);

/* Goes back to the first `depth` frames of the current stack. */
void fg_steps_rewind(struct fg_steps *steps, uint32_t depth);

/* Adds a frame to the current stack, and says whether it stays. No later frame changes that. */
bool fg_steps_next(struct fg_steps *steps, uint32_t frame);

/* Whether the current stack, which has a frame, is kept. `last` is the last frame that stayed, or
 * FG_NONE. Ask fg_matching_error before trusting these answers. */
bool fg_steps_keep(struct fg_steps *steps, uint32_t last);

/* Runs the steps on a whole stack, then folds recursion and cuts the depth. */
struct fg_error *fg_steps_apply(struct fg_steps *steps, struct fg_path *path);

/* Passes on what the steps leave of each stack. */
struct fg_consumer fg_steps_consumer(struct fg_steps *steps);

/* When some stack was kept, warns if all are only FG_OTHER. */
void fg_steps_report(const struct fg_steps *steps, const struct fg_log *log);

/* When every stack was dropped, appends why. */
void fg_steps_explain(const struct fg_steps *steps, struct fg_buf *message);

#endif
