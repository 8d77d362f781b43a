/* A chunk's stack traces as sites, and the names of its classes. */
#ifndef FG_FORMAT_JFR_STACKS_H
#define FG_FORMAT_JFR_STACKS_H

#include "format/emitter.h"
#include "format/jfr/pools.h"

struct fg_jfr_stack {
	size_t first, count; /* in `frames` */
	bool truncated, has_sites;
};

/* Set `wants` and `pools`, and zero the rest. */
struct fg_jfr_stacks {
	const struct fg_format_wants *wants;
	const struct fg_jfr_pools *pools;
	uint64_t most_java_frames; /* async-profiler flags no stack that it cuts there; or 0 */

	struct fg_intern keys;
	FG_ARRAY(struct fg_jfr_stack) stacks; /* by place in `keys` */
	struct fg_ids frames;		      /* places in `symbols`, until their stack has sites */

	struct fg_intern frame_keys;
	struct fg_jfr_recent *recent;	    /* in front of that, which is slower */
	FG_ARRAY(struct fg_symbol) symbols; /* by place in `frame_keys` */
	struct fg_ids sites;		    /* of the first of them */
	struct fg_arena names;
	struct fg_buf text, part;
};

/* Reads a constant of `type`, unless it has been. That is the slow part, and needs no emitter. */
struct fg_error *fg_jfr_stacks_decode(struct fg_jfr_stacks *stacks, const struct fg_jfr_type *type,
				      uint64_t key, uint32_t *stack);

/* Gives `sample` the sites of that stack, which last until the next is read. */
struct fg_error *fg_jfr_stacks_give(struct fg_jfr_stacks *stacks, uint32_t stack,
				    struct fg_emitter *emitter, struct fg_sample *sample);
void fg_jfr_stacks_release(struct fg_jfr_stacks *stacks);

/* Appends a class's name as Java's source has it: "[Ljava/lang/String;" is "java.lang.String[]". */
void fg_jfr_add_class_name(struct fg_buf *text, struct fg_str name);

#endif
