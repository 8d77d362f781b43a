/* Report and Top as lists. No list is stored: an item leads to the next and the previous. An item
 * of Report is a node; in one of Top, the row is an index into its side's ranking. */
#ifndef FG_TUI_STATE_LIST_H
#define FG_TUI_STATE_LIST_H

#include "tui/state/state.h"

/* Moves by `count` items, backward if it is negative, and returns how far it came. */
int fg_list_move(struct fg_state *state, struct fg_node *item, int count);

struct fg_node fg_list_selected(const struct fg_state *state);
void fg_list_select(struct fg_state *state, struct fg_node item);
struct fg_node fg_list_end(struct fg_state *state, bool last);

/* Report's rows. At first only the roots are open. */
bool fg_row_is_open(struct fg_state *state, struct fg_node node);
void fg_row_set_open(struct fg_state *state, struct fg_node node, bool open);
void fg_row_reveal(struct fg_state *state, struct fg_node node);
void fg_rows_reset(struct fg_state *state, bool all_open);

/* Call it when the scene changes. */
void fg_folds_forget_rows(struct fg_folds *folds);
void fg_folds_release(struct fg_folds *folds);

#endif
