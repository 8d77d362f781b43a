/* What the readers of drawn flame graphs share. */
#ifndef FG_FORMAT_DRAWN_DRAWN_H
#define FG_FORMAT_DRAWN_DRAWN_H

#include "format/shared/total-tree.h"

/* Emits the boxes, whose counts are in `unit`, and says what a picture cannot tell. */
struct fg_error *fg_drawn_emit(const struct fg_total_tree *boxes, struct fg_str unit,
			       bool is_differential, const char *file, struct fg_emitter *emitter);

#endif
