/* A row a function. */
#include "render/report/kinds.h"

static struct fg_error *write_rows(struct fg_report *report, const struct fg_ids *functions,
				   struct fg_table *table)
{
	const struct fg_costs *costs = &report->functions.costs;
	/* People read the numbers first, which also leaves the names the rest of the line. */
	bool people = fg_table_for_people(table);
	if (!people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_values_columns(&report->values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("function"));

	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < functions->count; i++) {
		struct fg_str name = costs->names[functions->items[i]];
		if (!people)
			fg_buf_add(fg_table_cell(table), name);
		fg_values_cells(&report->values, costs, functions->items[i], table);
		if (people)
			fg_buf_add(fg_table_cell(table), name);
		err = fg_table_end_row(table, 0);
	}
	report->rows = table->rows;
	return err ? err : fg_table_finish(table);
}

struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table)
{
	struct fg_ids functions = { 0 };
	if (!FG_EXTEND(&functions, report->functions.functions.names.count))
		return fg_error_no_memory();
	for (size_t function = 0; function < functions.count; function++)
		functions.items[function] = function;
	fg_report_rank(report, &functions);
	struct fg_error *err = write_rows(report, &functions, table);
	free(functions.items);
	return err;
}
