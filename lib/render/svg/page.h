/* What the files of the SVG writer share. */
#ifndef FG_RENDER_SVG_PAGE_H
#define FG_RENDER_SVG_PAGE_H

#include "render/label.h"
#include "render/svg/svg.h"
#include "render/svg/xml.h"
#include "render/units.h"

enum {
	FG_SVG_MARGIN = 10,
	FG_SVG_PADDING = 3, /* between a frame's edge and its label */
};

struct fg_svg_page {
	struct fg_svg_opts opts; /* with the defaults filled in */
	struct fg_xml xml;
	struct fg_view view;
	struct fg_layout layout;
	struct fg_unit unit;
	fg_measure *measure;
	struct fg_buf scratch;

	/* In pixels. */
	double frames_top, frames_bottom, height;
	double scale;	      /* a weight of 1 */
	double vanished_left; /* where the parts that vanished begin */
};

static inline unsigned fg_svg_inner_width(const struct fg_svg_page *page)
{
	return page->opts.width - 2 * FG_SVG_MARGIN;
}

/* These write the texts above and below the frames, and return the y at which they end. */
double fg_svg_put_headings(const struct fg_svg_page *page, struct fg_buf *buf);
double fg_svg_put_footer(struct fg_svg_page *page, struct fg_buf *buf);

/* A weight in the page's unit, times the factor, as plain text. */
void fg_svg_put_weight(const struct fg_svg_page *page, struct fg_buf *buf, fg_weight weight);

/* Writes the frames, and the figures that the script needs of them. */
struct fg_error *fg_svg_put_frames(struct fg_svg_page *page);

#endif
