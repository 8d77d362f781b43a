/* The data that fg-render puts in an SVG for its script (render/svg/data.c). Unlike the titles, it
 * has whole frames and exact weights. */
#ifndef FG_FORMAT_DRAWN_FIGURES_H
#define FG_FORMAT_DRAWN_FIGURES_H

#include "format/drawn/drawn.h"

/* `frames` has one on each line, and `json` is the figures. */
struct fg_error *fg_figures_read(struct fg_str frames, struct fg_str json,
				 struct fg_emitter *emitter, struct fg_drawing *drawing);

#endif
