#include "render/table/write.h"

#include "base/intern.h"
#include "render/table/escape.h"
#include "render/table/text.h"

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

static void markdown_row(struct fg_table *table, uint32_t indent)
{
	struct fg_buf *out = &table->sink->buf;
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

static void csv_row(struct fg_table *table, uint32_t indent)
{
	(void)indent;
	struct fg_buf *out = &table->sink->buf;
	for (size_t i = 0; i < table->columns.count; i++) {
		if (fg_column_is_number(&table->columns.items[i]))
			fg_buf_add(out, fg_table_cell_at(table, i));
		else
			fg_escape_csv(out, fg_table_cell_at(table, i), table->sink->terminal);
		fg_buf_putc(out, i + 1 < table->columns.count ? ',' : '\n');
	}
}

static void json_row(struct fg_table *table, uint32_t indent)
{
	(void)indent;
	struct fg_buf *out = &table->sink->buf;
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

static struct fg_error *measure(struct fg_table *table, fg_table_rows *add_rows, void *context)
{
	table->take_row = fg_table_measure_row;
	table->measuring = true;
	struct fg_error *err = add_rows(context, table);
	table->measuring = false;
	if (!err && table->rows)
		fg_table_text_head(table);
	table->rows = 0;
	return err;
}

struct fg_error *fg_table_write(struct fg_table *table, fg_table_rows *add_rows, void *context)
{
	static void (*const writers[])(struct fg_table *, uint32_t) = {
		[FG_TABLE_TEXT] = fg_table_text_row,
		[FG_TABLE_MARKDOWN] = markdown_row,
		[FG_TABLE_CSV] = csv_row,
		[FG_TABLE_JSON] = json_row,
	};
	struct fg_buf *out = &table->sink->buf;
	struct fg_error *err = fg_buf_error(&table->cells);
	if (!err && !fg_table_for_people(table))
		err = check_headings(table);
	if (!err && table->format == FG_TABLE_TEXT)
		err = measure(table, add_rows, context);
	if (err)
		return err;
	if (table->format == FG_TABLE_CSV)
		csv_head(table, out);
	table->take_row = writers[table->format];
	err = add_rows(context, table);
	if (err)
		return err;
	if (table->format == FG_TABLE_JSON)
		fg_buf_puts(out, table->rows ? "\n]\n" : "[]\n");
	if (table->format == FG_TABLE_MARKDOWN && table->rows && table->note)
		fg_buf_printf(out, "\n%s\n", table->note);
	return table->scratch.failed ? fg_error_no_memory() : fg_sink_drain(table->sink);
}

struct fg_error *fg_table_write_one_of_many(struct fg_table *table, fg_table_rows *add_rows,
					    void *context)
{
	struct fg_error *err = fg_table_write(table, add_rows, context);
	fg_table_release(table);
	/* Once is enough to hear that columns did not fit. */
	table->log = NULL;
	return err;
}
