/* A row a function. */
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

struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table)
{
	struct flat flat = { .report = report };
	if (!FG_EXTEND(&flat.functions, report->functions.functions.names.count))
		return fg_error_no_memory();
	for (size_t function = 0; function < flat.functions.count; function++)
		flat.functions.items[function] = function;
	fg_report_rank(report, &flat.functions);
	report->rows = flat.functions.count;

	/* People read the numbers first, which also leaves the names the rest of the line. */
	bool people = fg_table_for_people(table);
	if (!people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_values_columns(&report->values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("function"));
	struct fg_error *err = fg_table_write(table, add_rows, &flat);
	free(flat.functions.items);
	return err;
}
