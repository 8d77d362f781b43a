#include "api/trees.h"

#include "base/sized.h"
#include "render/table/tree-rows.h"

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

static struct fg_error *add_patterns(const struct fg_trees_query *query,
				     const struct fg_trees_opts *opts)
{
	const char *const *lists[FG_STEP_COUNT] = {
		[FG_HIDE_FRAME] = opts->hide_frame,
		[FG_SHOW_FROM] = opts->show_from,
		[FG_SHOW_STACK] = opts->show_stack,
		[FG_HIDE_STACK] = opts->hide_stack,
	};
	struct fg_error *err = NULL;
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++)
		for (const char *const *pattern = lists[step]; !err && pattern && *pattern;
		     pattern++)
			err = fg_steps_add(query->steps, step, fg_str(*pattern));
	if (err || !query->pivot)
		return err;
	err = fg_matcher_add(query->pivot->matcher, fg_str(opts->pivot));
	return err ? fg_error_at(err, "pivot") : NULL;
}

static size_t caller_number(const struct fg_trees *trees, size_t metric)
{
	return trees->metric_numbers ? trees->metric_numbers[metric] : metric;
}

static bool publish_metrics(struct fg_trees *trees)
{
	size_t count = trees->metrics.count;
	bool ok = (trees->labels = fg_calloc(2 * count, sizeof(*trees->labels)));
	for (size_t metric = 0; ok && metric < count; metric++) {
		const struct fg_series *series = trees->metrics.items[metric].series[0];
		const char **name = &trees->labels[caller_number(trees, metric)];
		name[0] = fg_arena_copy(&trees->label_texts, series->metric);
		name[count] = fg_arena_copy(&trees->label_texts, series->unit);
		ok = name[0] && name[count];
	}
	return ok;
}

static bool publish_tree(const struct fg_trees *trees, struct fg_published_tree *side)
{
	static const uint32_t no_members[] = { 0 };
	const struct fg_tree *tree = &side->tree;
	size_t metric_count = trees->metrics.count, count = FG_MAX(tree->count, 1) - 1;
	side->parents = fg_calloc(count, sizeof(*side->parents));
	side->values = fg_calloc(count, 2 * metric_count * sizeof(*side->values));
	side->columns = fg_calloc(2 * metric_count, sizeof(*side->columns));
	if (!side->parents || !side->values || !side->columns)
		return false;

	for (size_t node = 0; node < count; node++) {
		uint32_t parent = tree->parent[node + 1];
		side->parents[node] = parent ? parent - 1 : FG_NO_PARENT;
	}
	for (size_t metric = 0; metric < metric_count; metric++) {
		double *self = side->values + 2 * metric * count, *cumulative = self + count;
		for (size_t node = 0; node < count; node++) {
			struct fg_cost cost = fg_tree_metric_cost(tree, node + 1, metric);
			self[node] = fg_weight_to_double(cost.self);
			cumulative[node] = fg_weight_to_double(cost.total);
		}
		side->columns[caller_number(trees, metric)] = self;
		side->columns[metric_count + caller_number(trees, metric)] = cumulative;
	}
	side->nodes = (struct fg_nodes){
		.count = count,
		.parents = side->parents,
		.self = side->columns,
		.cumulative = side->columns + metric_count,
		.frames = side->members.representatives.items,
		.member_starts = count ? side->members.starts.items : no_members,
		.members = side->members.frames.items,
	};
	return true;
}

struct fg_error *fg_trees_make(struct fg_error *(*fill)(struct fg_trees *trees, const void *input,
							const struct fg_trees_query *query),
			       const void *input, const struct fg_trees_opts *opts,
			       struct fg_trees **trees)
{
	struct fg_trees *made = *trees = calloc(1, sizeof(*made));
	if (!made)
		return fg_error_no_memory();
	struct fg_trees_opts known;
	struct fg_error *err = fg_sized_copy(&known, sizeof(known), opts, "fg_trees_opts");
	struct fg_matching matching = {
		.names = &made->names,
		.opts = { .ignore_case = known.flags & FG_MATCH_ANY_CASE,
			  .literal = known.flags & FG_MATCH_LITERAL,
			  .whole = known.flags & FG_MATCH_WHOLE },
	};
	struct fg_steps steps = { .matching = &matching };
	struct fg_matcher matcher = { .matching = &matching, .function_only = true };
	struct fg_pivot pivot = { .matcher = &matcher,
				  .outermost = known.flags & FG_PIVOT_OUTERMOST };
	struct fg_trees_query query = { known.view, &steps,
					known.view == FG_PIVOT ? &pivot : NULL };
	if (!err)
		err = check_opts(&known);
	if (!err)
		err = add_patterns(&query, &known);
	if (!err)
		err = fill(made, input, &query);
	fg_steps_release(&steps);
	fg_matcher_release(&matcher);
	fg_pivot_release(&pivot);
	if (!err && !(publish_metrics(made) && publish_tree(made, &made->sides[0]) &&
		      publish_tree(made, &made->sides[1])))
		err = fg_error_no_memory();
	if (err) {
		fg_trees_free(made);
		*trees = NULL;
	}
	return err;
}

void fg_trees_free(struct fg_trees *trees)
{
	if (!trees)
		return;
	for (struct fg_published_tree *side = trees->sides; side < trees->sides + 2; side++) {
		fg_tree_release(&side->tree);
		free(side->members.representatives.items);
		free(side->members.starts.items);
		free(side->members.frames.items);
		free(side->parents);
		free(side->values);
		free(side->columns);
	}
	fg_intern_release(&trees->names);
	fg_series_release(&trees->series);
	free(trees->metrics.items);
	free(trees->metric_numbers);
	free(trees->labels);
	fg_arena_release(&trees->label_texts);
	free(trees);
}

const struct fg_nodes *fg_trees_downward(const struct fg_trees *trees)
{
	return &trees->sides[0].nodes;
}

const struct fg_nodes *fg_trees_upward(const struct fg_trees *trees)
{
	return &trees->sides[1].nodes;
}

const char *fg_trees_name(const struct fg_trees *trees, const struct fg_nodes *nodes, size_t node)
{
	const struct fg_tree *tree = &trees->sides[nodes == fg_trees_upward(trees)].tree;
	return trees->names.items[tree->frame[node + 1]].data;
}

const char *fg_trees_metric(const struct fg_trees *trees, size_t metric, const char **unit)
{
	size_t count = trees->metrics.count;
	if (unit)
		*unit = metric < count ? trees->labels[count + metric] : NULL;
	return metric < count ? trees->labels[metric] : NULL;
}

struct fg_error *fg_trees_write_csv(const struct fg_trees *trees, int fd)
{
	struct fg_sink sink = fg_sink_on(fd, "the rows");
	struct fg_table table = { .format = FG_TABLE_CSV, .sink = &sink };
	struct fg_values values = { .metrics = trees->metrics.items,
				    .count = trees->metrics.count };
	struct fg_tree_rows rows = {
		.trees = { &trees->sides[0].tree, &trees->sides[1].tree },
		.values = &values,
		.names = trees->names.items,
		.order = FG_ORDER_TOTAL,
		.unsorted = true,
	};
	uint32_t lead;
	struct fg_error *err = fg_series_choose(&trees->series, NULL, NULL, &lead);
	values.lead =
		fg_sides_choose(&trees->metrics, &trees->series.items[lead], NULL) - values.metrics;
	if (!err)
		err = fg_tree_rows_write(&rows, &table);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_table_release(&table);
	fg_sink_release(&sink);
	return err;
}
