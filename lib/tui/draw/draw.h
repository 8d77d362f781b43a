/* From a state to a canvas. */
#ifndef FG_TUI_DRAW_DRAW_H
#define FG_TUI_DRAW_DRAW_H

#include "tui/draw/canvas.h"
#include "tui/state/layout.h"

/* Ready for use when zeroed. */
struct fg_painter {
	struct fg_canvas canvas;
	bool show_selection;
	struct fg_flame flame;
	struct fg_buf text, fitted, scratch;
};

/* The whole screen. It changes nothing of the state but its caches. */
struct fg_error *fg_draw(struct fg_painter *painter, struct fg_state *state);
void fg_painter_release(struct fg_painter *painter);

/* The bodies of the tabs. The first is false when memory runs out. */
bool fg_draw_flame(struct fg_painter *painter, const struct fg_state *state, int top, int height);
void fg_draw_list(struct fg_painter *painter, struct fg_state *state,
		  const struct fg_regions *regions);

void fg_draw_source(struct fg_painter *painter, const struct fg_state *state,
		    const struct fg_regions *regions);

/* The painter's text: from `x` on, cut at the screen's edge; or as a number that ends at `right`.
 */
void fg_draw_text(struct fg_painter *painter, int x, int y, struct fg_style style);
void fg_draw_number(struct fg_painter *painter, int left, int right, int y, struct fg_style style);

/* One box of the flame graph, on line `y`. */
void fg_draw_box(struct fg_painter *painter, const struct fg_state *state,
		 const struct fg_flame_box *box, int y);

static inline struct fg_style fg_plain(unsigned flags)
{
	return (struct fg_style){ .flags = flags };
}

/* Text on a colour where the terminal has any, and else with `flags` alone. */
static inline struct fg_style fg_on_color(const struct fg_painter *painter, fg_color paper,
					  unsigned flags)
{
	return painter->canvas.colors ? (struct fg_style){ FG_COLORED, fg_color_ink(paper), paper }
				      : fg_plain(flags);
}

static inline struct fg_style fg_found_style(const struct fg_painter *painter)
{
	return fg_on_color(painter, 0xe08cff, FG_BOLD | FG_UNDERLINE);
}

/* The painter's text, emptied. */
static inline struct fg_buf *fg_new_text(struct fg_painter *painter)
{
	painter->text.len = 0;
	return &painter->text;
}

/* The painter's text as a name in at most `room` cells. */
struct fg_str fg_fitted_name(struct fg_painter *painter, int room);

#endif
