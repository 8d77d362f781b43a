/* What keys do, for events.c to choose from. All need a state that has stacks, unless they say. */
#ifndef FG_TUI_STATE_ACTIONS_H
#define FG_TUI_STATE_ACTIONS_H

#include "tui/state/state.h"

/* moves.c: the selection and the view. */

/* These two say whether the key was theirs. */
bool fg_flame_key(struct fg_state *state, int key);
bool fg_list_key(struct fg_state *state, int key);

/* A press on a line of the body, counted from its first. */
void fg_flame_click(struct fg_state *state, int x, int line, bool twice);
void fg_list_click(struct fg_state *state, int line, bool twice);

void fg_switch_tab(struct fg_state *state, enum fg_tab tab);
void fg_next_metric(struct fg_state *state);
void fg_next_match(struct fg_state *state, int step);

/* Zooms out, opens rows and scrolls as far as it takes to show the selection. */
void fg_keep_in_sight(struct fg_state *state);

/* The selected function, or FG_NONE at a root. */
uint32_t fg_selected_function(const struct fg_state *state);

/* Puts Top's selection on a function if it is listed, and else on the first. */
void fg_rank_function(struct fg_state *state, uint32_t function);

/* reshape.c: the query. */

void fg_filter_selection(struct fg_state *state, enum fg_step step);
void fg_pivot_on_selection(struct fg_state *state);

/* These need no stacks. */
void fg_toggle_inversion(struct fg_state *state);
void fg_toggle_merging(struct fg_state *state);
void fg_set_time(struct fg_state *state, struct fg_time_range range);
void fg_set_search(struct fg_state *state, struct fg_str pattern);
void fg_set_ranking(struct fg_state *state, enum fg_order ranking);
void fg_undo(struct fg_state *state);

static inline void fg_tell(struct fg_state *state, const char *message)
{
	state->message.len = 0;
	fg_buf_puts(&state->message, message);
}

#endif
