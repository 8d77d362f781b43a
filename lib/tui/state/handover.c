/* From one scene to the next: the selection, the zoom and the keys typed ahead carry over. */
#include "tui/scene/walk.h"
#include "tui/state/actions.h"
#include "tui/state/events.h"
#include "tui/state/layout.h"
#include "tui/state/list.h"
#include "tui/state/source.h"

static uint32_t default_side(struct fg_state *state, const struct fg_scene *scene)
{
	uint32_t side;
	/* No error yet: a later line may bring the metric that was asked for. */
	struct fg_error *err = fg_scene_choose(scene, state->opening.metric, NULL, &side);
	fg_error_free(err);
	return side;
}

/* The side with the same labels or, failing that, the same metric. */
static uint32_t counterpart(const struct fg_series *series, const struct fg_scene *scene)
{
	uint32_t found = FG_NONE;
	for (uint32_t side = scene->sides.count; side-- > 0;) {
		const struct fg_series *candidate = scene->sides.items[side].series;
		if (fg_str_equal(candidate->labels, series->labels))
			return side;
		found = fg_series_same_metric(candidate, series) ? side : found;
	}
	return found;
}

static struct fg_node carry(struct fg_state *state, struct fg_node old,
			    const struct fg_scene *scene, uint32_t main_side)
{
	uint32_t side = counterpart(fg_state_side(state, old.side)->series, scene);
	if (side == FG_NONE || fg_scene_main_side(scene, side) != main_side)
		return (struct fg_node){ main_side, 0 };
	const struct fg_tree *from = fg_state_tree(state, old),
			     *to = &scene->sides.items[side].tree;
	if (state->scene->query.merged == scene->query.merged)
		return (struct fg_node){ side, fg_follow_path(from, old.row, to) };
	uint32_t row = fg_follow_merged_path(from, old.row, to, scene->merging.merged);
	state->out_of_memory |= row == FG_NONE;
	return (struct fg_node){ side, row == FG_NONE ? 0 : row };
}

/* A merged frame parts into several. The zoom goes to the one that has the selection. */
static struct fg_node carry_zoom(struct fg_state *state, const struct fg_scene *scene,
				 uint32_t main_side)
{
	struct fg_node zoom = carry(state, state->zoom, scene, main_side);
	const struct fg_tree *tree = &scene->sides.items[zoom.side].tree;
	if (state->scene->query.merged && !scene->query.merged && state->tab == FG_TAB_FLAME &&
	    zoom.side == state->selected.side)
		zoom.row = fg_ancestor_at(tree, state->selected.row, tree->depth[zoom.row]);
	return zoom;
}

static uint32_t choose_side(struct fg_state *state, const struct fg_scene *scene)
{
	uint32_t side = FG_NONE;
	if (fg_state_has_stacks(state) && state->metric_chosen)
		side = counterpart(fg_state_main_side(state)->series, scene);
	return fg_scene_main_side(scene, side == FG_NONE ? default_side(state, scene) : side);
}

/* A pivot or an inversion changes every path, so the selection is then found by its function. */
static bool paths_change(const struct fg_query *old, const struct fg_query *new)
{
	return old->inverted != new->inverted ||
	       !fg_str_equal(old->pivot.pattern, new->pivot.pattern);
}

static void meet_opening_zoom(struct fg_state *state)
{
	struct fg_str path = fg_str(state->opening.zoom);
	struct fg_node node = { fg_scene_main_side(state->scene, state->selected.side), 0 };
	if (fg_str_drop_prefix(&path, ";"))
		node.side = fg_state_side(state, node.side)->opposite;
	if (node.side == FG_NONE)
		return;
	node.row = fg_find_path(state->scene, fg_state_tree(state, node), path);
	if (node.row == FG_NONE)
		return;
	state->zoom = state->selected = node;
	state->first_level = fg_level_of(state, state->zoom) - state->height / 4;
	state->opening.zoom = NULL;
}

static void move_over(struct fg_state *state, const struct fg_scene *scene)
{
	bool had_stacks = fg_state_has_stacks(state);
	bool new_paths = had_stacks && paths_change(&state->scene->query, &scene->query);
	bool parts_or_merges = had_stacks && state->scene->query.merged != scene->query.merged;
	/* Frames and functions keep their numbers from scene to scene. */
	uint32_t function = had_stacks ? fg_selected_function(state) : FG_NONE;
	uint32_t frame = had_stacks
				 ? fg_state_tree(state, state->selected)->frame[state->selected.row]
				 : FG_NONE;
	bool at_top = state->rank == 0 && !new_paths;
	uint32_t side = choose_side(state, scene);
	if (had_stacks && state->reshaping &&
	    counterpart(fg_state_main_side(state)->series, scene) == FG_NONE)
		fg_tell(state, "Nothing is left of that metric, so this is another; u undoes.");
	struct fg_node root = { side, 0 };
	state->selected =
		had_stacks && !new_paths ? carry(state, state->selected, scene, side) : root;
	state->zoom = had_stacks && !new_paths ? carry_zoom(state, scene, side) : root;
	state->scene = scene;

	const struct fg_tree *tree = fg_state_tree(state, state->selected);
	bool lost =
		state->reshaping && !parts_or_merges && tree->frame[state->selected.row] != frame;
	uint32_t row =
		lost && function != FG_NONE ? fg_heaviest_node_of(scene, tree, function) : FG_NONE;
	if (row != FG_NONE)
		state->selected.row = row;
	fg_rank_function(state, at_top ? FG_NONE : function);
	if (new_paths || !had_stacks)
		state->first_level = -state->height / 2 + 2;
	if (state->opening.zoom)
		meet_opening_zoom(state);
	/* Only new lines came, so keep the flame graph where it was scrolled to. */
	if (state->reshaping || !had_stacks || state->tab != FG_TAB_FLAME)
		fg_keep_in_sight(state);
}

static void replay_queued(struct fg_state *state)
{
	struct fg_event *events = state->queued.items;
	size_t count = state->queued.count;
	memset(&state->queued, 0, sizeof(state->queued));
	for (size_t i = 0; i < count; i++)
		fg_state_handle(state, events[i]);
	free(events);
}

void fg_state_show(struct fg_state *state, const struct fg_scene *scene)
{
	fg_folds_forget_rows(&state->folds);
	fg_source_forget_weights(&state->source);
	/* The rest of the input may have told that a file has changed. */
	if (scene->final && state->scene && !state->scene->final)
		fg_source_forget_files(&state->source);
	if (scene->sides.count)
		move_over(state, scene);
	state->scene = scene;
	state->reshaping = false;
	state->undo_count_shown = state->undo.count;
	fg_source_follow(state);
	replay_queued(state);
}

bool fg_state_refuse(struct fg_state *state, const char *why)
{
	if (!fg_state_is_waiting(state))
		return false;
	state->query = state->scene->query;
	state->version = state->scene->version;
	state->undo.count = state->undo_count_shown;
	state->reshaping = false;
	state->queued.count = 0;
	fg_tell(state, why);
	return true;
}
