/* The colours of an SVG's frames, and the legend that explains them. */
#ifndef FG_RENDER_SVG_PAINT_H
#define FG_RENDER_SVG_PAINT_H

#include "render/svg/bands.h"
#include "render/svg/options.h"
#include "render/svg/totals.h"

struct fg_svg_paint {
	fg_color fill;
	bool banded; /* it has `bands`, and `fill` is for viewers that draw no gradient */
	struct fg_bands bands;
	bool known, white_ink;
	bool marked; /* the function is new, or has vanished */
};

struct fg_svg_painter {
	const struct fg_svg_opts *opts;
	const struct fg_layout *layout;
	const struct fg_totals *totals;
	enum fg_color_by by;	  /* of a differential, always one of the changes */
	const char *legend_title; /* may be NULL */
	struct fg_legend_item legend[FG_NAMED_MODULES + 3];

	uint32_t modules[FG_NAMED_MODULES]; /* their names' ids, in the legend's order */
	size_t module_count;
	struct fg_state_weights *states[2]; /* by side and row, if it is coloured by state */
	double most_change[2];		    /* self, and total */
	struct fg_svg_paint (
		*paints)[2]; /* by frame, with the roots last; the second is for a waker */
};

/* Warns of a colouring that cannot show anything. Release the painter after an error too. */
struct fg_error *fg_svg_painter_init(struct fg_svg_painter *painter, const struct fg_svg_opts *opts,
				     const struct fg_layout *layout,
				     const struct fg_totals *totals);
void fg_svg_painter_release(struct fg_svg_painter *painter);

/* `waker` says that the box comes after a "--". */
struct fg_error *fg_svg_paint_box(struct fg_svg_painter *painter, const struct fg_part *part,
				  const struct fg_box *box, bool waker, struct fg_svg_paint *paint);

/* Defines each mix of bands that a frame refers to. */
struct fg_error *fg_svg_put_gradients(const struct fg_svg_painter *painter, struct fg_buf *buf);

/* A box of a differential, coloured by its total change or by its own. */
struct fg_svg_paint fg_svg_paint_change(const struct fg_svg_painter *painter,
					const struct fg_part *part, const struct fg_box *box,
					bool total);

static inline bool fg_is_pivot(const struct fg_layout *layout, const struct fg_box *box)
{
	return layout->view->shown.count == 2 && box->row && box->level == 0;
}

#endif
