/* The source pane: the selected function's file, with the weights of that function's lines. */
#ifndef FG_TUI_STATE_SOURCE_H
#define FG_TUI_STATE_SOURCE_H

#include "tui/state/state.h"

/* Brings an open pane up to date. Call it after every change of the state. */
void fg_source_follow(struct fg_state *state);

/* Says whether the event was the pane's. It needs a state that has stacks. */
bool fg_source_event(struct fg_state *state, struct fg_event event);

/* Call the first when the scene changes. After the second, files are also read anew. */
void fg_source_forget_weights(struct fg_source_pane *pane);
void fg_source_forget_files(struct fg_source_pane *pane);
void fg_source_pane_release(struct fg_source_pane *pane);

/* A row is a line of the file or, if that is not at hand, a line that weighs something. */
struct fg_source_row {
	uint64_t line;
	const struct fg_position *position; /* NULL if it has no weight */
};

size_t fg_source_row_count(const struct fg_source_pane *pane);
struct fg_source_row fg_source_row(const struct fg_source_pane *pane, size_t row);

/* How hot a line is. What vanished counts as it did before, as in Top. */
static inline fg_weight fg_heat(struct fg_cost cost)
{
	return FG_MAX(cost.total, cost.total_before);
}

#endif
