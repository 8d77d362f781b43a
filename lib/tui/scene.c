#include "tui/scene.h"

#include <math.h>

#include "base/workers.h"

struct fg_error *fg_scene_start(const struct fg_store *store, const struct fg_query *query,
				struct fg_scene **scene)
{
	struct fg_scene *made = *scene = calloc(1, sizeof(*made));
	if (!made || !fg_intern_borrow(&made->names, store->names.items, store->names.count))
		return fg_error_no_memory();
	made->query = *query;
	made->profile.names = &made->names;
	made->functions.frames = &made->names;
	return fg_select(store, query, &made->profile, &made->strips);
}

static struct fg_error *describe_frames(struct fg_scene *scene)
{
	struct fg_matching matching = { .names = &scene->names };
	struct fg_matcher matcher = { .matching = &matching };
	scene->found = fg_calloc(scene->names.count, sizeof(bool));
	scene->found_function = fg_calloc(scene->names.count, sizeof(bool));
	struct fg_error *err = scene->found && scene->found_function ? NULL : fg_error_no_memory();
	if (!err && scene->query.search.len)
		err = fg_matcher_add(&matcher, scene->query.search);
	for (uint32_t frame = 0; !err && frame < scene->names.count; frame++) {
		uint32_t function = fg_function_of(&scene->functions, frame);
		if (function == FG_NONE)
			err = fg_error_no_memory();
		else if (scene->query.search.len && fg_matches(&matcher, frame))
			scene->found[frame] = scene->found_function[function] = true;
		else
			err = fg_matching_error(&matching);
	}
	fg_matcher_release(&matcher);
	return err;
}

static void measure(struct fg_wing *wing, const bool *found)
{
	const struct fg_tree *tree = &wing->tree;
	uint32_t counted_to = 0;
	for (uint32_t row = 1; row < tree->count; row++) {
		uint32_t parent = tree->parent[row], next = tree->end[row];
		if (row == parent + 1)
			wing->left[row] = wing->left[parent];
		if (next < tree->end[parent])
			wing->left[next] = wing->left[row] + (double)tree->total[row];
		wing->height = FG_MAX(wing->height, tree->depth[row]);
		if (row >= counted_to && found[tree->frame[row]]) {
			wing->matched += tree->total[row];
			counted_to = next;
		}
		if (!tree->total_before)
			continue;
		wing->vanished += tree->total[row] ? 0 : tree->self_before[row];
		struct fg_cost cost = fg_wing_cost(wing, row);
		wing->most_change = fmax(wing->most_change,
					 fabs(fg_weight_change(cost.self_before, cost.self)));
	}
}

static struct fg_error *grow_tree(struct fg_scene *scene, struct fg_wing *wing)
{
	struct fg_error *err =
		fg_tree_build(&wing->tree, &scene->source,
			      &(struct fg_sides){ { wing->series }, 1 }, 1, wing->leaf_first, 0);
	if (!err)
		err = fg_tree_sort_heaviest_first(&wing->tree);
	wing->left = err ? NULL : fg_calloc(wing->tree.count, sizeof(*wing->left));
	if (!wing->left)
		return err ? err : fg_error_no_memory();
	measure(wing, scene->found);
	return NULL;
}

static struct fg_cost cost_of_function(const void *tally, uint32_t function, uint32_t metric)
{
	(void)metric;
	return fg_tally_cost(tally, function);
}

static struct fg_error *rank_functions(struct fg_scene *scene, struct fg_wing *wing)
{
	const struct fg_profile *profile = &scene->profile;
	uint32_t series = wing->series - scene->series.items;
	struct fg_error *err = NULL;
	wing->tally.functions = &scene->functions;
	for (size_t line = 0; !err && line < profile->lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(profile, line);
		if (scene->series.of_label_set.items[fg_profile_label_set(profile, line)] == series)
			err = fg_tally_add(&wing->tally, &stack);
	}
	if (err)
		return err;
	fg_tally_settle(&wing->tally);
	for (size_t i = 0; i < wing->tally.entries.count; i++) {
		const struct fg_cost *cost = &wing->tally.entries.items[i].cost;
		uint32_t function = wing->tally.entries.items[i].function;
		if ((cost->total || cost->total_before) && !FG_PUSH(&wing->ranking, function))
			return fg_error_no_memory();
	}
	struct fg_costs costs = { .of = cost_of_function,
				  .context = &wing->tally,
				  .names = scene->functions.names.items };
	fg_values_sort(&(struct fg_values){ .count = 1 }, &costs, scene->query.ranking,
		       wing->ranking.items, wing->ranking.count);
	return NULL;
}

static int compare_wings(const void *a, const void *b)
{
	return fg_str_compare(((const struct fg_wing *)a)->series->labels,
			      ((const struct fg_wing *)b)->series->labels);
}

static struct fg_error *list_wings(struct fg_scene *scene)
{
	for (size_t i = 0; i < scene->series.count; i++) {
		const struct fg_series *series = &scene->series.items[i];
		struct fg_wing wing = { .series = series,
					.leaf_first = fg_str_is(series->side, "callers"),
					.partner = FG_NONE };
		if (!FG_PUSH(&scene->wings, wing))
			return fg_error_no_memory();
	}
	struct fg_wing *wings = scene->wings.items;
	if (wings)
		qsort(wings, scene->wings.count, sizeof(*wings), compare_wings);
	for (uint32_t i = 1; i < scene->wings.count; i++) {
		if (wings[i].leaf_first && fg_str_is(wings[i - 1].series->side, "callees") &&
		    fg_series_same_metric(wings[i].series, wings[i - 1].series)) {
			wings[i].upward = true;
			wings[i].partner = i - 1;
			wings[i - 1].partner = i;
		}
	}
	return NULL;
}

/* Each wing is two jobs, which write to different fields: its tree, and its ranking. All
 * functions are known by then, so they share only what they read. */
struct jobs {
	struct fg_scene *scene;
	size_t taken;
};

static struct fg_error *take_job(void *context, void *job, const atomic_bool *stop, bool *last)
{
	(void)stop;
	struct jobs *jobs = context;
	*(size_t *)job = jobs->taken++;
	*last = jobs->taken == 2 * jobs->scene->wings.count;
	return NULL;
}

static struct fg_error *do_job(void *context, void *local)
{
	struct fg_scene *scene = ((struct jobs *)context)->scene;
	size_t job = *(size_t *)local;
	struct fg_wing *wing = &scene->wings.items[job / 2];
	if (job % 2 == 0)
		return grow_tree(scene, wing);
	return wing->upward ? NULL : rank_functions(scene, wing);
}

struct fg_error *fg_scene_finish(struct fg_scene *scene, unsigned threads)
{
	scene->differential = scene->profile.differential;
	struct fg_error *err = fg_series_of_profile(&scene->series, &scene->profile);
	if (!err)
		err = describe_frames(scene);
	if (!err)
		err = list_wings(scene);
	if (!err)
		err = fg_sides_list(&scene->metrics, &scene->series);
	if (!err)
		err = fg_tree_source_init(&scene->source, &scene->profile, &scene->series);
	struct jobs jobs = { scene, 0 };
	struct fg_stages stages = { &jobs, sizeof(size_t), take_job, do_job, NULL, NULL };
	if (!err && scene->wings.count)
		err = fg_workers_run(&stages, threads);
	fg_tree_source_release(&scene->source);
	fg_profile_release(&scene->profile);
	return err;
}

struct fg_error *fg_scene_choose(const struct fg_scene *scene, const char *metric,
				 const struct fg_log *log, uint32_t *wing)
{
	uint32_t series;
	struct fg_error *err = fg_series_choose(&scene->series, metric, log, &series);
	const struct fg_sides *sides =
		fg_sides_choose(&scene->metrics, &scene->series.items[series], err ? NULL : log);
	for (*wing = 0; scene->wings.items[*wing].series != sides->series[0];)
		++*wing;
	return err;
}

void fg_scene_free(struct fg_scene *scene)
{
	if (!scene)
		return;
	for (size_t i = 0; i < scene->wings.count; i++) {
		struct fg_wing *wing = &scene->wings.items[i];
		fg_tree_release(&wing->tree);
		free(wing->left);
		fg_tally_release(&wing->tally);
		free(wing->ranking.items);
	}
	free(scene->wings.items);
	fg_intern_release(&scene->names);
	fg_profile_release(&scene->profile);
	fg_series_release(&scene->series);
	fg_functions_release(&scene->functions);
	free(scene->metrics.items);
	free(scene->found);
	free(scene->found_function);
	fg_strips_release(&scene->strips);
	free(scene);
}
