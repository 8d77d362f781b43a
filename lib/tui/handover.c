/* From one scene to the next: the selection, the zoom and the keys typed ahead carry over. */
#include "tui/actions.h"
#include "tui/layout.h"
#include "tui/list.h"
#include "tui/walk.h"

static uint32_t default_wing(struct fg_state *state, const struct fg_scene *scene)
{
	uint32_t wing;
	/* A metric that was asked for may be yet to come. */
	struct fg_error *err = fg_scene_choose(scene, state->opening.metric, NULL, &wing);
	fg_error_free(err);
	return wing;
}

/* The wing with the same labels or, failing that, the same metric. */
static uint32_t counterpart(const struct fg_series *series, const struct fg_scene *scene)
{
	uint32_t found = FG_NONE;
	for (uint32_t wing = scene->wings.count; wing-- > 0;) {
		const struct fg_series *candidate = scene->wings.items[wing].series;
		if (fg_str_equal(candidate->labels, series->labels))
			return wing;
		found = fg_series_same_metric(candidate, series) ? wing : found;
	}
	return found;
}

static struct fg_place carry(const struct fg_state *state, struct fg_place old,
			     const struct fg_scene *scene, uint32_t main_wing)
{
	uint32_t wing = counterpart(fg_state_wing(state, old.wing)->series, scene);
	if (wing == FG_NONE || fg_scene_main_wing(scene, wing) != main_wing)
		return (struct fg_place){ main_wing, 0 };
	return (struct fg_place){ wing, fg_follow_path(fg_state_tree(state, old), old.row,
						       &scene->wings.items[wing].tree) };
}

static uint32_t choose_wing(struct fg_state *state, const struct fg_scene *scene)
{
	uint32_t wing = FG_NONE;
	if (fg_state_has_stacks(state) && state->metric_chosen)
		wing = counterpart(fg_state_main_wing(state)->series, scene);
	return fg_scene_main_wing(scene, wing == FG_NONE ? default_wing(state, scene) : wing);
}

/* A pivot or an inversion turns every path around, so only the function is left to go by. */
static bool is_turned(const struct fg_query *old, const struct fg_query *new)
{
	return old->inverted != new->inverted ||
	       !fg_str_equal(old->pivot.pattern, new->pivot.pattern);
}

static void meet_opening_zoom(struct fg_state *state)
{
	struct fg_str path = fg_str(state->opening.zoom);
	struct fg_place node = { fg_scene_main_wing(state->scene, state->selected.wing), 0 };
	if (fg_str_drop_prefix(&path, ";"))
		node.wing = fg_state_wing(state, node.wing)->partner;
	if (node.wing == FG_NONE)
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
	bool turned = had_stacks && is_turned(&state->scene->query, &scene->query);
	/* Frames and functions keep their numbers from scene to scene. */
	uint32_t function = had_stacks ? fg_selected_function(state) : FG_NONE;
	uint32_t frame = had_stacks
				 ? fg_state_tree(state, state->selected)->frame[state->selected.row]
				 : FG_NONE;
	bool at_top = state->rank == 0 && !turned;
	uint32_t wing = choose_wing(state, scene);
	if (had_stacks && state->reshaping &&
	    counterpart(fg_state_main_wing(state)->series, scene) == FG_NONE)
		fg_tell(state, "Nothing is left of that metric, so this is another; u undoes.");
	struct fg_place root = { wing, 0 };
	state->selected = had_stacks && !turned ? carry(state, state->selected, scene, wing) : root;
	state->zoom = had_stacks && !turned ? carry(state, state->zoom, scene, wing) : root;
	state->scene = scene;

	const struct fg_tree *tree = fg_state_tree(state, state->selected);
	bool lost = state->reshaping && tree->frame[state->selected.row] != frame;
	uint32_t row =
		lost && function != FG_NONE ? fg_heaviest_node_of(scene, tree, function) : FG_NONE;
	if (row != FG_NONE)
		state->selected.row = row;
	fg_rank_function(state, at_top ? FG_NONE : function);
	if (turned || !had_stacks)
		state->first_level = -state->height / 2 + 2;
	if (state->opening.zoom)
		meet_opening_zoom(state);
	/* New input must not undo what the wheel did. */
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
	if (scene->wings.count)
		move_over(state, scene);
	state->scene = scene;
	state->reshaping = false;
	state->undo_count_shown = state->undo.count;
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
