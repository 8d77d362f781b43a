#include "render/table/text.h"

#include "base/text.h"
#include "render/terminal.h"

enum {
	GAP = 2,
	GOOD_ROOM = 24, /* for the last column: with less, spare columns go */
	LEAST_ROOM = 12,
};

static void put_blanks(struct fg_buf *out, size_t count)
{
	if (count && fg_buf_reserve(out, count)) {
		memset(out->data + out->len, ' ', count);
		out->len += count;
	}
}

/* The index after the columns that share the group of `first`. */
static size_t group_end(const struct fg_table *table, size_t first)
{
	const struct fg_table_column *columns = table->columns.items;
	size_t end = first + 1;
	while (end < table->columns.count && fg_str_equal(columns[end].group, columns[first].group))
		end++;
	return end;
}

/* With the gap after each column. */
static size_t span(const struct fg_table *table, size_t first, size_t end)
{
	size_t width = 0;
	for (size_t i = first; i < end; i++)
		width += table->columns.items[i].hidden ? 0 : table->columns.items[i].width + GAP;
	return width;
}

/* A last column of text is not padded, so only a terminal needs its width. */
/* A last column of text is not padded, so only a terminal needs its width. */
static void widen(struct fg_table *table, size_t index, struct fg_str text, uint32_t indent)
{
	struct fg_table_column *column = &table->columns.items[index];
	size_t margin = index + 1 == table->columns.count ? 2 * (size_t)indent : 0;
	if (index + 1 < table->columns.count || table->width || fg_column_is_number(column))
		column->width = FG_MAX(column->width, margin + fg_terminal_width(text));
}

void fg_table_measure_row(struct fg_table *table, uint32_t indent)
{
	for (size_t i = 0; i < table->columns.count; i++)
		widen(table, i, fg_table_cell_at(table, i), indent);
}

static void widen_for_titles(struct fg_table *table)
{
	for (size_t first = 0, end; first < table->columns.count; first = end) {
		end = group_end(table, first);
		size_t have = span(table, first, end), shown = first;
		size_t need = fg_terminal_width(table->columns.items[first].group) + GAP;
		while (shown < end && table->columns.items[shown].hidden)
			shown++;
		if (shown < end && need > have)
			table->columns.items[shown].width += need - have;
	}
}

static void hide_spare_columns(struct fg_table *table)
{
	size_t last = table->columns.count - 1, hidden = 0;
	size_t wanted = FG_MIN(table->columns.items[last].width, GOOD_ROOM);
	if (!table->width || span(table, 0, last) + wanted <= table->width)
		return;
	for (size_t i = 0; i < last; i++) {
		table->columns.items[i].hidden =
			table->columns.items[i].kind == FG_COLUMN_SPARE_NUMBER;
		hidden += table->columns.items[i].hidden;
	}
	if (hidden)
		fg_warn(table->log,
			"left out %zu column%s to fit a width of %u; a pipe gets all, as in "
			"'| less -S'",
			hidden, fg_plural(hidden), table->width);
}

static void trim(struct fg_buf *out, size_t start)
{
	while (out->len > start && out->data[out->len - 1] == ' ')
		out->len--;
}

/* Each in a rule over its columns: "--- cycles ---". */
static void put_titles(const struct fg_table *table, struct fg_buf *out)
{
	for (size_t first = 0, end; first < table->columns.count; first = end) {
		end = group_end(table, first);
		struct fg_str title = table->columns.items[first].group;
		size_t width = span(table, first, end);
		if (!title.len || !width) {
			put_blanks(out, width);
			continue;
		}
		size_t spare = width - GAP - fg_terminal_width(title);
		for (size_t i = 1; i <= spare / 2; i++)
			fg_buf_putc(out, i < spare / 2 ? '-' : ' ');
		fg_text_clean(out, title);
		for (size_t i = 0; i < spare - spare / 2; i++)
			fg_buf_putc(out, i ? '-' : ' ');
		put_blanks(out, GAP);
	}
}

/* The note follows the titles, or has a line of its own if they leave it no room. */
static void put_title_line(const struct fg_table *table, struct fg_buf *out)
{
	size_t start = out->len, used = span(table, 0, table->columns.count - 1);
	put_titles(table, out);
	trim(out, start);
	if (table->note && out->len > start)
		fg_buf_puts(out, table->width && used + strlen(table->note) > table->width ? "\n"
											   : "  ");
	fg_buf_puts(out, table->note ? table->note : "");
	fg_buf_puts(out, out->len > start ? "\n" : "");
}

static void put_padded(struct fg_buf *out, const struct fg_table_column *column, struct fg_str text)
{
	size_t padding = column->width - fg_terminal_width(text);
	size_t before = fg_column_is_number(column) ? padding : 0;
	put_blanks(out, before);
	fg_text_clean(out, text);
	put_blanks(out, padding - before + GAP);
}

static void put_last(struct fg_table *table, struct fg_str text, uint32_t indent, bool is_name)
{
	struct fg_buf *out = &table->sink->buf;
	if (!table->width) {
		fg_table_indent(out, "  ", indent, FG_TABLE_MAX_INDENT);
		fg_text_clean(out, text);
		return;
	}
	size_t used = span(table, 0, table->columns.count - 1), start = out->len;
	size_t room = table->width > used + LEAST_ROOM ? table->width - used : LEAST_ROOM;
	fg_table_indent(out, "  ", indent, FG_MIN(room / 5, FG_TABLE_MAX_INDENT));
	room -= FG_MIN(out->len - start, room - 1);
	if (is_name)
		fg_terminal_fit_name(out, text, room, &table->scratch);
	else
		fg_terminal_cut(out, text, room);
}

static void put_row(struct fg_table *table, bool headings, uint32_t indent)
{
	struct fg_buf *out = &table->sink->buf;
	size_t count = table->columns.count, start = out->len;
	for (size_t i = 0; i < count; i++) {
		const struct fg_table_column *column = &table->columns.items[i];
		struct fg_str text = headings ? column->heading : fg_table_cell_at(table, i);
		if (i + 1 == count && !fg_column_is_number(column))
			put_last(table, text, indent, headings || column->kind == FG_COLUMN_NAME);
		else if (!column->hidden)
			put_padded(out, column, text);
	}
	trim(out, start);
}

void fg_table_text_head(struct fg_table *table)
{
	for (size_t i = 0; i < table->columns.count; i++)
		widen(table, i, table->columns.items[i].heading, 0);
	hide_spare_columns(table);
	widen_for_titles(table);
	put_title_line(table, &table->sink->buf);
	put_row(table, true, 0);
	fg_buf_putc(&table->sink->buf, '\n');
}

void fg_table_text_row(struct fg_table *table, uint32_t indent)
{
	static const char *const colours[] = {
		[FG_TONE_FAINT] = "\033[2m",
		[FG_TONE_WARM] = "\033[32m",
		[FG_TONE_HOT] = "\033[1;31m",
	};
	const char *colour = table->colours ? colours[table->tone] : NULL;
	fg_buf_puts(&table->sink->buf, colour);
	put_row(table, false, indent);
	fg_buf_puts(&table->sink->buf, colour ? "\033[m\n" : "\n");
}
