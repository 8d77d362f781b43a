/* A row a source line. People get a table a function, and programs one for all. */
#include "render/report/kinds.h"
#include "render/report/listing.h"
#include "render/table/write.h"
#include "stack/frame.h"

enum {
	CONTEXT = 2,	  /* lines shown around those that weigh something */
	LONGEST_GAP = 20, /* of lines without weight that are still shown whole */
	TAB_STOP = 8,
};

/* A line of a function. */
struct position {
	uint32_t function;
	uint32_t item; /* in the tallies by line */
	uint64_t line;
	struct fg_str file;
};

struct source_file {
	struct fg_listing listing;
	bool complained;
};

struct annotation {
	struct fg_report *report;
	struct fg_table *table;
	struct fg_values values; /* the report's, but every line with a weight counts */
	const struct fg_tallies *functions, *lines;
	struct fg_ids chosen;		     /* the functions to show */
	FG_ARRAY(struct position) positions; /* by function, then line */
	struct fg_intern file_names;	     /* as frames have them */
	FG_ARRAY(struct source_file) files;  /* by id in those; each is read once */

	/* Of the function that is being written. */
	const struct position *first, *end;
	const struct fg_listing *listing;
};

static int compare_positions(const void *a, const void *b)
{
	const struct position *first = a, *second = b;
	return first->function != second->function ? FG_COMPARE(first->function, second->function)
						   : FG_COMPARE(first->line, second->line);
}

/* The function of a frame, or FG_NONE if no stack has the frame. */
static uint32_t counted(const struct fg_tallies *tallies, uint32_t frame)
{
	return tallies->functions.of_frame.items[frame] - 1;
}

static bool add_position(struct annotation *job, uint32_t frame, bool *has_position)
{
	struct fg_frame parts = fg_frame_parse(job->report->names->items[frame]);
	struct position position = { counted(job->functions, frame), counted(job->lines, frame),
				     parts.line, parts.file };
	if (!position.file.len || has_position[position.item] ||
	    !fg_values_show(&job->values, &job->lines->costs, position.item))
		return true;
	has_position[position.item] = true;
	return FG_PUSH(&job->positions, position);
}

/* A function matches if any of its frames does. */
static struct fg_error *gather(struct annotation *job, struct fg_matcher *matcher)
{
	size_t frames = job->functions->functions.of_frame.count;
	bool *matched = fg_calloc(job->functions->functions.names.count, sizeof(*matched));
	bool *has_position = fg_calloc(job->lines->functions.names.count, sizeof(*has_position));
	bool good = matched && has_position;
	for (uint32_t frame = 0; good && frame < frames; frame++) {
		uint32_t function = counted(job->functions, frame);
		if (function != FG_NONE && !matched[function] && fg_matches(matcher, frame)) {
			matched[function] = true;
			good = FG_PUSH(&job->chosen, function);
		}
	}
	for (uint32_t frame = 0; good && frame < frames; frame++) {
		uint32_t function = counted(job->functions, frame);
		good = function == FG_NONE || !matched[function] ||
		       add_position(job, frame, has_position);
	}
	free(matched);
	free(has_position);
	if (job->positions.count)
		qsort(job->positions.items, job->positions.count, sizeof(struct position),
		      compare_positions);
	return good ? fg_matching_error(matcher->matching) : fg_error_no_memory();
}

/* The index of the first position that is not of an earlier function. */
static size_t first_position(const struct annotation *job, uint32_t function)
{
	size_t low = 0, high = job->positions.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (job->positions.items[middle].function < function)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct fg_error *drop_functions_without_lines(struct annotation *job)
{
	size_t kept = 0, dropped = 0;
	const struct fg_costs *costs = &job->functions->costs;
	struct fg_str example = { 0 };
	fg_weight most = 0;
	for (size_t i = 0; i < job->chosen.count; i++) {
		uint32_t function = job->chosen.items[i];
		if (first_position(job, function) < first_position(job, function + 1)) {
			job->chosen.items[kept++] = function;
		} else if (fg_values_show(&job->values, costs, function)) {
			fg_weight total =
				costs->of(costs->context, function, job->values.lead).total;
			if (!dropped++ || total > most) {
				most = total;
				example = costs->names[function];
			}
		}
	}
	job->chosen.count = kept;
	if (dropped && !kept)
		return fg_error_new("'%.*s' has no source lines; they need debug information and, "
				    "in folded text, fg-collapse --lines",
				    FG_SHOW(example));
	if (dropped)
		fg_warn(job->report->opts.log,
			"left out %zu of %zu matching functions, such as '%.*s' with a total of "
			"%.2f%%, which have no source lines; they need debug information",
			dropped, dropped + kept, FG_SHOW(example),
			fg_weight_percent(most, fg_values_whole(&job->values, job->values.lead)));
	return NULL;
}

static void complain(const struct fg_log *log, struct source_file *file,
		     const struct position *last, const struct fg_error *err)
{
	file->complained = true;
	if (err)
		fg_warn(log, "no source is shown: %s", fg_error_message(err));
	else if (!file->listing.found)
		fg_warn(log, "cannot find the source file %.*s; --source-dir says where to look",
			FG_SHOW(last->file));
	else
		fg_warn(log,
			"%s has no line %llu, so it is not the source that was profiled; "
			"--source-dir says where to look",
			fg_buf_cstr(&file->listing.path), (unsigned long long)last->line);
}

/* Turns to a function, and loads its source. A file that cannot be read is only a warning. */
static struct fg_error *start_function(struct annotation *job, uint32_t function)
{
	static const struct fg_listing none;
	const struct fg_report_opts *opts = &job->report->opts;
	job->first = job->positions.items + first_position(job, function);
	job->end = job->positions.items + first_position(job, function + 1);
	job->report->rows += job->end - job->first;
	const struct position *last = job->end - 1;
	uint32_t id = fg_intern(&job->file_names, last->file);
	bool is_new = id == job->files.count;
	if (id == FG_NONE || !FG_EXTEND(&job->files, (size_t)id + 1))
		return fg_error_no_memory();
	struct source_file *file = &job->files.items[id];
	struct fg_error *err = is_new ? fg_listing_load(&file->listing, last->file,
							opts->source_dirs, opts->source_dir_count)
				      : NULL;
	if (fg_error_is_shortage(err))
		return err;
	bool fits = file->listing.found && last->line <= file->listing.lines.count;
	if (!fits && !file->complained)
		complain(opts->log, file, last, err);
	fg_error_free(err);
	job->listing = fits ? &file->listing : &none;
	return NULL;
}

static void put_without_tabs(struct fg_buf *cell, struct fg_str text)
{
	size_t start = cell->len;
	for (size_t i = 0; i < text.len; i++) {
		if (text.data[i] != '\t')
			fg_buf_putc(cell, text.data[i]);
		else
			fg_buf_printf(cell, "%*s", (int)(TAB_STOP - (cell->len - start) % TAB_STOP),
				      "");
	}
}

/* Without `costs`, they are blank. */
static void put_numbers(struct annotation *job, const struct fg_costs *costs, uint32_t item)
{
	if (costs)
		fg_values_cells(&job->values, costs, item, job->table);
	for (size_t column = 2; !costs && column < job->table->columns.count; column++)
		fg_table_cell(job->table);
}

static struct fg_error *line_row(struct annotation *job, const struct fg_costs *costs,
				 uint32_t item, uint64_t line)
{
	put_numbers(job, costs, item);
	fg_buf_number(fg_table_cell(job->table), line, 10, 1);
	put_without_tabs(fg_table_cell(job->table), fg_listing_line(job->listing, line));
	return fg_table_end_row(job->table, 0);
}

static struct fg_error *ellipsis_row(struct annotation *job)
{
	put_numbers(job, NULL, 0);
	fg_buf_puts(fg_table_cell(job->table), "…");
	fg_table_cell(job->table);
	return fg_table_end_row(job->table, 0);
}

/* It names a file that was found elsewhere, which might be a namesake. */
static struct fg_error *function_row(struct annotation *job, const struct position *position)
{
	put_numbers(job, &job->functions->costs, position->function);
	fg_buf_puts(fg_table_cell(job->table), "all");
	struct fg_buf *cell = fg_table_cell(job->table);
	struct fg_str path = fg_buf_str(&job->listing->path);
	if (job->listing->found && !fg_str_equal(path, position->file)) {
		fg_buf_puts(cell, "from ");
		fg_buf_add(cell, path);
	}
	return fg_table_end_row(job->table, 0);
}

static struct fg_error *context_rows(struct annotation *job, uint64_t first, uint64_t end)
{
	struct fg_error *err = NULL;
	for (uint64_t line = first; !err && line < end && line <= job->listing->lines.count; line++)
		err = line_row(job, NULL, 0, line);
	return err;
}

/* The source between two lines that weigh something; `previous` is 0 before the first. */
static struct fg_error *gap_rows(struct annotation *job, uint64_t previous, uint64_t next)
{
	if (!job->listing->found)
		return NULL;
	if (previous && next - previous - 1 <= LONGEST_GAP)
		return context_rows(job, previous + 1, next);
	struct fg_error *err =
		previous ? context_rows(job, previous + 1, previous + 1 + CONTEXT) : NULL;
	if (!err && previous)
		err = ellipsis_row(job);
	return err ? err : context_rows(job, next > CONTEXT ? next - CONTEXT : 1, next);
}

static struct fg_error *listing_rows(void *context, struct fg_table *table)
{
	(void)table;
	struct annotation *job = context;
	struct fg_error *err = function_row(job, job->first);
	uint64_t line = 0;
	for (const struct position *position = job->first; !err && position < job->end;
	     position++) {
		err = gap_rows(job, line, position->line);
		line = position->line;
		if (!err)
			err = line_row(job, &job->lines->costs, position->item, line);
	}
	return err || !line ? err : context_rows(job, line + 1, line + 1 + CONTEXT);
}

static struct fg_error *write_listings(struct annotation *job, struct fg_table *table)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < job->chosen.count; i++) {
		uint32_t function = job->chosen.items[i];
		fg_buf_puts(&table->sink->buf, i ? "\n" : "");
		fg_values_columns(&job->values, table);
		fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("line"));
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL),
				job->functions->costs.names[function]);
		err = start_function(job, function);
		if (!err)
			err = fg_table_write(table, listing_rows, job);
		fg_table_release(table);
		/* Once is enough to hear that columns did not fit. */
		table->log = NULL;
	}
	return err;
}

static struct fg_error *record_rows(void *context, struct fg_table *table)
{
	struct annotation *job = context;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < job->chosen.count; i++) {
		err = start_function(job, job->chosen.items[i]);
		for (const struct position *position = job->first; !err && position < job->end;
		     position++) {
			fg_buf_add(fg_table_cell(table),
				   job->functions->costs.names[position->function]);
			fg_buf_add(fg_table_cell(table), position->file);
			fg_buf_number(fg_table_cell(table), position->line, 10, 1);
			fg_values_cells(&job->values, &job->lines->costs, position->item, table);
			fg_buf_add(fg_table_cell(table),
				   fg_listing_line(job->listing, position->line));
			err = fg_table_end_row(table, 0);
		}
	}
	return err;
}

static struct fg_error *write_records(struct annotation *job, struct fg_table *table)
{
	fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("file"));
	fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("line"));
	fg_values_columns(&job->values, table);
	fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("source"));
	return fg_table_write(table, record_rows, job);
}

struct fg_error *fg_report_annotate(struct fg_report *report, struct fg_table *table)
{
	struct annotation job = {
		.report = report,
		.table = table,
		.values = report->values,
		.functions = &report->functions,
		.lines = &report->lines,
	};
	job.values.least_percent = 0;
	struct fg_error *err = gather(&job, report->opts.annotated);
	if (!err)
		err = drop_functions_without_lines(&job);
	if (!err) {
		fg_report_rank(report, &job.chosen);
		err = (fg_table_for_people(table) ? write_listings : write_records)(&job, table);
	}
	free(job.chosen.items);
	free(job.positions.items);
	for (size_t i = 0; i < job.files.count; i++)
		fg_listing_release(&job.files.items[i].listing);
	free(job.files.items);
	fg_intern_release(&job.file_names);
	return err;
}
