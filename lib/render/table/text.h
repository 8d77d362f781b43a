/* The text format of table.h: columns aligned, and fitted to a terminal. */
#ifndef FG_RENDER_TABLE_TEXT_H
#define FG_RENDER_TABLE_TEXT_H

#include "render/table/table.h"

struct fg_error *fg_table_write_text(struct fg_table *table);

#endif
