/* From the terminal's input to events. ncurses has been started. */
#ifndef FG_TUI_TERMINAL_KEYBOARD_H
#define FG_TUI_TERMINAL_KEYBOARD_H

#include "tui/state/state.h"

#define FG_KEY_REPAINT ('L' & 0x1f)

void fg_keyboard_start(void);

/* False if no event waits. Sets `*light` if the terminal has told the colour of its background. */
bool fg_keyboard_event(struct fg_event *event, bool *light);

#endif
