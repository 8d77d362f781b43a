#include "format/csv/call-tree.h"

#include "format/csv/cells.h"
#include "format/shared/text-reader.h"

#define ABSENT SIZE_MAX

enum {
	MOST_COLUMNS = 4096,
	MILLI = 3,
};

struct column {
	struct fg_csv_metric kind;
	size_t index;
	uint32_t metric;
};

struct reading {
	struct fg_text_reader text;
	const struct fg_csv_layout *layout;
	struct fg_csv_row header, row;
	size_t function, level, module, file, line;
	FG_ARRAY(struct column) weights;
	char decimal_mark;	   /* 0 if the file does not show it */
	FG_ARRAY(uint64_t) depths; /* of the rows that the sites come from */
	bool under_total;
	struct fg_buf process;
};

static struct fg_error *fail(const struct reading *reading, struct fg_error *err)
{
	return fg_text_reader_place(&reading->text, err);
}

static size_t find_column(const struct fg_csv_row *header, const char *heading)
{
	for (size_t i = 0; heading && i < header->cells.count; i++)
		if (fg_str_is_caseless(fg_csv_cell(header, i), heading))
			return i;
	return ABSENT;
}

/* Sets `*shortage`. */
static bool is_header(struct reading *reading, struct fg_str line, struct fg_error **shortage)
{
	const struct fg_csv_layout *layout = reading->layout;
	struct fg_csv_row *header = &reading->header;
	header->delimiter = reading->row.delimiter = fg_csv_delimiter(line);
	struct fg_error *err = fg_csv_split(header, line);
	bool is_row = !err && header->cells.count > 1 && header->cells.count <= MOST_COLUMNS;
	*shortage = fg_error_forgive(err);
	reading->function = find_column(header, layout->function);
	reading->level = find_column(header, layout->level);
	reading->module = find_column(header, layout->module);
	reading->file = find_column(header, layout->file);
	reading->line = find_column(header, layout->line);
	return is_row && reading->function != ABSENT &&
	       (!layout->level || reading->level != ABSENT);
}

static int by_rank(const void *first, const void *second)
{
	const struct column *a = first, *b = second;
	return a->kind.rank != b->kind.rank ? FG_COMPARE(a->kind.rank, b->kind.rank)
					    : FG_COMPARE(a->index, b->index);
}

static struct fg_error *find_weights(struct reading *reading)
{
	for (size_t i = 0; i < reading->header.cells.count; i++) {
		struct column column = { .index = i };
		if (reading->layout->metric_for(fg_csv_cell(&reading->header, i), &column.kind) &&
		    !FG_PUSH(&reading->weights, column))
			return fg_error_no_memory();
	}
	if (!reading->weights.count)
		return fail(reading, fg_error_new("no column holds self weights; export %s",
						  reading->layout->wanted));
	qsort(reading->weights.items, reading->weights.count, sizeof(struct column), by_rank);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < reading->weights.count; i++) {
		struct column *column = &reading->weights.items[i];
		err = fg_emitter_metric(reading->text.emitter, column->kind.name,
					fg_str(column->kind.unit), &column->metric);
	}
	return err;
}

static struct fg_error *read_header(struct reading *reading, struct fg_str *rest)
{
	for (struct fg_str line; fg_str_next_line(rest, &line);) {
		reading->text.line++;
		struct fg_error *err;
		if (is_header(reading, line, &err))
			return find_weights(reading);
		if (err)
			return err;
	}
	return fg_error_new("%s: no header with the column '%s'; export %s, in English",
			    reading->text.skips.file, reading->layout->function,
			    reading->layout->wanted);
}

/* From the first weight that shows it. */
static struct fg_error *find_decimal_mark(struct reading *reading, struct fg_str rest)
{
	for (struct fg_str line; !reading->decimal_mark && fg_str_next_line(&rest, &line);) {
		struct fg_error *err = fg_error_forgive(fg_csv_split(&reading->row, line));
		if (err)
			return err;
		for (size_t i = 0; !reading->decimal_mark && i < reading->weights.count; i++)
			reading->decimal_mark = fg_csv_decimal_mark(
				fg_csv_cell(&reading->row, reading->weights.items[i].index));
	}
	return NULL;
}

/* Takes a unit off a number, and gives the power of ten that makes it the metric's. */
static int take_unit(struct fg_str *number, const struct fg_csv_metric *kind)
{
	int power = kind->in_seconds ? MILLI : 0;
	if (!kind->in_seconds) {
		if (strcmp(kind->unit, "percent") == 0)
			fg_str_drop_suffix(number, "%");
	} else if (fg_str_drop_suffix(number, "ms")) {
		power = 0;
	} else if (fg_str_drop_suffix(number, "usec")) {
		power = -MILLI;
	} else {
		fg_str_drop_suffix(number, "s");
	}
	*number = fg_str_trim(*number);
	return power;
}

static struct fg_error *read_weight(const struct reading *reading, const struct column *column,
				    fg_weight *weight)
{
	struct fg_str cell = fg_csv_cell(&reading->row, column->index), number = cell;
	int power = take_unit(&number, &column->kind);
	char mark = reading->decimal_mark;
	if (!mark && !column->kind.is_count) {
		mark = '.';
		if (fg_str_find(number, ',') ||
		    (fg_str_find(number, '.') && reading->row.delimiter == ';'))
			return fg_error_new("'%.*s' may be a fraction or thousands, and no other "
					    "number tells; save the file with decimal points and "
					    "commas between the cells",
					    FG_SHOW(cell));
	}
	*weight = 0;
	if (!number.len || (column->kind.is_count && fg_csv_number(number, 0, power, weight)) ||
	    fg_csv_number(number, mark, power, weight))
		return NULL;
	return fg_error_new("'%.*s' under '%.*s' is no weight%s", FG_SHOW(cell),
			    FG_SHOW(fg_csv_cell(&reading->header, column->index)),
			    fg_str_ends(cell, "%") ? "; export values, not percentages"
			    : mark == ','	   ? " with a decimal comma, as others here have"
						   : "");
}

static struct fg_error *emit_weights(struct reading *reading)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < reading->weights.count; i++) {
		const struct column *column = &reading->weights.items[i];
		struct fg_sample sample = {
			.metric = column->metric,
			.comm = fg_buf_str(&reading->process),
		};
		err = fail(reading, read_weight(reading, column, &sample.weight));
		if (fg_str_is(column->kind.name, "samples"))
			sample.count = sample.weight / FG_WEIGHT_ONE;
		if (!err && sample.weight)
			err = fg_text_reader_emit(&reading->text, sample);
	}
	return err;
}

/* Leaves the callers of a row at this depth. */
static struct fg_error *climb(struct reading *reading, uint64_t depth, struct fg_str name)
{
	size_t count = reading->depths.count;
	const uint64_t *depths = reading->depths.items;
	uint64_t step = reading->level != ABSENT ? 1
			: count > 1		 ? depths[1] - depths[0]
						 : UINT64_MAX;
	if (count && depth > depths[count - 1] && depth - depths[count - 1] > step)
		return fg_error_new("the level rises by more than one: rows are missing or sorted");
	if (count && reading->level == ABSENT && depth <= depths[0] && reading->under_total)
		return fg_error_new("'%.*s' is not indented under Total: the blanks that make the "
				    "tree are lost, or the rows sorted",
				    FG_SHOW(name));
	while (count && depths[count - 1] >= depth)
		count--;
	reading->depths.count = reading->text.sites.count = count;
	return NULL;
}

/* VTune's root. */
static bool is_total(const struct reading *reading, uint64_t depth)
{
	return fg_str_is(fg_csv_cell(&reading->row, reading->function), "Total") &&
	       reading->level == ABSENT &&
	       (!reading->depths.count || depth <= reading->depths.items[0]);
}

static struct fg_error *enter(struct reading *reading, uint64_t depth)
{
	const struct fg_csv_row *row = &reading->row;
	struct fg_symbol symbol = {
		.function = fg_csv_cell(row, reading->function),
		.module = fg_csv_cell(row, reading->module),
	};
	if (is_total(reading, depth)) {
		reading->depths.count = 0;
		reading->under_total = true;
	}
	struct fg_error *err = fail(reading, climb(reading, depth, symbol.function));
	if (err)
		return err;
	if (reading->level != ABSENT && !depth && !symbol.module.len) {
		reading->process.len = 0;
		fg_buf_add(&reading->process, symbol.function);
		return fg_buf_error(&reading->process);
	}
	if (fg_str_is(symbol.module, "[Unknown]"))
		symbol.module.len = 0;
	if (fg_str_to_u64(fg_csv_cell(row, reading->line), 10, &symbol.line) && symbol.line)
		symbol.file = fg_csv_cell(row, reading->file);
	return FG_PUSH(&reading->depths, depth) ? fg_text_reader_push(&reading->text, &symbol)
						: fg_error_no_memory();
}

/* A row that is wrong would put its callees under another caller, so only notes are skipped. */
static struct fg_error *take_row(struct reading *reading, struct fg_str line)
{
	const struct fg_csv_row *row = &reading->row;
	struct fg_error *err = fail(reading, fg_csv_split(&reading->row, line));
	struct fg_str name = fg_csv_cell(row, reading->function);
	if (err || !row->cells.count)
		return err;
	if (fg_str_is_caseless(name, reading->layout->function)) {
		reading->under_total = false;
		return NULL;
	}
	if ((row->cells.count == 1 && !row->cells.items[0].indent) ||
	    (!name.len && !reading->depths.count))
		return fg_text_reader_skip(&reading->text, "not a row of the table");
	if (row->cells.count > reading->header.cells.count)
		return fail(reading,
			    fg_error_new("more cells than the header has: a name or number "
					 "with '%c' in it has lost its quotes",
					 row->delimiter));
	if (!name.len)
		return fail(reading, fg_error_new("the row names no function"));
	uint64_t depth = row->cells.items[reading->function].indent;
	struct fg_str level = fg_csv_cell(row, reading->level);
	fg_str_drop_suffix(&level, ".0");
	if (reading->level != ABSENT && !fg_str_to_u64(level, 10, &depth))
		return fail(reading, fg_error_new("'%.*s' is no level", FG_SHOW(level)));
	bool is_sum = reading->under_total && is_total(reading, depth);
	err = enter(reading, depth);
	if (!err && is_sum)
		return fg_text_reader_skip(&reading->text,
					   "a second Total, taken for a sum of rows");
	if (!err && row->cells.count == 1)
		return fg_text_reader_skip(&reading->text, "a function with no weight");
	return err ? err : emit_weights(reading);
}

struct fg_error *fg_csv_tree_read(struct fg_source *source, struct fg_emitter *emitter,
				  const struct fg_csv_layout *layout)
{
	struct reading reading = { .text = fg_text_reader_of(source, emitter), .layout = layout };
	struct fg_str rest = { 0 }, line;
	struct fg_error *err = fg_source_read_all(source, &rest);
	err = err ? err : read_header(&reading, &rest);
	if (!err)
		err = find_decimal_mark(&reading, rest);
	bool unended = !fg_str_ends(rest, "\n");
	for (struct fg_str above = { 0 }; !err && fg_str_next_line(&rest, &line);
	     above = line.len ? line : above) {
		reading.text.line++;
		err = unended && !rest.len && fg_csv_is_cut(line, above, reading.row.delimiter)
			      ? fg_text_reader_cut(&reading.text)
			      : take_row(&reading, line);
	}
	fg_csv_row_release(&reading.header);
	fg_csv_row_release(&reading.row);
	free(reading.weights.items);
	free(reading.depths.items);
	fg_buf_release(&reading.process);
	return fg_text_reader_finish(&reading.text, err);
}
