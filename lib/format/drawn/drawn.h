/* What the readers of drawn flame graphs share. */
#ifndef FG_FORMAT_DRAWN_DRAWN_H
#define FG_FORMAT_DRAWN_DRAWN_H

#include "format/shared/total-tree.h"

/* Ready for use when zeroed. */
struct fg_drawing {
	struct fg_total_tree tree;
	struct fg_buf metric, unit; /* without a metric, the unit is its name too */
	bool is_differential, is_reversed;
	bool knows_total; /* so the root's own weight is no padding */
};

/* Emits its stacks, and says what a picture cannot tell. */
struct fg_error *fg_drawing_emit(const struct fg_drawing *drawing, const char *file,
				 struct fg_emitter *emitter);
void fg_drawing_release(struct fg_drawing *drawing);

#endif
