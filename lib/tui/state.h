/* The viewer as a state machine. It knows nothing of terminals or threads: events and scenes go in,
 * and out come a query to answer and a state to draw. */
#ifndef FG_TUI_STATE_H
#define FG_TUI_STATE_H

#include "tui/scene.h"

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
};

/* What the command line asks to see first. */
struct fg_opening {
	enum fg_tab tab;
	enum fg_order ranking;
	const char *metric, *search;
	const char *zoom; /* frames from the root, joined by ';' */
};

/* Which of Report's rows are open. They are known by their paths, which outlast a scene. */
struct fg_folds {
	bool all_open;
	struct fg_intern paths; /* each a parent's path and a frame, or a series' labels */
	FG_ARRAY(bool) toggled; /* by path */
	/* By wing and row: the path plus one, FG_NONE if it has no entry, or 0 until looked up. */
	FG_ARRAY(uint32_t *) path_of_row;
	struct fg_ids scratch;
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

	unsigned quiet_seconds; /* since a window last moved */

	enum fg_tab tab;
	enum fg_mode mode;
	struct fg_place selected, zoom;
	int first_level; /* Flame: the level on the first line */
	int cursor_line; /* Report and Top: the line of the selection */
	uint32_t rank;	 /* Top: the selection */
	struct fg_folds folds;
	int help_scroll;
	int range_cursor, range_anchor; /* columns of the strip; the second is -1 until it is set */
	struct fg_event last_press;

	struct fg_buf typed;   /* the pattern */
	struct fg_buf message; /* stands in the footer until the next key */
	bool quit, print_pipeline;
	bool out_of_memory;
};

void fg_state_init(struct fg_state *state, const struct fg_opening *opening);
void fg_state_release(struct fg_state *state);

void fg_state_handle(struct fg_state *state, struct fg_event event);
void fg_state_resize(struct fg_state *state, int width, int height);

/* Moves on to a scene of the current query, keeping the selection. The old one can go afterwards.
 */
void fg_state_show(struct fg_state *state, const struct fg_scene *scene);

/* The current query has no answer, so the one that is shown is back. False if it is that one. */
bool fg_state_refuse(struct fg_state *state, const char *why);

static inline bool fg_state_has_stacks(const struct fg_state *state)
{
	return state->scene && state->scene->wings.count;
}

static inline bool fg_state_is_waiting(const struct fg_state *state)
{
	return state->scene && state->scene->version != state->version;
}

static inline const struct fg_wing *fg_state_wing(const struct fg_state *state, uint32_t wing)
{
	return &state->scene->wings.items[wing];
}

/* The wing of the current metric. */
static inline const struct fg_wing *fg_state_main_wing(const struct fg_state *state)
{
	return fg_state_wing(state, fg_scene_main_wing(state->scene, state->selected.wing));
}

static inline const struct fg_tree *fg_state_tree(const struct fg_state *state,
						  struct fg_place place)
{
	return &fg_state_wing(state, place.wing)->tree;
}

#endif
