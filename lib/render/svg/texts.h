/* The texts around the frames of an SVG. */
#ifndef FG_RENDER_SVG_TEXTS_H
#define FG_RENDER_SVG_TEXTS_H

#include "render/svg/page.h"

/* These write the texts above and below the frames, and return the y at which they end. */
double fg_svg_put_headings(struct fg_svg_page *page, struct fg_buf *buf);
double fg_svg_put_footer(struct fg_svg_page *page, struct fg_buf *buf);

/* Beside the pivot of a butterfly. */
void fg_svg_put_side_names(const struct fg_svg_page *page, struct fg_buf *buf);

#endif
