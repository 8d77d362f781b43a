/* A row a node of the call tree. */
#include "render/report/kinds.h"
#include "render/table/tree-rows.h"
#include "stack/tree/build.h"

/* What no row of one metric's side can weigh less than, so that the tree need not hold them. */
static fg_weight least_total(const struct fg_values *values, bool callers)
{
	const struct fg_series *series = fg_sides_get(values->metrics, callers);
	fg_weight least =
		values->differential ? FG_MIN(series->total, series->total_before) : series->total;
	return fg_weight_share(values->least_percent, values->whole ? values->whole : least, true);
}

struct fg_error *fg_report_tree(struct fg_report *report, struct fg_table *table)
{
	struct fg_series_table *series = &report->series;
	const struct fg_intern *label_sets = &report->profile.label_sets;
	for (size_t set = 0; set < label_sets->count; set++)
		if (!FG_PUSH(&series->of_label_set,
			     fg_intern_find(&series->keys, label_sets->items[set])))
			return fg_error_no_memory();

	const struct fg_values *values = &report->values;
	struct fg_tree trees[2] = { 0 };
	struct fg_tree_source source;
	struct fg_error *err = fg_tree_source_init(&source, &report->profile, series);
	for (unsigned side = 0; !err && side < FG_COUNT(trees); side++)
		err = fg_tree_build(&trees[side], &source, values->metrics, values->count, side,
				    least_total(values, side));
	fg_tree_source_release(&source);
	struct fg_tree_rows rows = {
		.trees = { &trees[0], &trees[1] },
		.values = values,
		.names = report->names->items,
		.order = report->opts.order,
		.max_depth = report->opts.max_depth,
		.max_rows = report->opts.max_rows,
	};
	if (!err)
		err = fg_tree_rows_write(&rows, table);
	report->rows = table->rows;
	fg_tree_release(&trees[0]);
	fg_tree_release(&trees[1]);
	return err;
}
