/* The text format of table.h: columns aligned, and fitted to a terminal. */
#ifndef FG_RENDER_TABLE_TEXT_H
#define FG_RENDER_TABLE_TEXT_H

#include "render/table/table.h"

/* Widens the columns for the table's current row. */
void fg_table_measure_row(struct fg_table *table, uint32_t indent);

/* Once all rows are measured: fits the columns to the width, and writes titles and headings. */
void fg_table_text_head(struct fg_table *table);
void fg_table_text_row(struct fg_table *table, uint32_t indent);

#endif
