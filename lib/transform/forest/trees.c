#include "transform/forest/trees.h"

#include <math.h>

#include "base/sized.h"

static struct fg_error *check_opts(const struct fg_trees_opts *opts)
{
	if ((unsigned)opts->view > FG_PIVOT)
		return fg_error_new("unknown view %d", (int)opts->view);
	if (opts->flags &
	    ~(FG_MATCH_ANY_CASE | FG_MATCH_LITERAL | FG_MATCH_WHOLE | FG_PIVOT_OUTERMOST))
		return fg_error_new("unknown flags in %#x", opts->flags);
	if (opts->view == FG_PIVOT && !opts->pivot)
		return fg_error_new("the view FG_PIVOT needs a pivot pattern");
	if (opts->view != FG_PIVOT && opts->pivot)
		return fg_error_new("a pivot pattern needs the view FG_PIVOT");
	return NULL;
}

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

static struct fg_error *name_metrics(const struct fg_forest *forest, struct fg_intern *metrics)
{
	for (size_t i = 0; i < forest->metric_count; i++) {
		struct fg_str name = fg_str(forest->metrics ? forest->metrics[i] : NULL);
		if (!name.len && forest->metric_count > 1)
			return fg_error_new("metric %zu needs a name, as there are several", i);
		uint32_t id = fg_intern(metrics, name);
		if (id == FG_NONE)
			return fg_error_no_memory();
		if (id != i)
			return fg_error_new("two metrics are named '%.*s'", FG_SHOW(name));
	}
	return NULL;
}

static void fill_columns(struct fg_half *half, size_t column, bool upward, double *self,
			 double *cumulative)
{
	const struct fg_tree *tree = &half->merged.tree;
	for (size_t row = 1; row < tree->count; row++) {
		struct fg_cost cost = fg_tree_cost(tree, row, column, upward);
		cumulative[row - 1] = fg_weight_to_double(cost.total);
		self[row - 1] = fg_weight_to_double(cost.self);
	}
}

static struct fg_error *publish(struct fg_trees *trees, bool upward)
{
	static const uint32_t no_members[] = { 0 };
	struct fg_half *half = upward ? &trees->upward : &trees->downward;
	size_t metric_count = trees->metrics.count;
	const struct fg_merged *merged = &half->merged;
	size_t count = merged->representatives.count;
	half->parents = fg_calloc(count, sizeof(*half->parents));
	half->values = fg_calloc(count, 2 * metric_count * sizeof(*half->values));
	half->columns = fg_calloc(2 * metric_count, sizeof(*half->columns));
	if (!half->parents || !half->values || !half->columns)
		return fg_error_no_memory();

	for (size_t node = 0; node < count; node++) {
		uint32_t row = merged->tree.parent[node + 1];
		half->parents[node] = row ? row - 1 : FG_NO_PARENT;
	}
	for (size_t column = 0; column < metric_count; column++) {
		size_t metric = trees->metric_of_column[column];
		double *self = half->values + 2 * metric * count, *cumulative = self + count;
		fill_columns(half, column, upward, self, cumulative);
		half->columns[metric] = self;
		half->columns[metric_count + metric] = cumulative;
	}
	half->nodes = (struct fg_nodes){
		.count = count,
		.parents = half->parents,
		.self = half->columns,
		.cumulative = half->columns + metric_count,
		.frames = merged->representatives.items,
		.member_starts = count ? merged->member_starts.items : no_members,
		.members = merged->members.items,
	};
	return NULL;
}

static struct fg_error *build(struct fg_trees *trees, const struct fg_forest *forest,
			      const struct fg_trees_opts *opts)
{
	trees->metric_of_column = fg_intern_sorted(&trees->metrics);
	if (!trees->metric_of_column)
		return fg_error_no_memory();
	struct fg_sifted sifted;
	bool pivots = opts->view == FG_PIVOT;
	struct fg_error *err =
		fg_sift(forest, opts, trees->metric_of_column, &trees->names, &sifted);
	if (!err && opts->view != FG_BOTTOM_UP)
		err = fg_merge_downward(&sifted, pivots, &trees->downward.merged);
	if (!err && opts->view != FG_TOP_DOWN)
		err = fg_merge_upward(&sifted, pivots, &trees->upward.merged);
	fg_sifted_release(&sifted);
	if (!err)
		err = publish(trees, false);
	return err ? err : publish(trees, true);
}

struct fg_error *fg_trees_new(const struct fg_forest *forest, const struct fg_trees_opts *opts,
			      struct fg_trees **trees)
{
	struct fg_forest known_forest;
	struct fg_trees_opts known_opts;
	*trees = calloc(1, sizeof(**trees));
	if (!*trees)
		return fg_error_no_memory();
	struct fg_error *err =
		fg_sized_copy(&known_forest, sizeof(known_forest), forest, "fg_forest");
	if (!err)
		err = fg_sized_copy(&known_opts, sizeof(known_opts), opts, "fg_trees_opts");
	if (!err)
		err = check_opts(&known_opts);
	if (!err)
		err = check_forest(&known_forest);
	if (!err)
		err = name_metrics(&known_forest, &(*trees)->metrics);
	if (!err)
		err = build(*trees, &known_forest, &known_opts);
	if (err) {
		fg_trees_free(*trees);
		*trees = NULL;
	}
	return err;
}

static void release_half(struct fg_half *half)
{
	fg_merged_release(&half->merged);
	free(half->parents);
	free(half->values);
	free(half->columns);
}

void fg_trees_free(struct fg_trees *trees)
{
	if (!trees)
		return;
	release_half(&trees->downward);
	release_half(&trees->upward);
	fg_intern_release(&trees->names);
	fg_intern_release(&trees->metrics);
	free(trees->metric_of_column);
	free(trees);
}

const struct fg_nodes *fg_trees_downward(const struct fg_trees *trees)
{
	return &trees->downward.nodes;
}

const struct fg_nodes *fg_trees_upward(const struct fg_trees *trees)
{
	return &trees->upward.nodes;
}
