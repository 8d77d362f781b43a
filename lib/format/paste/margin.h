/* What a ticket, a mail or a log puts before each line: an indentation, "> ", a time and so on. A
 * margin is given by an example, the start of one such line. */
#ifndef FG_FORMAT_PASTE_MARGIN_H
#define FG_FORMAT_PASTE_MARGIN_H

#include "base/str.h"

#define FG_MAX_MARGIN 256

/* Takes the margin off `line`, which has no newline; false if it has none. Numbers, and the blanks
 * that pad them and other words, may differ from the example's. Its last blanks may not, as the
 * line's own indentation follows, but a line that ends there needs none. */
bool fg_margin_drop(struct fg_str *line, struct fg_str margin);

/* Lengthens `margin`, a start of `line`, to the next place where a margin could end. */
bool fg_margin_next(struct fg_str *margin, struct fg_str line);

/* Whether it ends in what only logs and quotes put there, such as a time of day or a bar. */
bool fg_margin_is_log_prefix(struct fg_str margin);

#endif
