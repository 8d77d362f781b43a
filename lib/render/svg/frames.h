/* The frames of an SVG, each a <g> of <title>, <rect> and <text>, as scripts written for
 * flamegraph.pl expect. */
#ifndef FG_RENDER_SVG_FRAMES_H
#define FG_RENDER_SVG_FRAMES_H

#include "render/svg/page.h"

struct fg_error *fg_svg_put_frames(struct fg_svg_page *page);

#endif
