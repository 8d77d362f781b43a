/* Rows and numbers of CSV, as profilers and the spreadsheets of any locale write them. */
#ifndef FG_FORMAT_CSV_CELLS_H
#define FG_FORMAT_CSV_CELLS_H

#include "stack/weight.h"

struct fg_csv_cell {
	struct fg_str text; /* unquoted and trimmed */
	size_t indent;	    /* the blanks before it, outside its quotes or inside */
};

/* Set the delimiter, and zero the rest. */
struct fg_csv_row {
	char delimiter;
	FG_ARRAY(struct fg_csv_cell) cells; /* less any empty ones at the end */
	struct fg_buf text;
};

/* The commonest of comma, semicolon, tab and bar in a header. */
char fg_csv_delimiter(struct fg_str header);

struct fg_error *fg_csv_split(struct fg_csv_row *row, struct fg_str line);
void fg_csv_row_release(struct fg_csv_row *row);

static inline struct fg_str fg_csv_cell(const struct fg_csv_row *row, size_t column)
{
	return column < row->cells.count ? row->cells.items[column].text : (struct fg_str){ 0 };
}

/* The decimal mark that `number` proves, or 0: "1,234" proves nothing. */
char fg_csv_decimal_mark(struct fg_str number);

/* Reads a number times 10^`power`. Its digits may be grouped by anything but `decimal_mark`. */
bool fg_csv_number(struct fg_str number, char decimal_mark, int power, fg_weight *value);

/* Whether a last line has fewer cells than the one above, or only the start of its last name. */
bool fg_csv_is_cut(struct fg_str line, struct fg_str above, char delimiter);

/* Whether a cell of the line, in any kind of CSV, has this text. */
bool fg_csv_has_heading(struct fg_str line, const char *heading);

#endif
