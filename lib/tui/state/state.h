/* The viewer as a state machine. It knows nothing of terminals or threads: events and scenes go in,
 * and out come a query to answer and a state to draw. */
#ifndef FG_TUI_STATE_STATE_H
#define FG_TUI_STATE_STATE_H

#include "stack/labels.h"
#include "tui/scene/annotation.h"

#define FG_TAB_NAMES "flame|report|top"
enum fg_tab {
	FG_TAB_FLAME,
	FG_TAB_REPORT,
	FG_TAB_TOP,
	FG_TAB_COUNT,
};

/* Below these, a key is the byte that was typed. */
enum fg_key {
	FG_KEY_UP = 256,
	FG_KEY_DOWN,
	FG_KEY_LEFT,
	FG_KEY_RIGHT,
	FG_KEY_PAGE_UP,
	FG_KEY_PAGE_DOWN,
	FG_KEY_HOME,
	FG_KEY_END,
	FG_KEY_BACK_TAB,
	/* The mouse. */
	FG_KEY_PRESS,
	FG_KEY_DRAG,
	FG_KEY_RELEASE,
	FG_KEY_WHEEL_UP,
	FG_KEY_WHEEL_DOWN,
};

#define FG_KEY_ENTER '\r'
#define FG_KEY_ESCAPE '\033'
#define FG_KEY_ERASE '\177'

struct fg_event {
	int key;
	int x, y;
	int64_t time_ms;
};

enum fg_mode {
	FG_MODE_BROWSE,
	FG_MODE_SEARCH, /* a pattern is being typed */
	FG_MODE_RANGE,	/* a range of time is being chosen */
	FG_MODE_HELP,
	FG_MODE_WARNINGS,
};

/* What the command line asks to see first. */
struct fg_opening {
	enum fg_tab tab;
	enum fg_order ranking;
	bool merged;
	struct fg_source_search source_search;
	const char *metric, *search;
	const char *zoom;	/* frames from the root, joined by ';' */
	fg_weight total_before; /* stands for the whole of that metric before, unless it is 0 */
};

/* Which of Report's rows are open. They are known by their paths, which outlast a scene. */
struct fg_folds {
	bool all_open;
	struct fg_intern paths; /* each a parent's path and a frame, or a series' labels */
	FG_ARRAY(bool) toggled; /* by path */
	/* By side and row: the path plus one, FG_NONE if it has no entry, or 0 until looked up. */
	FG_ARRAY(uint32_t *) path_of_row;
	struct fg_ids scratch;
};

struct fg_hot_line {
	const struct fg_position *position;
	fg_weight heat;
};

struct fg_source_pane {
	bool open;
	bool whole; /* it covers the tab, and takes the keys that move */
	struct fg_listings listings;

	/* What it shows. */
	bool weighed; /* the annotation is of this scene, within `scope` */
	struct fg_node scope;
	struct fg_annotation annotation;
	uint32_t function, frame; /* the second is FG_NONE unless the selection is one line */
	struct fg_cost cost;
	const struct fg_position *positions; /* the function's `count` lines that have weight */
	size_t count;
	FG_ARRAY(struct fg_hot_line) hot; /* the same, hottest first */
	struct fg_listing listing;
	struct fg_str notice; /* why there is no source, or that it has changed */

	/* Where the user is in it. */
	uint32_t placed_for; /* the function that the rest is about */
	bool moved;	     /* until then, the mark follows the hottest line */
	uint64_t line;	     /* that is marked */
	size_t rank;	     /* of that line in `hot`, or `count` if it has lost its weight */
	int64_t first_row;
	int first_cell;
};

struct fg_state {
	int width, height;
	struct fg_opening opening; /* its zoom is cleared once it is met */
	bool metric_chosen;	   /* by a key, which overrules the opening */

	struct fg_query query;
	uint64_t version; /* of the query; no two queries share one, though one may be refused */
	uint64_t versions_used;
	FG_ARRAY(struct fg_query) undo;
	size_t undo_count_shown;
	bool reshaping;			  /* the scene that is awaited has another tree */
	FG_ARRAY(struct fg_event) queued; /* typed ahead of that scene, or of the first */
	struct fg_arena query_memory;
	const struct fg_scene *scene; /* borrowed; NULL before the first */

	unsigned quiet_seconds;		   /* since a window last moved */
	uint64_t bytes_read, bytes_in_all; /* of the file that is being read; the second may be 0 */
	FG_ARRAY(struct fg_str) warnings;  /* the reader's; their texts are borrowed */

	enum fg_tab tab;
	enum fg_mode mode;
	struct fg_node selected, zoom;
	int first_level; /* Flame: the level on the first line */
	int cursor_line; /* Report and Top: the line of the selection */
	uint32_t rank;	 /* Top: the selection */
	struct fg_folds folds;
	struct fg_source_pane source;
	int page_scroll;		/* the first entry shown of the keys or the warnings */
	int range_cursor, range_anchor; /* columns of the strip; the second is -1 until it is set */
	struct fg_event last_press;

	struct fg_buf typed;   /* the pattern */
	struct fg_buf message; /* stands in the footer until the next key */
	bool quit, print_pipeline;
	bool out_of_memory;
};

static inline bool fg_state_has_stacks(const struct fg_state *state)
{
	return state->scene && state->scene->sides.count;
}

static inline bool fg_state_is_waiting(const struct fg_state *state)
{
	return state->scene && state->scene->version != state->version;
}

static inline const struct fg_side *fg_state_side(const struct fg_state *state, uint32_t side)
{
	return &state->scene->sides.items[side];
}

/* The side of the current metric. */
static inline const struct fg_side *fg_state_main_side(const struct fg_state *state)
{
	return fg_state_side(state, fg_scene_main_side(state->scene, state->selected.side));
}

static inline const struct fg_tree *fg_state_tree(const struct fg_state *state, struct fg_node node)
{
	return &fg_state_side(state, node.side)->tree;
}

/* The base of a side's percentages of change, or NULL if it is not known. */
static inline const fg_weight *fg_state_whole_before(const struct fg_state *state,
						     const struct fg_side *side)
{
	const struct fg_opening *opening = &state->opening;
	bool given = opening->total_before &&
		     (!opening->metric || fg_metric_match(side->series->metric, opening->metric));
	return given ? &opening->total_before : side->whole_before;
}

#endif
