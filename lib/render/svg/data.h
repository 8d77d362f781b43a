/* What the script of an SVG needs besides the picture. web/svg/graph.js describes it. */
#ifndef FG_RENDER_SVG_DATA_H
#define FG_RENDER_SVG_DATA_H

#include "render/svg/page.h"

struct fg_error *fg_svg_put_data(struct fg_svg_page *page);

#endif
