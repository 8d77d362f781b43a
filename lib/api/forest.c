/* Trees from a caller's forest. */
#include <math.h>

#include "api/trees.h"
#include "base/sized.h"

static bool has_columns(const struct fg_forest *forest)
{
	bool all = forest->parents && forest->names && forest->values &&
		   (forest->extras || !forest->extra_count);
	for (size_t i = 0; all && i < forest->metric_count; i++)
		all = forest->values[i];
	for (size_t i = 0; all && i < forest->extra_count; i++)
		all = forest->extras[i];
	return all;
}

static struct fg_error *check_forest(const struct fg_forest *forest)
{
	if (!forest->metric_count)
		return fg_error_new("a forest needs at least one metric");
	if (forest->frame_count >= FG_NONE - 1)
		return fg_error_new("the forest is over the limit of %u frames", FG_NONE - 2);
	if (forest->frame_count && !has_columns(forest))
		return fg_error_new("a column of the forest is NULL; only the keys may be");
	for (size_t metric = 0; metric < forest->metric_count; metric++) {
		for (size_t frame = 0; frame < forest->frame_count; frame++) {
			double value = forest->values[metric][frame];
			if (!isfinite(value) || value < 0)
				return fg_error_new("frame %zu: its value of metric %zu is %s",
						    frame, metric,
						    isfinite(value) ? "negative" : "not finite");
		}
	}
	return NULL;
}

/* A name may hold any byte, so these series are not made from labels. */
static struct fg_error *list_metrics(struct fg_trees *trees, const struct fg_forest *forest)
{
	struct fg_series_table *table = &trees->series;
	for (size_t i = 0; i < forest->metric_count; i++) {
		struct fg_str name = fg_str(forest->metrics ? forest->metrics[i] : NULL);
		if (!name.len && forest->metric_count > 1)
			return fg_error_new("metric %zu needs a name, as there are several", i);
		uint32_t id = fg_intern(&table->keys, name);
		if (id == FG_NONE ||
		    !FG_PUSH(table, (struct fg_series){ .metric = table->keys.items[id] }))
			return fg_error_no_memory();
		if (id != i)
			return fg_error_new("two metrics are named '%.*s'", FG_SHOW(name));
	}
	trees->metric_numbers = fg_intern_sorted(&table->keys);
	return trees->metric_numbers ? fg_sides_list(&trees->metrics, table) : fg_error_no_memory();
}

static struct fg_error *fill(struct fg_trees *trees, const void *input,
			     const struct fg_trees_query *query)
{
	struct fg_forest forest;
	struct fg_filtered filtered = { 0 };
	struct fg_error *err = fg_sized_copy(&forest, sizeof(forest), input, "fg_forest");
	if (!err)
		err = check_forest(&forest);
	if (!err)
		err = list_metrics(trees, &forest);
	if (!err)
		err = fg_forest_filter(&forest, query->steps, query->pivot, trees->metric_numbers,
				       &trees->names, &filtered);
	struct fg_published_tree *callees = &trees->sides[0], *callers = &trees->sides[1];
	callers->tree.leaf_first = true;
	if (!err && query->view != FG_BOTTOM_UP)
		err = fg_forest_merge(&filtered, &callees->tree, &callees->members);
	if (!err && query->view != FG_TOP_DOWN)
		err = fg_forest_merge(&filtered, &callers->tree, &callers->members);
	fg_filtered_release(&filtered);
	return err;
}

struct fg_error *fg_trees_new(const struct fg_forest *forest, const struct fg_trees_opts *opts,
			      struct fg_trees **trees)
{
	return fg_trees_make(fill, forest, opts, trees);
}
