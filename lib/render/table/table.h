/* Tables as aligned text, Markdown, CSV or JSON. Whatever bytes a cell holds, they stay text. */
#ifndef FG_RENDER_TABLE_TABLE_H
#define FG_RENDER_TABLE_TABLE_H

#include "base/log.h"
#include "io/sink.h"

enum fg_table_format {
	FG_TABLE_TEXT,
	FG_TABLE_MARKDOWN,
	FG_TABLE_CSV,
	FG_TABLE_JSON,
};

enum fg_column_kind {
	FG_COLUMN_NUMBER,	/* in CSV and JSON, written as it is; an empty cell is null */
	FG_COLUMN_SPARE_NUMBER, /* the same, but left out of text that has too little room */
	FG_COLUMN_TEXT,		/* as the last column of text, cut at its end */
	FG_COLUMN_NAME,		/* as the last column of text, shortened as a function's name */
};

enum fg_tone {
	FG_TONE_PLAIN,
	FG_TONE_FAINT,
	FG_TONE_WARM,
	FG_TONE_HOT,
};

struct fg_table_column {
	enum fg_column_kind kind;
	struct fg_str group, heading;
	size_t width; /* in text */
	bool hidden;
};

/* Set the first five, and zero the rest. Add the columns and call fg_table_write; for each row, add
 * a cell a column and end it. Running out of memory is remembered, and reported by those two. */
struct fg_table {
	enum fg_table_format format;
	struct fg_sink *sink;
	unsigned width; /* of the terminal that text must fit; with 0 nothing is cut */
	bool colours;	/* text shows the tones of its rows */
	const struct fg_log *log;

	FG_ARRAY(struct fg_table_column) columns;
	struct fg_arena headings;
	const char *note; /* explains the columns to people; may be NULL */
	void (*take_row)(struct fg_table *table, uint32_t indent);
	bool measuring; /* the rows only widen the columns, and will be asked for again */
	size_t rows;
	enum fg_tone tone;   /* of this row; set it before the row ends */
	struct fg_buf cells; /* of this row */
	FG_ARRAY(size_t) starts;
	struct fg_buf scratch;
};

/* Whether it is read by people, and not by programs. */
static inline bool fg_table_for_people(const struct fg_table *table)
{
	return table->format == FG_TABLE_TEXT || table->format == FG_TABLE_MARKDOWN;
}

/* Neighbours with the same `group`, which may be empty, have it as a title above their headings.
 * CSV and JSON show only the heading. */
void fg_table_column(struct fg_table *table, enum fg_column_kind kind, struct fg_str group,
		     struct fg_str heading);

/* Starts the next cell, and gives the buffer to append its content to. */
struct fg_buf *fg_table_cell(struct fg_table *table);

/* For people, the last cell is indented by `indent` levels. */
struct fg_error *fg_table_end_row(struct fg_table *table, uint32_t indent);

/* Leaves it ready for the columns of another table. */
void fg_table_release(struct fg_table *table);

/* For the writers of the formats. */
static inline struct fg_str fg_table_cell_at(const struct fg_table *table, size_t index)
{
	size_t end =
		index + 1 < table->starts.count ? table->starts.items[index + 1] : table->cells.len;
	return fg_str_from((struct fg_str){ table->cells.data, end }, table->starts.items[index]);
}

static inline bool fg_column_is_number(const struct fg_table_column *column)
{
	return column->kind == FG_COLUMN_NUMBER || column->kind == FG_COLUMN_SPARE_NUMBER;
}

/* Past this many levels a row says its depth, or output would grow with the square of it. */
#define FG_TABLE_MAX_INDENT 200

/* Appends `step` for each level up to `most`, and beyond that the depth, as "[57] ". */
void fg_table_indent(struct fg_buf *buf, const char *step, uint32_t indent, uint32_t most);

#endif
