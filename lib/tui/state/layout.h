/* Where things are on the screen. Drawing and clicks both ask here, so they agree. */
#ifndef FG_TUI_STATE_LAYOUT_H
#define FG_TUI_STATE_LAYOUT_H

#include "tui/state/state.h"

/* The first line of each part below the tabs; one that is left out has no lines. A source pane
 * that starts before the body's end hides the tab. */
struct fg_regions {
	int filters, strip, headings, body, body_end, source, status, footer;
};

struct fg_regions fg_regions_of(const struct fg_state *state);

static inline int fg_body_height(const struct fg_regions *regions)
{
	return regions->body_end - regions->body;
}

static inline bool fg_tab_is_hidden(const struct fg_regions *regions)
{
	return regions->source < regions->body_end;
}

/* The line of the source pane's first row, below its headings and its notice. */
int fg_source_rows_top(const struct fg_state *state, const struct fg_regions *regions);

enum {
	FG_SHARE_WIDTH = 9,
	FG_WEIGHT_WIDTH = 17,
};

/* Tabs stand side by side from the left. */
const char *fg_tab_title(const struct fg_state *state, enum fg_tab tab);
int fg_tab_left(const struct fg_state *state, enum fg_tab tab);

/* A list's columns of numbers, before the names. A narrow screen has fewer. */
enum fg_list_column {
	FG_LIST_TOTAL,
	FG_LIST_SELF,
	FG_LIST_TOTAL_CHANGE,
	FG_LIST_SELF_CHANGE,
	FG_LIST_WEIGHT,
	FG_LIST_NAME,
};

/* A column that is left out starts where the next does. */
int fg_column_left(const struct fg_state *state, enum fg_list_column column);

/* The item on the first line of a list's body. */
struct fg_node fg_list_first_shown(struct fg_state *state);

struct fg_flame_box {
	struct fg_node node;
	int left, right; /* in cells */
	int level;	 /* the root's is 0, and a butterfly's callers' are negative */
	bool context;	 /* a caller of what is zoomed to, and not to scale */
	bool too_narrow; /* `node` and all its later siblings, each too narrow for a cell */
};

struct fg_flame {
	FG_ARRAY(struct fg_flame_box) boxes; /* a later one covers an earlier */
	int lowest, highest;		     /* the levels that have boxes, as far as was looked */
};

/* The boxes on `height` lines from the state's first level on. False when memory runs out. */
bool fg_flame_layout(const struct fg_state *state, int height, struct fg_flame *flame);

int fg_level_of(const struct fg_state *state, struct fg_node node);

#endif
