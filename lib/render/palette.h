/* The colour of a frame. All are light enough for black text, on a light page or a dark one. */
#ifndef FG_RENDER_PALETTE_H
#define FG_RENDER_PALETTE_H

#include "render/color.h"
#include "stack/state.h"

#define FG_PALETTE_NAMES                                                                           \
	"hot|mem|io|wakeup|chain|java|js|perl|red|green|blue|aqua|yellow|purple|orange"
enum fg_palette {
	FG_PALETTE_HOT,
	FG_PALETTE_MEM,
	FG_PALETTE_IO,
	FG_PALETTE_WAKEUP,
	FG_PALETTE_CHAIN,
	FG_PALETTE_JAVA,
	FG_PALETTE_JS,
	FG_PALETTE_PERL,
	FG_PALETTE_RED,
	FG_PALETTE_GREEN,
	FG_PALETTE_BLUE,
	FG_PALETTE_AQUA,
	FG_PALETTE_YELLOW,
	FG_PALETTE_PURPLE,
	FG_PALETTE_ORANGE,
};

#define FG_COLOR_BY_NAMES "name|module|kind|self-change|total-change|state"
enum fg_color_by {
	FG_COLOR_BY_NAME,
	FG_COLOR_BY_MODULE,
	FG_COLOR_BY_KIND,
	FG_COLOR_BY_SELF_CHANGE, /* these two are for a differential, and not for fg_frame_color */
	FG_COLOR_BY_TOTAL_CHANGE,
	FG_COLOR_BY_STATE, /* nor is this */
};

struct fg_coloring {
	enum fg_palette palette;
	enum fg_color_by by;
	bool chosen;	/* by the user; if not, wall time is coloured by state and not by name */
	bool by_prefix; /* names that begin alike get like shades */
	uint64_t seed;	/* another seed gives other shades */
};

#define FG_NEUTRAL 0xdedbd7
/* A function that only the profile after has, and one that only the profile before has. */
#define FG_NEW_COLOR 0xf4708a
#define FG_VANISHED_COLOR 0x5cc8d0

/* These two also get a dashed outline, for readers who cannot tell them from the others. */
static inline bool fg_color_is_marked(fg_color color)
{
	return color == FG_NEW_COLOR || color == FG_VANISHED_COLOR;
}

/* `waker` says that the frame comes after a "--" in its stack. */
fg_color fg_frame_color(const struct fg_coloring *coloring, struct fg_str text, bool waker);

/* Whether a frame is "-" or "--", which part a stack and are grey in every palette. */
bool fg_frame_is_separator(struct fg_str frame);

/* From -1, blue, through FG_NEUTRAL to 1, orange: a pair that colour-blind readers tell apart. */
fg_color fg_change_color(double change);

struct fg_legend_item {
	const char *name; /* NULL ends a legend */
	fg_color color;
};

/* What the colours of FG_COLOR_BY_KIND stand for. */
extern const struct fg_legend_item fg_kind_legend[];

/* The same for FG_COLOR_BY_STATE, from the busiest state to none, and the state of each item. They
 * differ in lightness or between blue and yellow, which colour-blind readers tell apart. */
extern const struct fg_legend_item fg_state_legend[FG_STATE_COUNT];
extern const enum fg_thread_state fg_state_legend_order[FG_STATE_COUNT];

/* Far enough apart to be told in a legend. A module's name picks the index of its own; a picture
 * gives it the next free one if a heavier module has that. */
#define FG_NAMED_MODULES 11
extern const fg_color fg_module_colors[FG_NAMED_MODULES];
size_t fg_module_pick(struct fg_str module, uint64_t seed);

#endif
