/* Trees from a profile, as `fg-filter | fg-pivot | fg-report --tree` makes them. */
#include "api/trees.h"
#include "stack/labels.h"
#include "stack/tree/build.h"
#include "transform/invert.h"

/* Fills `kept` with what the query leaves of the stacks that weigh anything. */
static struct fg_error *run_query(const struct fg_profile *profile,
				  const struct fg_trees_query *query, struct fg_profile *kept)
{
	struct fg_invert invert = { .next = fg_profile_consumer(kept), .mark_side = true };
	query->steps->next =
		query->view == FG_BOTTOM_UP ? fg_invert_consumer(&invert) : invert.next;
	if (query->pivot) {
		query->pivot->next = invert.next;
		query->steps->next = fg_pivot_consumer(query->pivot);
	}
	struct fg_consumer first = fg_steps_consumer(query->steps);
	struct fg_error *err = NULL;
	for (size_t line = 0; !err && line < profile->lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(profile, line);
		stack.labels = fg_labels_series(stack.labels);
		err = stack.weight ? first.add(first.context, &stack) : NULL;
	}
	fg_invert_release(&invert);
	return err;
}

static struct fg_error *list_metrics(struct fg_trees *trees, const struct fg_profile *kept)
{
	/* Without stacks there is one empty metric, so that the columns are there. */
	struct fg_error *err =
		kept->lines.count ? fg_series_of_profile(&trees->series, kept)
				  : fg_series_add(&trees->series, &(struct fg_stack){ 0 }, NULL);
	if (!err)
		err = fg_sides_list(&trees->metrics, &trees->series);
	const struct fg_sides *metrics = trees->metrics.items;
	for (size_t i = 1; !err && i < trees->metrics.count; i++)
		if (fg_series_same_metric(metrics[i].series[0], metrics[i - 1].series[0]))
			err = fg_error_new("the stacks of one metric differ in their side label, "
					   "and are no butterfly");
	return err;
}

static struct fg_error *fill(struct fg_trees *trees, const void *input,
			     const struct fg_trees_query *query)
{
	const struct fg_profile *profile = input;
	if (profile->differential)
		return fg_error_new("a differential profile has two weights, and trees hold one");
	/* The copies get the same ids. */
	for (size_t id = 0; id < profile->names->count; id++)
		if (fg_intern(&trees->names, profile->names->items[id]) == FG_NONE)
			return fg_error_no_memory();
	trees->series.default_metric.data =
		fg_arena_copy(&trees->label_texts, profile->default_metric);
	trees->series.default_metric.len = profile->default_metric.len;
	struct fg_profile kept = { .names = &trees->names };
	struct fg_tree_source source = { 0 };
	struct fg_error *err = trees->series.default_metric.data ? run_query(profile, query, &kept)
								 : fg_error_no_memory();
	if (!err)
		err = list_metrics(trees, &kept);
	if (!err)
		err = fg_tree_source_init(&source, &kept, &trees->series);
	for (unsigned side = 0; !err && side < 2; side++)
		err = fg_tree_build(&trees->sides[side].tree, &source, trees->metrics.items,
				    trees->metrics.count, side, 0);
	fg_tree_source_release(&source);
	fg_profile_release(&kept);
	return err;
}

struct fg_error *fg_profile_trees(const struct fg_profile *profile,
				  const struct fg_trees_opts *opts, struct fg_trees **trees)
{
	return fg_trees_make(fill, profile, opts, trees);
}
