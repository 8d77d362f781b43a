/* What the files of the SVG writer share. */
#ifndef FG_RENDER_SVG_PAGE_H
#define FG_RENDER_SVG_PAGE_H

#include "render/label.h"
#include "render/svg/options.h"
#include "render/svg/paint.h"
#include "render/svg/xml.h"
#include "render/units.h"

enum {
	FG_SVG_MARGIN = 10,
	FG_SVG_PADDING = 3, /* between a frame's edge and its label */
};

struct fg_svg_page {
	struct fg_svg_opts opts; /* with the defaults filled in */
	bool fits_window;	 /* no width was given */
	struct fg_xml xml;
	struct fg_view view;
	struct fg_layout layout;
	struct fg_totals totals;
	struct fg_svg_painter painter;
	struct fg_unit unit;
	fg_measure *measure;
	struct fg_buf scratch;

	/* Of the profile that a butterfly was split from, or that the graph is; 0 if unknown. */
	fg_weight profile_total, profile_before;

	/* In pixels. */
	double frames_top, frames_bottom, height;
	double scale;	      /* a weight of 1 */
	double vanished_left; /* where the parts that vanished begin */
};

static inline unsigned fg_svg_inner_width(const struct fg_svg_page *page)
{
	return page->opts.width - 2 * FG_SVG_MARGIN;
}

/* Rows count down from the root or the pivot. The two beside a pivot hold the names of the sides.
 */
static inline int32_t fg_svg_row(const struct fg_svg_page *page, int32_t level)
{
	if (page->view.shown.count == 2)
		return level + FG_COMPARE(level, 0);
	return page->opts.icicle ? level : -level;
}

/* The y of a row. It is outside the picture for the levels that are cut off. */
static inline double fg_svg_row_top(const struct fg_svg_page *page, int32_t row)
{
	struct fg_levels shown = page->layout.shown;
	int32_t first = FG_MIN(fg_svg_row(page, shown.lowest), fg_svg_row(page, shown.highest));
	return page->frames_top + (double)(row - first) * page->opts.frame_height;
}

/* A weight times the factor. It cannot fail: the greatest weight was tried beforehand. */
static inline fg_weight fg_svg_scaled(const struct fg_svg_page *page, fg_weight weight)
{
	if (page->opts.factor.numerator)
		fg_error_free(fg_weight_scale(&weight, page->opts.factor));
	return weight;
}

/* What the root of a part is called. */
static inline const char *fg_svg_part_name(const struct fg_svg_page *page,
					   const struct fg_part *part)
{
	static const char *const names[][3] = {
		{ "all", "callees", "callers" },
		{ "vanished", "vanished callees", "vanished callers" },
		{ "new", "new callees", "new callers" },
	};
	return names[part->vanished ? 1 + page->opts.negate : 0]
		    [page->view.shown.count - 1 + part->side];
}

#endif
