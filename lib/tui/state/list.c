#include "tui/state/list.h"

#include "tui/scene/walk.h"

static uint32_t *paths_of_side(struct fg_state *state, uint32_t side)
{
	struct fg_folds *folds = &state->folds;
	if (!FG_EXTEND(&folds->path_of_row, state->scene->sides.count))
		return NULL;
	uint32_t **paths = &folds->path_of_row.items[side];
	if (!*paths)
		*paths = calloc(fg_state_side(state, side)->tree.count, sizeof(**paths));
	if (*paths && !**paths)
		**paths = fg_intern(&folds->paths, fg_state_side(state, side)->series->labels) + 1;
	return *paths && **paths ? *paths : NULL;
}

/* Whether the row differs from the default. Only `adds` gives a path its entry, or live input would
 * add one for each row that is ever drawn. NULL without an entry, and when memory runs out. */
static bool *toggle_of(struct fg_state *state, struct fg_node node, bool adds)
{
	struct fg_folds *folds = &state->folds;
	const struct fg_tree *tree = fg_state_tree(state, node);
	uint32_t *paths = paths_of_side(state, node.side);
	bool ok = paths;
	folds->scratch.count = 0;
	for (uint32_t row = node.row; ok && (!paths[row] || (adds && paths[row] == FG_NONE));
	     row = tree->parent[row])
		ok = FG_PUSH(&folds->scratch, row);
	while (ok && folds->scratch.count) {
		uint32_t row = folds->scratch.items[--folds->scratch.count];
		/* The leading 0 keeps this key apart from a root's, which is its labels. */
		uint32_t key[] = { 0, paths[tree->parent[row]], tree->frame[row] };
		uint32_t path = adds ? fg_intern(&folds->paths, FG_KEY(key))
				     : fg_intern_find(&folds->paths, FG_KEY(key));
		paths[row] = path == FG_NONE ? FG_NONE : path + 1;
		ok = !adds || path != FG_NONE;
	}
	ok = ok && FG_EXTEND(&folds->toggled, folds->paths.count);
	state->out_of_memory |= !ok;
	return ok && paths[node.row] != FG_NONE ? &folds->toggled.items[paths[node.row] - 1] : NULL;
}

static bool is_open_by_default(const struct fg_state *state, struct fg_node node)
{
	return state->folds.all_open || !node.row;
}

bool fg_row_is_open(struct fg_state *state, struct fg_node node)
{
	const bool *toggled = toggle_of(state, node, false);
	return is_open_by_default(state, node) != (toggled && *toggled);
}

void fg_row_set_open(struct fg_state *state, struct fg_node node, bool open)
{
	bool differs = open != is_open_by_default(state, node);
	bool *toggled = toggle_of(state, node, differs);
	if (toggled)
		*toggled = differs;
}

void fg_row_reveal(struct fg_state *state, struct fg_node node)
{
	while (node.row) {
		node.row = fg_state_tree(state, node)->parent[node.row];
		fg_row_set_open(state, node, true);
	}
}

void fg_folds_forget_rows(struct fg_folds *folds)
{
	while (folds->path_of_row.count)
		free(folds->path_of_row.items[--folds->path_of_row.count]);
}

void fg_folds_release(struct fg_folds *folds)
{
	fg_folds_forget_rows(folds);
	free(folds->path_of_row.items);
	fg_intern_release(&folds->paths);
	free(folds->toggled.items);
	free(folds->scratch.items);
}

void fg_rows_reset(struct fg_state *state, bool all_open)
{
	fg_folds_release(&state->folds);
	state->folds = (struct fg_folds){ .all_open = all_open };
}

/* The row that shows `node`: its highest closed ancestor below `above`, or itself. */
static struct fg_node shown_as(struct fg_state *state, struct fg_node node, uint32_t above)
{
	const struct fg_tree *tree = fg_state_tree(state, node);
	struct fg_node shown = node;
	for (; node.row != above; node.row = tree->parent[node.row])
		if (!fg_row_is_open(state, node))
			shown = node;
	return shown;
}

static struct fg_node last_row_of(struct fg_state *state, uint32_t side)
{
	return shown_as(state, (struct fg_node){ side, fg_state_side(state, side)->tree.count - 1 },
			FG_NONE);
}

static bool step_in_report(struct fg_state *state, struct fg_node *node, bool forward)
{
	const struct fg_tree *tree = fg_state_tree(state, *node);
	uint32_t row = node->row;
	if (!forward && row)
		*node = shown_as(state, (struct fg_node){ node->side, row - 1 }, tree->parent[row]);
	else if (!forward && node->side)
		*node = last_row_of(state, node->side - 1);
	else if (!forward)
		return false;
	else if ((row = fg_row_is_open(state, *node) ? row + 1 : tree->end[row]) < tree->count)
		node->row = row;
	else if (node->side + 1 < state->scene->sides.count)
		*node = (struct fg_node){ node->side + 1, 0 };
	else
		return false;
	return true;
}

int fg_list_move(struct fg_state *state, struct fg_node *item, int count)
{
	int step = count < 0 ? -1 : 1, moved = 0;
	for (; moved != count; moved += step) {
		if (state->tab == FG_TAB_REPORT) {
			if (!step_in_report(state, item, step > 0))
				break;
		} else if (item->row + step < fg_state_side(state, item->side)->ranking.count) {
			item->row += step;
		} else {
			break;
		}
	}
	return moved;
}

struct fg_node fg_list_selected(const struct fg_state *state)
{
	if (state->tab == FG_TAB_REPORT)
		return state->selected;
	return (struct fg_node){ fg_scene_main_side(state->scene, state->selected.side),
				 state->rank };
}

void fg_list_select(struct fg_state *state, struct fg_node item)
{
	if (state->tab == FG_TAB_TOP) {
		state->rank = item.row;
		return;
	}
	state->metric_chosen |= item.side != state->selected.side;
	state->selected = item;
}

struct fg_node fg_list_end(struct fg_state *state, bool last)
{
	if (state->tab == FG_TAB_REPORT)
		return last ? last_row_of(state, state->scene->sides.count - 1)
			    : (struct fg_node){ 0, 0 };
	struct fg_node item = fg_list_selected(state);
	item.row = last ? FG_MAX(fg_state_main_side(state)->ranking.count, 1) - 1 : 0;
	return item;
}
