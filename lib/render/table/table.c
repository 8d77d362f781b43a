#include "render/table/table.h"

static struct fg_str keep(struct fg_table *table, struct fg_str text)
{
	const char *copy = fg_arena_copy(&table->headings, text);
	table->cells.failed |= !copy;
	return (struct fg_str){ copy, copy ? text.len : 0 };
}

void fg_table_column(struct fg_table *table, enum fg_column_kind kind, struct fg_str group,
		     struct fg_str heading)
{
	struct fg_table_column column = { .kind = kind,
					  .group = keep(table, group),
					  .heading = keep(table, heading) };
	table->cells.failed |= !FG_PUSH(&table->columns, column);
}

struct fg_buf *fg_table_cell(struct fg_table *table)
{
	table->cells.failed |= !FG_PUSH(&table->starts, table->cells.len);
	return &table->cells;
}

void fg_table_indent(struct fg_buf *buf, const char *step, uint32_t indent, uint32_t most)
{
	struct fg_str text = fg_str(step);
	for (uint32_t level = 0; level < FG_MIN(indent, most); level++)
		fg_buf_add(buf, text);
	if (indent > most)
		fg_buf_printf(buf, "[%u] ", indent + 1);
}

struct fg_error *fg_table_end_row(struct fg_table *table, uint32_t indent)
{
	if (table->cells.failed)
		return fg_error_no_memory();
	table->take_row(table, indent);
	table->rows++;
	table->tone = FG_TONE_PLAIN;
	table->cells.len = table->starts.count = 0;
	return fg_sink_drain(table->sink);
}

void fg_table_release(struct fg_table *table)
{
	free(table->columns.items);
	fg_arena_release(&table->headings);
	fg_buf_release(&table->cells);
	free(table->starts.items);
	fg_buf_release(&table->scratch);
	*table = (struct fg_table){ .format = table->format,
				    .sink = table->sink,
				    .width = table->width,
				    .colours = table->colours,
				    .log = table->log };
}
