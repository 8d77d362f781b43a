/* A grid of styled cells. All text reaches the terminal through it, one character a cell, so no
 * byte of a name can act as an escape. */
#ifndef FG_TUI_DRAW_CANVAS_H
#define FG_TUI_DRAW_CANVAS_H

#include "render/color.h"

enum {
	FG_BOLD = 1 << 0,
	FG_DIM = 1 << 1,
	FG_REVERSE = 1 << 2,
	FG_UNDERLINE = 1 << 3,
	FG_COLORED = 1 << 4, /* without it, the terminal's own colours */
};

struct fg_style {
	unsigned flags;
	fg_color ink, paper;
};

struct fg_cell {
	uint32_t character; /* 0 in the second cell of a wide one */
	uint32_t accent;    /* a character of no width that goes with it, or 0 */
	struct fg_style style;
};

/* Ready for fg_canvas_clear when zeroed. */
struct fg_canvas {
	int width, height;
	FG_ARRAY(struct fg_cell) cells;
	int colors; /* how many the terminal has; 0 for none */
	bool light; /* its background is */
};

/* False when memory runs out. */
bool fg_canvas_clear(struct fg_canvas *canvas, int width, int height);

/* Blanks from `left` up to `right`. Both calls clip at the canvas's edges. */
void fg_canvas_fill(struct fg_canvas *canvas, int left, int right, int y, struct fg_style style);

/* Takes off `text` what fits before `right`, and returns where it ended. */
int fg_canvas_write(struct fg_canvas *canvas, int x, int right, int y, struct fg_str *text,
		    struct fg_style style);

static inline int fg_canvas_put(struct fg_canvas *canvas, int x, int y, struct fg_str text,
				struct fg_style style)
{
	return fg_canvas_write(canvas, x, canvas->width, y, &text, style);
}

static inline struct fg_cell *fg_canvas_line(const struct fg_canvas *canvas, int y)
{
	return canvas->cells.items + (size_t)y * canvas->width;
}

/* Appends a line as UTF-8, without its trailing blanks. */
void fg_canvas_text(const struct fg_canvas *canvas, int y, struct fg_buf *text);

#endif
