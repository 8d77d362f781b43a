/* What changes the viewer's state: keys, the mouse, the screen's size and new scenes. */
#ifndef FG_TUI_STATE_EVENTS_H
#define FG_TUI_STATE_EVENTS_H

#include "tui/state/state.h"

void fg_state_init(struct fg_state *state, const struct fg_opening *opening);
void fg_state_release(struct fg_state *state);

void fg_state_handle(struct fg_state *state, struct fg_event event);
void fg_state_resize(struct fg_state *state, int width, int height);

/* Moves on to a scene of the current query, keeping the selection. The old one can go afterwards.
 */
void fg_state_show(struct fg_state *state, const struct fg_scene *scene);

/* The current query has no answer, so the one that is shown is back. False if it is that one. */
bool fg_state_refuse(struct fg_state *state, const char *why);

#endif
