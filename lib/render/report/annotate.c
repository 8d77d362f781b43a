/* A row a source line. People get a table a function, and programs one for all. */
#include "render/report/kinds.h"
#include "render/source/excerpt.h"
#include "render/table/write.h"

struct annotation {
	struct fg_report *report;
	struct fg_table *table;
	struct fg_values values; /* the report's, but every line with a weight counts */
	const struct fg_tallies *functions, *lines;
	bool *matched;	      /* by function */
	struct fg_ids chosen; /* the functions to show */
	struct fg_positions positions;

	/* Of the function that is being written. */
	const struct fg_position *first;
	struct fg_excerpt excerpt;
};

static bool is_shown(void *context, const struct fg_position *position)
{
	const struct annotation *job = context;
	return job->matched[position->function] &&
	       fg_values_show(&job->values, &job->lines->costs, position->item);
}

/* A function matches if any of its frames does. */
static struct fg_error *gather(struct annotation *job, struct fg_matcher *matcher)
{
	const struct fg_functions *functions = &job->functions->functions;
	job->matched = fg_calloc(functions->names.count, sizeof(*job->matched));
	bool good = job->matched;
	for (uint32_t frame = 0; good && frame < functions->of_frame.count; frame++) {
		uint32_t function = fg_function_known(functions, frame);
		if (function != FG_NONE && !job->matched[function] && fg_matches(matcher, frame)) {
			job->matched[function] = true;
			good = FG_PUSH(&job->chosen, function);
		}
	}
	struct fg_error *err = good ? fg_matching_error(matcher->matching) : fg_error_no_memory();
	return err ? err
		   : fg_positions_gather(&job->positions, functions, &job->lines->functions,
					 is_shown, job);
}

static struct fg_error *drop_functions_without_lines(struct annotation *job)
{
	size_t kept = 0, dropped = 0;
	const struct fg_costs *costs = &job->functions->costs;
	struct fg_str example = { 0 };
	fg_weight most = 0;
	for (size_t i = 0; i < job->chosen.count; i++) {
		uint32_t function = job->chosen.items[i];
		size_t lines;
		if (fg_positions_of(&job->positions, function, &lines)) {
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

/* Turns to a function, and loads its source. */
static struct fg_error *start_function(struct annotation *job, uint32_t function)
{
	size_t count;
	job->first = fg_positions_of(&job->positions, function, &count);
	job->report->rows += count;
	return fg_excerpt_make(&job->excerpt, job->report->opts.listings, job->first, count);
}

/* Without `costs`, they are blank. */
static void put_numbers(struct annotation *job, const struct fg_costs *costs, uint32_t item)
{
	if (costs)
		fg_values_cells(&job->values, costs, item, job->table);
	for (size_t column = 2; !costs && column < job->table->columns.count; column++)
		fg_table_cell(job->table);
}

static struct fg_error *line_row(struct annotation *job, const struct fg_excerpt_row *row)
{
	const struct fg_position *position = row->position;
	put_numbers(job, position ? &job->lines->costs : NULL, position ? position->item : 0);
	if (row->is_gap)
		fg_buf_puts(fg_table_cell(job->table), "…");
	else
		fg_buf_number(fg_table_cell(job->table), row->line, 10, 1);
	fg_listing_put_line(fg_table_cell(job->table), &job->excerpt.listing, row->line);
	return fg_table_end_row(job->table, 0);
}

/* It names a file that was found elsewhere, which might be a namesake. */
static struct fg_error *function_row(struct annotation *job, const struct fg_position *position)
{
	put_numbers(job, &job->functions->costs, position->function);
	fg_buf_puts(fg_table_cell(job->table), "all");
	struct fg_buf *cell = fg_table_cell(job->table);
	const struct fg_listing *listing = &job->excerpt.listing;
	if (listing->found && !fg_str_equal(listing->path, position->file)) {
		fg_buf_puts(cell, "from ");
		fg_buf_add(cell, listing->path);
	}
	return fg_table_end_row(job->table, 0);
}

static struct fg_error *listing_rows(void *context, struct fg_table *table)
{
	(void)table;
	struct annotation *job = context;
	struct fg_error *err = function_row(job, job->first);
	for (size_t i = 0; !err && i < job->excerpt.rows.count; i++)
		err = line_row(job, &job->excerpt.rows.items[i]);
	return err;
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
			err = fg_table_write_one_of_many(table, listing_rows, job);
	}
	return err;
}

static struct fg_error *record_rows(void *context, struct fg_table *table)
{
	struct annotation *job = context;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < job->chosen.count; i++) {
		err = start_function(job, job->chosen.items[i]);
		for (size_t row = 0; !err && row < job->excerpt.rows.count; row++) {
			const struct fg_position *position = job->excerpt.rows.items[row].position;
			if (!position)
				continue;
			fg_buf_add(fg_table_cell(table),
				   job->functions->costs.names[position->function]);
			fg_buf_add(fg_table_cell(table), position->file);
			fg_buf_number(fg_table_cell(table), position->line, 10, 1);
			fg_values_cells(&job->values, &job->lines->costs, position->item, table);
			fg_buf_add(fg_table_cell(table),
				   fg_listing_line(&job->excerpt.listing, position->line));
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
	free(job.matched);
	free(job.excerpt.rows.items);
	return err;
}
