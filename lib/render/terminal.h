/* Text in the cells of a terminal. Control bytes and invalid UTF-8 count, and are appended, as
 * U+FFFD. None of this depends on the process's locale. */
#ifndef FG_RENDER_TERMINAL_H
#define FG_RENDER_TERMINAL_H

#include "render/label.h"

fg_measure fg_measure_terminal; /* as wcwidth(3) */

size_t fg_terminal_width(struct fg_str text);

/* Appends `text`, or as much of its start as fits in `room` cells with a "…". */
void fg_terminal_cut(struct fg_buf *buf, struct fg_str text, size_t room);

/* Appends a function's name in at most `room` cells. Template arguments go first, then parameters
 * and the source position, then the start: "…map<…>::find". */
void fg_terminal_fit_name(struct fg_buf *buf, struct fg_str name, size_t room,
			  struct fg_buf *scratch);

#endif
