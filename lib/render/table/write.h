/* Writing a table in its format. No row is kept, so a table may be larger than memory. */
#ifndef FG_RENDER_TABLE_WRITE_H
#define FG_RENDER_TABLE_WRITE_H

#include "render/table/table.h"

/* Adds every row to `table`. */
typedef struct fg_error *fg_table_rows(void *context, struct fg_table *table);

/* Writes a table that has its columns. For text, `add_rows` is called twice: first to measure the
 * columns. Without rows, text and Markdown are empty. */
struct fg_error *fg_table_write(struct fg_table *table, fg_table_rows *add_rows, void *context);

/* The same, and leaves `table` ready for the columns of the next. */
struct fg_error *fg_table_write_one_of_many(struct fg_table *table, fg_table_rows *add_rows,
					    void *context);

#endif
