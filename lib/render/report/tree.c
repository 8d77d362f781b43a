/* A row a node of the call tree. */
#include "render/report/kinds.h"
#include "render/table/tree-rows.h"

/* What no row can weigh less than in all metrics, so that the tree need not hold lighter ones. */
static fg_weight least_total(const struct fg_values *values)
{
	fg_weight least = FG_WEIGHT_LIMIT;
	for (uint32_t metric = 0; metric < values->count; metric++) {
		const struct fg_series *series = fg_values_series(values, metric);
		least = FG_MIN(least, series->total);
		if (values->differential)
			least = FG_MIN(least, series->total_before);
	}
	return fg_weight_share(values->least_percent, values->whole ? values->whole : least, true);
}

static struct fg_error *build(const struct fg_report *report, bool upward, struct fg_tree *tree)
{
	const struct fg_series_table *table = &report->view.series;
	const struct fg_intern *label_sets = &report->profile.label_sets;
	uint32_t *columns = fg_calloc(label_sets->count, sizeof(*columns));
	if (!columns)
		return fg_error_no_memory();
	bool any = false;
	for (size_t set = 0; set < label_sets->count; set++) {
		uint32_t series = fg_intern_find(&table->keys, label_sets->items[set]);
		uint32_t metric = report->metric_of_series[series];
		bool taken = metric != FG_NONE &&
			     (report->metrics.items[metric].up == &table->items[series]) == upward;
		columns[set] = taken ? metric : FG_NONE;
		any |= taken;
	}
	struct fg_values values = report->values;
	values.upward = upward;
	struct fg_tree_opts opts = { .column_of_label_set = columns,
				     .columns = values.count,
				     .least_total = least_total(&values) };
	struct fg_error *err = any ? fg_tree_build(tree, &report->profile, &opts) : NULL;
	free(columns);
	return err;
}

struct fg_error *fg_report_tree(struct fg_report *report, struct fg_table *table)
{
	struct fg_tree down = { 0 }, up = { 0 };
	struct fg_tree_rows rows = {
		.down = &down,
		.up = &up,
		.values = &report->values,
		.order = report->opts.order,
		.max_depth = report->opts.max_depth,
		.max_rows = report->opts.max_rows,
	};
	struct fg_error *err = build(report, false, &down);
	if (!err)
		err = build(report, true, &up);
	if (!err)
		err = fg_tree_rows_list(&rows);
	if (!err)
		err = fg_tree_rows_write(&rows, report->names->items, table);
	report->rows = rows.count;
	fg_tree_rows_release(&rows);
	fg_tree_release(&down);
	fg_tree_release(&up);
	return err;
}
