#include "render/table/table.h"

#include "base/intern.h"
#include "render/table/escape.h"
#include "render/table/text.h"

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

static void markdown_head(const struct fg_table *table, struct fg_buf *out)
{
	for (size_t i = 0; i < table->columns.count; i++) {
		const struct fg_table_column *column = &table->columns.items[i];
		fg_buf_puts(out, "| ");
		fg_escape_markdown(out, column->group);
		fg_buf_puts(out, column->group.len ? " " : "");
		fg_escape_markdown(out, column->heading);
		fg_buf_putc(out, ' ');
	}
	fg_buf_puts(out, "|\n");
	for (size_t i = 0; i < table->columns.count; i++)
		fg_buf_puts(out, fg_column_is_number(&table->columns.items[i]) ? "|--:" : "|:--");
	fg_buf_puts(out, "|\n");
}

static void markdown_row(const struct fg_table *table, struct fg_buf *out, uint32_t indent)
{
	if (!table->rows)
		markdown_head(table, out);
	for (size_t i = 0; i < table->columns.count; i++) {
		fg_buf_puts(out, "| ");
		if (i + 1 == table->columns.count)
			fg_table_indent(out, "&emsp;", indent, FG_TABLE_MAX_INDENT);
		fg_escape_markdown(out, fg_table_cell_at(table, i));
		fg_buf_putc(out, ' ');
	}
	fg_buf_puts(out, "|\n");
}

static void csv_head(const struct fg_table *table, struct fg_buf *out)
{
	for (size_t i = 0; i < table->columns.count; i++) {
		fg_escape_csv(out, table->columns.items[i].heading, table->sink->terminal);
		fg_buf_putc(out, i + 1 < table->columns.count ? ',' : '\n');
	}
}

static void csv_row(const struct fg_table *table, struct fg_buf *out)
{
	if (!table->rows)
		csv_head(table, out);
	for (size_t i = 0; i < table->columns.count; i++) {
		if (fg_column_is_number(&table->columns.items[i]))
			fg_buf_add(out, fg_table_cell_at(table, i));
		else
			fg_escape_csv(out, fg_table_cell_at(table, i), table->sink->terminal);
		fg_buf_putc(out, i + 1 < table->columns.count ? ',' : '\n');
	}
}

static void json_row(const struct fg_table *table, struct fg_buf *out)
{
	fg_buf_puts(out, table->rows ? ",\n{" : "[\n{");
	for (size_t i = 0; i < table->columns.count; i++) {
		struct fg_str cell = fg_table_cell_at(table, i);
		fg_escape_json(out, table->columns.items[i].heading);
		fg_buf_putc(out, ':');
		if (fg_column_is_number(&table->columns.items[i]))
			fg_buf_add(out, cell.len ? cell : fg_str("null"));
		else
			fg_escape_json(out, cell);
		fg_buf_putc(out, i + 1 < table->columns.count ? ',' : '}');
	}
}

/* A program would lose one of two columns with one name. */
static struct fg_error *check_headings(const struct fg_table *table)
{
	struct fg_intern seen = { 0 };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < table->columns.count; i++) {
		struct fg_str heading = table->columns.items[i].heading;
		uint32_t id = fg_intern(&seen, heading);
		if (id == FG_NONE)
			err = fg_error_no_memory();
		else if (id != i)
			err = fg_error_new("two metrics would have the column '%.*s'; choose one "
					   "with --metric",
					   FG_SHOW(heading));
	}
	fg_intern_release(&seen);
	return err;
}

struct fg_error *fg_table_end_row(struct fg_table *table, uint32_t indent)
{
	struct fg_buf *out = &table->sink->buf;
	if (table->cells.failed)
		return fg_error_no_memory();
	struct fg_error *err =
		table->rows || fg_table_for_people(table) ? NULL : check_headings(table);
	if (err)
		return err;
	switch (table->format) {
	case FG_TABLE_TEXT:
		table->rows++;
		return FG_PUSH(&table->indents, indent) ? NULL : fg_error_no_memory();
	case FG_TABLE_MARKDOWN:
		markdown_row(table, out, indent);
		break;
	case FG_TABLE_CSV:
		csv_row(table, out);
		break;
	case FG_TABLE_JSON:
		json_row(table, out);
		break;
	}
	table->rows++;
	table->cells.len = table->starts.count = 0;
	return fg_sink_drain(table->sink);
}

struct fg_error *fg_table_finish(struct fg_table *table)
{
	struct fg_buf *out = &table->sink->buf;
	if (table->cells.failed)
		return fg_error_no_memory();
	if (table->format == FG_TABLE_TEXT && table->rows)
		return fg_table_write_text(table);
	if (table->format == FG_TABLE_CSV && !table->rows)
		csv_head(table, out);
	if (table->format == FG_TABLE_JSON)
		fg_buf_puts(out, table->rows ? "\n]\n" : "[]\n");
	return fg_sink_drain(table->sink);
}

void fg_table_release(struct fg_table *table)
{
	free(table->columns.items);
	fg_arena_release(&table->headings);
	fg_buf_release(&table->cells);
	free(table->starts.items);
	free(table->indents.items);
	fg_buf_release(&table->scratch);
	*table = (struct fg_table){ .format = table->format,
				    .sink = table->sink,
				    .width = table->width,
				    .log = table->log };
}
