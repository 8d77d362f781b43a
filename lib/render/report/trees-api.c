/* The trees of fg.h as the rows of fg-report. */
#include "fg.h"

#include "render/table/tree-rows.h"
#include "transform/forest/trees.h"

static struct fg_error *write_rows(const struct fg_trees *trees, const struct fg_values *values,
				   int fd)
{
	struct fg_sink sink = fg_sink_on(fd, "the rows");
	struct fg_table table = { .format = FG_TABLE_CSV, .sink = &sink };
	struct fg_tree_rows rows = {
		.down = &trees->downward.merged.tree,
		.up = &trees->upward.merged.tree,
		.values = values,
		.order = FG_ORDER_TOTAL,
		.names = trees->names.items,
	};
	struct fg_error *err = fg_tree_rows_list(&rows);
	if (!err)
		err = fg_tree_rows_write(&rows, trees->names.items, &table);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_tree_rows_release(&rows);
	fg_table_release(&table);
	fg_sink_release(&sink);
	return err;
}

struct fg_error *fg_trees_write_csv(const struct fg_trees *trees, int fd)
{
	size_t count = trees->metrics.count;
	struct fg_series_table series = { .items = fg_calloc(count, sizeof(*series.items)),
					  .count = count };
	struct fg_metric_sides *sides = fg_calloc(count, sizeof(*sides));
	struct fg_values values = { .metrics = sides, .count = count };
	struct fg_error *err = series.items && sides ? NULL : fg_error_no_memory();
	for (size_t column = 0; !err && column < count; column++) {
		series.items[column].metric = trees->metrics.items[trees->metric_of_column[column]];
		sides[column].down = &series.items[column];
	}
	if (!err)
		err = fg_series_choose(&series, NULL, NULL, &values.lead);
	if (!err)
		err = write_rows(trees, &values, fd);
	fg_series_release(&series);
	free(sides);
	return err;
}
