/* The terminal, through ncurses. There is only one. */
#ifndef FG_TUI_TERMINAL_SCREEN_H
#define FG_TUI_TERMINAL_SCREEN_H

#include "render/theme.h"
#include "tui/draw/canvas.h"
#include "tui/state/state.h"

/* Makes single keys readable from /dev/tty, and leaves the screen as it is. It may be repeated. */
struct fg_error *fg_screen_listen(void);

/* Call it after that. Draws on stdout, and sets the canvas's colours and lightness. */
struct fg_error *fg_screen_open(enum fg_theme_mode theme, struct fg_canvas *canvas);

/* Gives the terminal back as it was. The next listen or show takes it again. */
void fg_screen_leave(void);
void fg_screen_close(void);

/* Readable when there may be events. */
int fg_screen_descriptor(void);

/* False if no event waits. An answer about the background's colour goes to the canvas. */
bool fg_screen_event(struct fg_canvas *canvas, struct fg_event *event);

/* Learns the terminal's size, and has the next show repaint all of it. */
void fg_screen_measure(int *width, int *height);

void fg_screen_show(const struct fg_canvas *canvas);

#endif
