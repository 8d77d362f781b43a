/* A row a function, file or module; hot-lines.c writes those of lines. */
#include "render/report/kinds.h"
#include "render/table/write.h"

struct flat {
	const struct fg_report *report;
	struct fg_ids functions;
};

static struct fg_error *add_rows(void *context, struct fg_table *table)
{
	const struct flat *flat = context;
	const struct fg_costs *costs = &flat->report->functions.costs;
	bool people = fg_table_for_people(table);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < flat->functions.count; i++) {
		uint32_t function = flat->functions.items[i];
		if (!people)
			fg_buf_add(fg_table_cell(table), costs->names[function]);
		fg_values_cells(&flat->report->values, costs, function, table);
		if (people)
			fg_buf_add(fg_table_cell(table), costs->names[function]);
		err = fg_table_end_row(table, 0);
	}
	return err;
}

static struct fg_error *write_rows(struct flat *flat, struct fg_table *table)
{
	static const char *const headings[] = {
		[FG_ROW_FUNCTION] = "function",
		[FG_ROW_FILE] = "file",
		[FG_ROW_MODULE] = "module",
	};
	const struct fg_report *report = flat->report;
	/* People read the numbers first, which also leaves the names the rest of the line. */
	bool people = fg_table_for_people(table);
	if (!people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_values_columns(&report->values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL),
				fg_str(headings[report->opts.row]));
	return fg_table_write(table, add_rows, flat);
}

/* A table in which no frame has what a row is would say nothing. */
static struct fg_error *check_parts(const struct fg_report *report)
{
	const struct fg_functions *items = &report->functions.functions;
	bool of_modules = report->opts.row == FG_ROW_MODULE;
	if (report->opts.row == FG_ROW_FUNCTION || !items->names.count)
		return NULL;
	for (uint32_t id = 0; id < items->of_frame.count; id++) {
		struct fg_frame frame = fg_frame_parse(report->names->items[id]);
		if ((of_modules ? frame.module : frame.file).len)
			return NULL;
	}
	return of_modules ? fg_error_new("no frame has a module; in folded text they need "
					 "fg-collapse --modules")
			  : fg_error_new("no frame has a source line; they need debug information "
					 "and, in folded text, fg-collapse --lines");
}

struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table)
{
	struct flat flat = { .report = report };
	struct fg_error *err = check_parts(report);
	if (err)
		return err;
	if (!FG_EXTEND(&flat.functions, report->functions.functions.names.count))
		return fg_error_no_memory();
	for (size_t function = 0; function < flat.functions.count; function++)
		flat.functions.items[function] = function;
	fg_report_rank(report, &flat.functions);
	report->rows = flat.functions.count;
	err = report->opts.row == FG_ROW_LINE ? fg_report_hot_lines(report, &flat.functions, table)
					      : write_rows(&flat, table);
	free(flat.functions.items);
	return err;
}
