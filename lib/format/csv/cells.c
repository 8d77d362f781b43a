#include "format/csv/cells.h"

enum {
	GROUP_DIGITS = 3,
	LONGEST_NUMBER = 64,
};

static size_t count_of(struct fg_str text, char byte)
{
	size_t count = 0;
	for (size_t i = 0; i < text.len; i++)
		count += text.data[i] == byte;
	return count;
}

char fg_csv_delimiter(struct fg_str header)
{
	char best = ',';
	for (const char *other = ";\t|"; *other; other++)
		if (count_of(header, *other) > count_of(header, best))
			best = *other;
	return best;
}

/* `rest` starts after the opening quote. */
static bool take_quoted(struct fg_str *rest, struct fg_buf *text)
{
	for (const char *quote; (quote = fg_str_find(*rest, '"'));) {
		fg_buf_add(text, fg_span(rest->data, quote));
		*rest = fg_span(quote + 1, fg_str_end(*rest));
		if (!fg_str_drop_prefix(rest, "\""))
			return true;
		fg_buf_putc(text, '"');
	}
	return false;
}

/* A spreadsheet takes a quote after blanks for text, and so splits VTune's names at their commas.
 */
static void mend_split_name(struct fg_csv_row *row)
{
	struct fg_csv_cell *cells = row->cells.items;
	if (!row->cells.count || !cells[0].indent || !fg_str_starts(cells[0].text, "\""))
		return;
	for (size_t last = 0; last < row->cells.count; last++) {
		struct fg_str name = fg_span(cells[0].text.data + 1, fg_str_end(cells[last].text));
		if (fg_str_drop_suffix(&name, "\"")) {
			cells[0].text = name;
			row->cells.count -= last;
			memmove(cells + 1, cells + 1 + last,
				(row->cells.count - 1) * sizeof(*cells));
			return;
		}
	}
}

struct fg_error *fg_csv_split(struct fg_csv_row *row, struct fg_str line)
{
	struct fg_buf *text = &row->text;
	row->cells.count = text->len = 0;
	/* With room for all of the line, the cells' text never moves. */
	if (!fg_buf_reserve(text, line.len + 1))
		return fg_error_no_memory();
	while (line.len) {
		size_t start = text->len;
		/* VTune puts a name's indentation before its quote. */
		while (fg_str_drop_prefix(&line, " ") ||
		       (row->delimiter != '\t' && fg_str_drop_prefix(&line, "\t")))
			fg_buf_putc(text, ' ');
		if (fg_str_drop_prefix(&line, "\"") && !take_quoted(&line, text))
			return fg_error_new("a quote is not closed");
		struct fg_str plain;
		if (fg_str_next(&line, row->delimiter, &plain))
			fg_buf_add(text, plain);
		struct fg_str whole = fg_str_from(fg_buf_str(text), start),
			      cell = fg_str_trim(whole);
		if (!FG_PUSH(&row->cells, (struct fg_csv_cell){ cell, cell.data - whole.data }))
			return fg_error_no_memory();
		fg_buf_putc(text, ',');
	}
	mend_split_name(row);
	while (row->cells.count && !row->cells.items[row->cells.count - 1].text.len)
		row->cells.count--;
	return NULL;
}

void fg_csv_row_release(struct fg_csv_row *row)
{
	free(row->cells.items);
	fg_buf_release(&row->text);
}

static size_t leading_digits(struct fg_str text)
{
	size_t count = 0;
	while (count < text.len && fg_is_digit(text.data[count]))
		count++;
	return count;
}

char fg_csv_decimal_mark(struct fg_str number)
{
	size_t at = number.len;
	while (at && number.data[at - 1] != '.' && number.data[at - 1] != ',')
		at--;
	if (!at-- || !fg_is_digit(number.data[0]))
		return 0;
	char mark = number.data[at];
	if (count_of(number, mark) > 1)
		return mark == '.' ? ',' : '.';
	bool may_group = at <= GROUP_DIGITS && number.data[0] != '0' &&
			 leading_digits(fg_str_from(number, at + 1)) == GROUP_DIGITS;
	return may_group ? '\0' : mark;
}

static bool drop_group_mark(struct fg_str *rest, char decimal_mark)
{
	/* The last two are the no-break space and the apostrophe of Windows' code pages. */
	static const char *const marks[] = {
		",", ".", " ", "'", "\u00a0", "\u202f", "\u2019", "\xa0", "\x92",
	};
	for (size_t i = 0; i < FG_COUNT(marks); i++)
		if (marks[i][0] != decimal_mark && fg_str_drop_prefix(rest, marks[i]))
			return true;
	return false;
}

bool fg_csv_number(struct fg_str number, char decimal_mark, int power, fg_weight *value)
{
	char plain[LONGEST_NUMBER];
	size_t len = 0;
	if (number.len > sizeof(plain))
		return false;
	for (bool in_fraction = false; number.len;) {
		if (len && !in_fraction && drop_group_mark(&number, decimal_mark)) {
			/* India groups by two, but for the last three. */
			size_t digits = leading_digits(number);
			if (plain[0] == '0' || (digits != GROUP_DIGITS &&
						!fg_str_starts(fg_str_from(number, digits), ",")))
				return false;
			continue;
		}
		in_fraction |= number.data[0] == decimal_mark;
		if (number.data[0] == '.' && decimal_mark != '.')
			return false;
		plain[len++] = number.data[0] == decimal_mark ? '.' : number.data[0];
		number = fg_str_from(number, 1);
	}
	return fg_decimal_parse((struct fg_str){ plain, len }, FG_WEIGHT_PLACES + power, value) &&
	       *value < FG_WEIGHT_LIMIT;
}

/* Counts the delimiters outside quotes, and leaves what follows the last. */
static size_t skip_to_last_cell(struct fg_str *line, char delimiter)
{
	size_t count = 0;
	bool quoted = false;
	for (const char *at = line->data, *end = fg_str_end(*line); at < end; at++) {
		quoted ^= *at == '"';
		if (*at == delimiter && !quoted) {
			*line = fg_span(at + 1, end);
			count++;
		}
	}
	return count;
}

bool fg_csv_is_cut(struct fg_str line, struct fg_str above, char delimiter)
{
	return skip_to_last_cell(&line, delimiter) < skip_to_last_cell(&above, delimiter) ||
	       (line.len && line.len < above.len && !fg_is_digit(line.data[0]) &&
		!memcmp(line.data, above.data, line.len));
}

bool fg_csv_has_heading(struct fg_str line, const char *heading)
{
	for (size_t start = 0, end = 0; end <= line.len; end++) {
		if (end < line.len && !strchr(",;\t|\"", line.data[end]))
			continue;
		struct fg_str cell = { line.data + start, end - start };
		if (cell.len < line.len && fg_str_is_caseless(fg_str_trim(cell), heading))
			return true;
		start = end + 1;
	}
	return false;
}
