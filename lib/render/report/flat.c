/* A row a function. */
#include "render/report/tallies.h"

static struct fg_error *write_rows(struct fg_report *report, const struct fg_tallies *tallies,
				   const struct fg_ids *functions, struct fg_table *table)
{
	/* People read the numbers first, which also leaves the names the rest of the line. */
	bool people = fg_table_for_people(table);
	if (!people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_values_columns(&report->values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("function"));

	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < functions->count; i++) {
		struct fg_str name = tallies->costs.names[functions->items[i]];
		if (!people)
			fg_buf_add(fg_table_cell(table), name);
		fg_values_cells(&report->values, &tallies->costs, functions->items[i], table);
		if (people)
			fg_buf_add(fg_table_cell(table), name);
		err = fg_table_end_row(table, 0);
	}
	report->rows = table->rows;
	return err ? err : fg_table_finish(table);
}

struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table)
{
	struct fg_tallies tallies;
	struct fg_ids functions = { 0 };
	struct fg_error *err = fg_tallies_count(&tallies, report, false);
	for (uint32_t function = 0; !err && function < tallies.functions.names.count; function++)
		err = FG_PUSH(&functions, function) ? NULL : fg_error_no_memory();
	if (!err) {
		fg_tallies_rank(&tallies, report, &functions);
		err = write_rows(report, &tallies, &functions, table);
	}
	if (!err && !report->rows)
		fg_report_explain_empty(report);
	free(functions.items);
	fg_tallies_release(&tallies);
	return err;
}
