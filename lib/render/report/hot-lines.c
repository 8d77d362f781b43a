/* A row a source line of the whole profile, whatever functions it was compiled into. */
#include "render/report/kinds.h"
#include "render/table/write.h"
#include "render/terminal.h"

/* A line, or all of a function that has none. */
struct row {
	struct fg_frame frame; /* of the function that weighs most there */
	uint32_t function;     /* in the tallies by line */
	uint32_t file;	       /* in `files` */
	bool met;
	struct fg_str source;
	bool has_source;
};

struct file {
	uint64_t last_line;
	bool counted;
};

struct hot_lines {
	struct fg_report *report;
	const struct fg_ids *shown;
	struct row *rows; /* by item */
	struct fg_intern file_names;
	FG_ARRAY(struct file) files;
};

static bool weighs_more(const struct fg_report *report, uint32_t function, uint32_t other)
{
	uint32_t pair[] = { other, function };
	fg_values_sort(&report->values, &report->lines.costs, FG_ORDER_TOTAL, pair, 2);
	return pair[0] != other;
}

static bool note_frame(struct hot_lines *job, uint32_t frame)
{
	const struct fg_report *report = job->report;
	uint32_t item = fg_function_known(&report->functions.functions, frame);
	if (item == FG_NONE)
		return true;
	struct row *row = &job->rows[item];
	uint32_t function = fg_function_known(&report->lines.functions, frame);
	if (row->met && !weighs_more(report, function, row->function))
		return true;
	*row = (struct row){ .frame = fg_frame_parse(report->names->items[frame]),
			     .function = function,
			     .met = true };
	row->file = fg_intern(&job->file_names, row->frame.file);
	if (row->file == FG_NONE || !FG_EXTEND(&job->files, (size_t)row->file + 1))
		return false;
	struct file *file = &job->files.items[row->file];
	file->last_line = FG_MAX(file->last_line, row->frame.line);
	return true;
}

/* Libraries bring many files that are not at hand, so those get one warning between them. */
static struct fg_error *find_sources(struct hot_lines *job)
{
	const struct fg_report *report = job->report;
	const struct fg_costs *costs = &report->functions.costs;
	struct fg_listings *listings = report->opts.listings;
	struct fg_str example = { 0 };
	size_t missing = 0;
	fg_weight self = 0;
	listings->ignores_missing = true;
	for (size_t i = 0; i < job->shown->count; i++) {
		struct row *row = &job->rows[job->shown->items[i]];
		struct file *file = &job->files.items[row->file];
		struct fg_listing listing;
		if (!row->frame.file.len)
			continue;
		struct fg_error *err =
			fg_listings_get(listings, row->frame.file, file->last_line, &listing);
		if (err)
			return err;
		row->source = fg_listing_line(&listing, row->frame.line);
		row->has_source = listing.found && row->frame.line;
		if (!listing.missing)
			continue;
		self += costs->of(costs->context, job->shown->items[i], report->values.lead).self;
		example = missing ? example : row->frame.file;
		missing += !file->counted;
		file->counted = true;
	}
	if (missing)
		fg_warn(report->opts.log,
			"cannot find %zu source file%s, %s%.*s, for rows with %.2f%% of the self "
			"weight; --source-dir says where to look",
			missing, fg_plural(missing), missing > 1 ? "such as " : "",
			FG_SHOW(example),
			fg_weight_percent(self,
					  fg_values_whole(&report->values, report->values.lead)));
	return NULL;
}

/* A path loses leading folders until it fits `room`, if that is not 0. */
static void put_place(struct fg_buf *cell, const struct fg_frame *frame, size_t room)
{
	struct fg_str path = frame->file, folder;
	while (room && fg_terminal_width(path) > room && fg_str_find(path, '/'))
		fg_str_next(&path, '/', &folder);
	fg_buf_puts(cell, path.len < frame->file.len ? "…/" : "");
	fg_buf_add(cell, path);
	fg_buf_putc(cell, ':');
	fg_buf_number(cell, frame->line, 10, 1);
}

static void put_for_people(const struct row *row, struct fg_table *table)
{
	struct fg_buf *cell = fg_table_cell(table);
	if (row->frame.file.len)
		put_place(cell, &row->frame, table->format == FG_TABLE_TEXT ? table->width / 6 : 0);
	else
		fg_buf_puts(cell, FG_NO_VALUE);
	cell = fg_table_cell(table);
	if (row->has_source) {
		fg_source_line_put(cell, fg_str_trim(row->source));
	} else {
		fg_buf_puts(cell, "in ");
		fg_buf_add(cell, fg_frame_qualified(&row->frame));
	}
}

static struct fg_error *add_rows(void *context, struct fg_table *table)
{
	const struct hot_lines *job = context;
	const struct fg_report *report = job->report;
	bool people = fg_table_for_people(table);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < job->shown->count; i++) {
		uint32_t item = job->shown->items[i];
		const struct row *row = &job->rows[item];
		if (!people) {
			fg_buf_add(fg_table_cell(table), fg_frame_qualified(&row->frame));
			fg_buf_add(fg_table_cell(table), row->frame.file);
			struct fg_buf *line = fg_table_cell(table);
			if (row->frame.file.len)
				fg_buf_number(line, row->frame.line, 10, 1);
		}
		fg_values_cells(&report->values, &report->functions.costs, item, table);
		if (people)
			put_for_people(row, table);
		else
			fg_buf_add(fg_table_cell(table), row->source);
		err = fg_table_end_row(table, 0);
	}
	return err;
}

static void add_columns(const struct fg_values *values, struct fg_table *table)
{
	bool people = fg_table_for_people(table);
	if (!people) {
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("file"));
		fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("line"));
	}
	fg_values_columns(values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("line"));
	fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("source"));
}

struct fg_error *fg_report_hot_lines(struct fg_report *report, const struct fg_ids *shown,
				     struct fg_table *table)
{
	const struct fg_functions *items = &report->functions.functions;
	struct hot_lines job = { .report = report,
				 .shown = shown,
				 .rows = fg_calloc(items->names.count, sizeof(*job.rows)) };
	bool good = job.rows;
	for (uint32_t frame = 0; good && frame < items->of_frame.count; frame++)
		good = note_frame(&job, frame);
	struct fg_error *err = good ? find_sources(&job) : fg_error_no_memory();
	if (!err) {
		add_columns(&report->values, table);
		err = fg_table_write(table, add_rows, &job);
	}
	free(job.rows);
	fg_intern_release(&job.file_names);
	free(job.files.items);
	return err;
}
