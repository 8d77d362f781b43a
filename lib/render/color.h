/* sRGB colours as 0xRRGGBB. */
#ifndef FG_RENDER_COLOR_H
#define FG_RENDER_COLOR_H

#include "base/memory.h"

typedef uint32_t fg_color;

#define FG_BLACK 0x000000
#define FG_WHITE 0xffffff

/* `share` of the way from one to the other, from 0 to 1. */
fg_color fg_color_mix(fg_color from, fg_color to, double share);

/* Black or white, whichever reads better on `background`: WCAG's ratio is then over 4.5. */
fg_color fg_color_ink(fg_color background);

/* "#rrggbb" or "rgb(R,G,B)". */
bool fg_color_parse(struct fg_str text, fg_color *color);

/* As "#rrggbb". */
void fg_color_format(struct fg_buf *buf, fg_color color);

#endif
