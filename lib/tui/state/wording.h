/* The viewer's sentences. All need a state that has stacks, except the first two. */
#ifndef FG_TUI_STATE_WORDING_H
#define FG_TUI_STATE_WORDING_H

#include "tui/state/state.h"

/* The selection's whole name, weights and shares. Returns how many lines of the screen that takes;
 * the name is cut if it would be more than `most_lines`. */
int fg_word_status(const struct fg_state *state, int most_lines, struct fg_buf *text);

/* The filters in force, and what the search found. */
void fg_word_query(const struct fg_state *state, struct fg_buf *text);

/* The metric and its total. */
void fg_word_summary(const struct fg_state *state, struct fg_buf *text);

/* A frame's name, or a root's. */
void fg_word_node(const struct fg_state *state, struct fg_node node, struct fg_buf *text);

/* "+1.25%" of the whole profile before, or the change of weight where that is not known. */
void fg_word_change(const struct fg_state *state, const struct fg_side *side, fg_weight before,
		    fg_weight after, struct fg_buf *text);

void fg_word_weight(const struct fg_side *side, fg_weight weight, struct fg_buf *text);
void fg_word_range(int64_t start, int64_t end, struct fg_buf *text);

#endif
