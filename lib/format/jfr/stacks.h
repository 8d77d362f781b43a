/* A chunk's stack traces as sites, and the names of its classes. */
#ifndef FG_FORMAT_JFR_STACKS_H
#define FG_FORMAT_JFR_STACKS_H

#include "format/emitter.h"
#include "format/jfr/pools.h"

struct fg_jfr_stack {
	size_t first, count; /* in `sites` */
	bool truncated;
};

/* Set `emitter` and `pools`, and zero the rest. */
struct fg_jfr_stacks {
	struct fg_emitter *emitter;
	const struct fg_jfr_pools *pools;

	struct fg_intern keys;
	FG_ARRAY(struct fg_jfr_stack) stacks; /* by place in `keys` */
	struct fg_ids sites;
	struct fg_intern frames;
	struct fg_ids frame_sites; /* by place in `frames` */
	struct fg_buf function, module, file, part;
};

/* Gives `sample` the sites of a constant of `type`, which last until the next call. */
struct fg_error *fg_jfr_stacks_get(struct fg_jfr_stacks *stacks, const struct fg_jfr_type *type,
				   uint64_t key, struct fg_sample *sample);
void fg_jfr_stacks_release(struct fg_jfr_stacks *stacks);

/* Appends a class's name as Java's source has it: "[Ljava/lang/String;" is "java.lang.String[]". */
void fg_jfr_add_class_name(struct fg_buf *text, struct fg_str name);

#endif
