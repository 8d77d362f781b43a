#include "tui/scene/scene.h"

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
	made->collapsed = store->collapsed;
	fg_buf_add(&made->default_metric, fg_buf_str(&store->default_metric));
	made->series.default_metric = fg_buf_str(&made->default_metric);
	struct fg_error *err = fg_buf_error(&made->default_metric);
	return err ? err : fg_select(store, query, &made->profile, &made->strips, &made->wholes);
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
	return err ? err : fg_merging_init(&scene->merging, &scene->functions);
}

/* A search may find only some lines of a merged frame, so its share comes from the stacks. */
static struct fg_error *weigh_matches(struct fg_scene *scene)
{
	fg_weight *matched = fg_calloc(scene->series.count, sizeof(*matched));
	if (!matched)
		return fg_error_no_memory();
	for (size_t line = 0; line < scene->profile.lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(&scene->profile, line);
		uint32_t i = 0;
		while (i < stack.depth && !scene->found[stack.frames[i]])
			i++;
		if (i < stack.depth)
			matched[fg_scene_series_of(scene, line) - scene->series.items] +=
				stack.weight;
	}
	for (size_t i = 0; i < scene->sides.count; i++)
		scene->sides.items[i].matched =
			matched[scene->sides.items[i].series - scene->series.items];
	free(matched);
	for (uint32_t frame = 0; frame < scene->names.count; frame++)
		scene->found[fg_scene_frame(scene, frame)] |= scene->found[frame];
	return NULL;
}

static void measure(struct fg_side *side)
{
	const struct fg_tree *tree = &side->tree;
	for (uint32_t row = 1; row < tree->count; row++) {
		uint32_t parent = tree->parent[row], next = tree->end[row];
		if (row == parent + 1)
			side->left[row] = side->left[parent];
		if (next < tree->end[parent])
			side->left[next] = side->left[row] + (double)tree->total[row];
		side->height = FG_MAX(side->height, tree->depth[row]);
		if (!tree->total_before)
			continue;
		side->vanished += tree->total[row] ? 0 : tree->self_before[row];
		struct fg_cost cost = fg_side_cost(side, row);
		side->most_change = fmax(side->most_change,
					 fabs(fg_weight_change(cost.self_before, cost.self)));
	}
}

static struct fg_error *grow_tree(struct fg_scene *scene, struct fg_side *side)
{
	struct fg_error *err = fg_tree_build(&side->tree, &scene->source,
					     &(struct fg_sides){ { side->series }, 1 }, 1,
					     fg_series_is_callers(side->series), 0);
	if (!err)
		err = fg_tree_sort_heaviest_first(&side->tree);
	if (!err && !scene->differential && fg_series_has_states(&scene->source, side->series))
		err = fg_tree_weigh_states(&side->tree, &scene->source, side->series,
					   &side->states);
	side->left = err ? NULL : fg_calloc(side->tree.count, sizeof(*side->left));
	if (!side->left)
		return err ? err : fg_error_no_memory();
	measure(side);
	return NULL;
}

static struct fg_cost cost_of_entry(const void *tally, uint32_t entry, uint32_t metric)
{
	(void)metric;
	return ((const struct fg_tally *)tally)->entries.items[entry].cost;
}

static struct fg_error *rank_functions(struct fg_scene *scene, struct fg_side *side)
{
	struct fg_tally *tally = &side->tally;
	struct fg_ids *ranking = &side->ranking;
	struct fg_error *err = NULL;
	tally->functions = &scene->functions;
	for (uint32_t line = scene->source.first_line[side->series - scene->series.items];
	     !err && line != FG_NONE; line = scene->source.next_line[line]) {
		struct fg_stack stack = fg_profile_stack(scene->source.profile, line);
		err = fg_tally_add(tally, &stack);
	}
	uint32_t *functions = err ? NULL : fg_calloc(tally->entries.count, sizeof(*functions));
	if (!functions || !FG_RESERVE(ranking, tally->entries.count)) {
		free(functions);
		return err ? err : fg_error_no_memory();
	}
	fg_tally_settle(tally);
	/* Entries are sorted in place of their functions, whose costs would take a lookup. */
	for (uint32_t entry = 0; entry < tally->entries.count; entry++) {
		const struct fg_cost *cost = &tally->entries.items[entry].cost;
		functions[entry] = tally->entries.items[entry].function;
		if (cost->total || cost->total_before)
			ranking->items[ranking->count++] = entry;
	}
	struct fg_costs costs = { .of = cost_of_entry,
				  .context = tally,
				  .names = scene->functions.names.items,
				  .name_ids = functions };
	fg_values_sort(&(struct fg_values){ .count = 1 }, &costs, scene->query.ranking,
		       ranking->items, ranking->count);
	for (size_t rank = 0; rank < ranking->count; rank++)
		ranking->items[rank] = functions[ranking->items[rank]];
	free(functions);
	return NULL;
}

static const fg_weight *whole_before(const struct fg_sides_list *wholes,
				     const struct fg_series *series)
{
	const struct fg_series *whole = fg_sides_choose(wholes, series, NULL)->series[0];
	return fg_str_is(whole->side, "callees") ? NULL : &whole->total_before;
}

static struct fg_error *list_sides(struct fg_scene *scene)
{
	struct fg_sides_list wholes = { 0 };
	struct fg_error *err = fg_sides_list(&scene->metrics, &scene->series);
	if (!err)
		err = fg_sides_list(&wholes, &scene->wholes);
	for (size_t metric = 0; !err && metric < scene->metrics.count; metric++) {
		const struct fg_sides *sides = &scene->metrics.items[metric];
		uint32_t first = scene->sides.count;
		for (unsigned i = 0; !err && i < sides->count; i++) {
			struct fg_side side = {
				.series = sides->series[i],
				.opposite = sides->count == 2 ? first + !i : FG_NONE,
				.upward = i,
				.whole_before = scene->differential
							? whole_before(&wholes, sides->series[i])
							: NULL,
			};
			err = FG_PUSH(&scene->sides, side) ? NULL : fg_error_no_memory();
		}
	}
	free(wholes.items);
	return err;
}

/* Each side is two jobs, which write to different fields: its tree, and its ranking. All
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
	*last = jobs->taken == 2 * jobs->scene->sides.count;
	return NULL;
}

static struct fg_error *do_job(void *context, void *local)
{
	struct fg_scene *scene = ((struct jobs *)context)->scene;
	size_t job = *(size_t *)local;
	struct fg_side *side = &scene->sides.items[job / 2];
	if (job % 2 == 0)
		return grow_tree(scene, side);
	return side->upward ? NULL : rank_functions(scene, side);
}

struct fg_error *fg_scene_finish(struct fg_scene *scene, unsigned threads)
{
	scene->differential = scene->profile.differential;
	struct fg_error *err = fg_series_of_profile(&scene->series, &scene->profile);
	if (!err)
		err = describe_frames(scene);
	if (!err)
		err = list_sides(scene);
	if (!err && scene->query.search.len)
		err = weigh_matches(scene);
	struct fg_profile merged = { 0 };
	bool merges = fg_scene_is_merged(scene);
	if (!err && merges)
		err = fg_merging_apply(&scene->merging, &scene->profile, &merged);
	if (!err)
		err = fg_tree_source_init(&scene->source, merges ? &merged : &scene->profile,
					  &scene->series);
	struct jobs jobs = { scene, 0 };
	struct fg_stages stages = { &jobs, sizeof(size_t), take_job, do_job, NULL, NULL };
	if (!err && scene->sides.count)
		err = fg_workers_run(&stages, threads);
	fg_tree_source_release(&scene->source);
	fg_profile_release(&merged);
	if (!scene->merging.has_lines)
		fg_profile_release(&scene->profile);
	return err;
}

struct fg_error *fg_scene_choose(const struct fg_scene *scene, const char *metric,
				 const struct fg_log *log, uint32_t *side)
{
	uint32_t series;
	struct fg_error *err = fg_series_choose(&scene->series, metric, log, &series);
	const struct fg_sides *sides =
		fg_sides_choose(&scene->metrics, &scene->series.items[series], err ? NULL : log);
	for (*side = 0; scene->sides.items[*side].series != sides->series[0];)
		++*side;
	return err;
}

void fg_scene_free(struct fg_scene *scene)
{
	if (!scene)
		return;
	for (size_t i = 0; i < scene->sides.count; i++) {
		struct fg_side *side = &scene->sides.items[i];
		fg_tree_release(&side->tree);
		free(side->left);
		free(side->states);
		fg_tally_release(&side->tally);
		free(side->ranking.items);
	}
	free(scene->sides.items);
	fg_intern_release(&scene->names);
	fg_merging_release(&scene->merging);
	fg_profile_release(&scene->profile);
	fg_series_release(&scene->series);
	fg_functions_release(&scene->functions);
	fg_series_release(&scene->wholes);
	fg_buf_release(&scene->default_metric);
	free(scene->metrics.items);
	free(scene->found);
	free(scene->found_function);
	fg_strips_release(&scene->strips);
	free(scene);
}
