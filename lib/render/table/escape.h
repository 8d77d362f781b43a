/* Any bytes as one cell of Markdown, field of CSV or string of JSON. */
#ifndef FG_RENDER_TABLE_ESCAPE_H
#define FG_RENDER_TABLE_ESCAPE_H

#include "base/memory.h"

/* Also fit for running text. Control bytes and invalid UTF-8 become U+FFFD. */
void fg_escape_markdown(struct fg_buf *buf, struct fg_str text);

/* Quoted where need be, and with a ' before what a spreadsheet would run. Other bytes stay as they
 * are, unless they are for a terminal. */
void fg_escape_csv(struct fg_buf *buf, struct fg_str text, bool terminal);

/* With its quotes. Invalid UTF-8 becomes U+FFFD. */
void fg_escape_json(struct fg_buf *buf, struct fg_str text);

#endif
