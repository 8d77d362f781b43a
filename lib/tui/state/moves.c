#include "tui/scene/walk.h"
#include "tui/state/actions.h"
#include "tui/state/layout.h"
#include "tui/state/list.h"

enum {
	WHEEL_LINES = 3,
	CALLERS_ABOVE_ZOOM = 2,
};

static int body_height(const struct fg_state *state)
{
	struct fg_regions regions = fg_regions_of(state);
	return fg_body_height(&regions);
}

static int clamp(int value, int least, int most)
{
	return FG_MAX(least, FG_MIN(value, most));
}

/* Stops where the end of the graph meets the edge of the screen. */
static void scroll_flame(struct fg_state *state, int lines)
{
	int height = body_height(state);
	struct fg_flame flame = { 0 };
	state->first_level += lines;
	state->out_of_memory |= !fg_flame_layout(state, height, &flame);
	state->first_level = clamp(state->first_level, flame.lowest, flame.highest - height + 1);
	free(flame.boxes.items);
}

static void keep_flame_in_sight(struct fg_state *state)
{
	struct fg_node *selected = &state->selected, *zoom = &state->zoom;
	uint32_t main_side = fg_scene_main_side(state->scene, selected->side);
	const struct fg_tree *tree = fg_state_tree(state, *selected);
	if (!selected->row)
		selected->side = main_side;
	if (!zoom->row || zoom->side != selected->side ||
	    !fg_is_within(tree, selected->row, zoom->row))
		*zoom = (struct fg_node){ main_side, 0 };
	int level = fg_level_of(state, *selected);
	state->first_level = clamp(state->first_level, level - body_height(state) + 1, level);
	scroll_flame(state, 0);
}

/* The list starts on the first line and, if it is long enough, reaches the last. */
static void keep_list_in_sight(struct fg_state *state)
{
	int last = body_height(state) - 1;
	if (state->tab == FG_TAB_REPORT)
		fg_row_reveal(state, state->selected);
	struct fg_node item = fg_list_selected(state);
	int line = clamp(state->cursor_line, last - fg_list_move(state, &item, last), last);
	item = fg_list_selected(state);
	state->cursor_line = -fg_list_move(state, &item, -line);
}

void fg_keep_in_sight(struct fg_state *state)
{
	if (state->tab == FG_TAB_FLAME)
		keep_flame_in_sight(state);
	else
		keep_list_in_sight(state);
}

/* If the zoomed node is selected, moving to its parent or sibling moves the zoom too. */
static void step_to(struct fg_state *state, uint32_t row)
{
	if (row == FG_NONE)
		return;
	bool leaves = fg_same_node(state->selected, state->zoom) &&
		      !fg_is_within(fg_state_tree(state, state->zoom), row, state->zoom.row);
	state->selected.row = row;
	if (leaves)
		state->zoom = state->selected;
}

static void step_vertically(struct fg_state *state, bool up)
{
	const struct fg_side *side = fg_state_side(state, state->selected.side);
	if (up && !state->selected.row && side->opposite != FG_NONE) {
		state->selected.side = side->opposite;
		side = fg_state_side(state, side->opposite);
	}
	uint32_t row = state->selected.row;
	step_to(state,
		up == side->upward ? fg_first_child(&side->tree, row) : side->tree.parent[row]);
}

static void zoom_in(struct fg_state *state)
{
	state->zoom = state->selected;
	int level = fg_level_of(state, state->zoom);
	state->first_level = level >= 0 ? level - CALLERS_ABOVE_ZOOM
					: level + CALLERS_ABOVE_ZOOM - body_height(state) + 1;
}

bool fg_flame_key(struct fg_state *state, int key)
{
	const struct fg_tree *tree = fg_state_tree(state, state->selected);
	switch (key) {
	case FG_KEY_UP:
	case FG_KEY_DOWN:
		step_vertically(state, key == FG_KEY_UP);
		break;
	case FG_KEY_LEFT:
		step_to(state, fg_previous_sibling(tree, state->selected.row));
		break;
	case FG_KEY_RIGHT:
		step_to(state, fg_next_sibling(tree, state->selected.row));
		break;
	case FG_KEY_HOME:
		state->selected.row = 0;
		break;
	case FG_KEY_END:
	case '*':
		state->selected.row = fg_hottest_path_end(tree, state->selected.row);
		break;
	case FG_KEY_ENTER:
		zoom_in(state);
		break;
	case FG_KEY_ESCAPE:
		if (!state->zoom.row)
			return false;
		state->zoom.row = 0;
		break;
	case FG_KEY_WHEEL_UP:
	case FG_KEY_WHEEL_DOWN:
		scroll_flame(state, key == FG_KEY_WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
		return true;
	case FG_KEY_PAGE_UP:
	case FG_KEY_PAGE_DOWN:
		scroll_flame(state,
			     key == FG_KEY_PAGE_UP ? -body_height(state) : body_height(state));
		return true;
	default:
		return false;
	}
	keep_flame_in_sight(state);
	return true;
}

void fg_flame_click(struct fg_state *state, int x, int line, bool twice)
{
	struct fg_flame flame = { 0 };
	state->out_of_memory |= !fg_flame_layout(state, body_height(state), &flame);
	for (size_t i = flame.boxes.count; i-- > 0;) {
		const struct fg_flame_box *box = &flame.boxes.items[i];
		if (box->level != state->first_level + line || x < box->left || x >= box->right)
			continue;
		state->selected = box->node;
		if (twice || box->context)
			zoom_in(state);
		keep_flame_in_sight(state);
		break;
	}
	free(flame.boxes.items);
}

static void move_in_list(struct fg_state *state, int count)
{
	struct fg_node item = fg_list_selected(state);
	state->cursor_line += fg_list_move(state, &item, count);
	fg_list_select(state, item);
}

/* The selection stays on its item for as long as that is in sight. */
static void scroll_list(struct fg_state *state, int lines)
{
	state->cursor_line -= lines;
	move_in_list(state,
		     clamp(state->cursor_line, 0, body_height(state) - 1) - state->cursor_line);
}

static void select_parent(struct fg_state *state)
{
	uint32_t parent = fg_state_tree(state, state->selected)->parent[state->selected.row];
	for (; parent != FG_NONE && state->cursor_line > 0 && state->selected.row != parent;)
		move_in_list(state, -1);
	state->selected.row = parent == FG_NONE ? 0 : parent;
}

static bool report_key(struct fg_state *state, int key)
{
	struct fg_node *node = &state->selected;
	const struct fg_tree *tree = fg_state_tree(state, *node);
	bool has_children = fg_first_child(tree, node->row) != FG_NONE;
	bool open = has_children && fg_row_is_open(state, *node);
	if (key == FG_KEY_ENTER || key == ' ') {
		fg_row_set_open(state, *node, !open);
	} else if (key == FG_KEY_RIGHT) {
		fg_row_set_open(state, *node, true);
		move_in_list(state, open);
	} else if (key == FG_KEY_LEFT && open) {
		fg_row_set_open(state, *node, false);
	} else if (key == FG_KEY_LEFT) {
		select_parent(state);
	} else if (key == '*') {
		uint32_t end = fg_hottest_path_end(tree, node->row);
		state->cursor_line += end - node->row;
		node->row = end;
	} else if (key == '+' || key == '-') {
		fg_rows_reset(state, key == '+');
		while (key == '-' && tree->depth[node->row] > 1)
			node->row = tree->parent[node->row];
	} else {
		return false;
	}
	return true;
}

static bool top_key(struct fg_state *state, int key)
{
	enum fg_order last = state->scene->differential ? FG_ORDER_TOTAL_CHANGE : FG_ORDER_NAME;
	if (key == 's')
		fg_set_ranking(state, state->query.ranking < last ? state->query.ranking + 1
								  : FG_ORDER_SELF);
	else if (key == FG_KEY_ENTER)
		fg_pivot_on_selection(state);
	return key == 's' || key == FG_KEY_ENTER;
}

bool fg_list_key(struct fg_state *state, int key)
{
	int page = body_height(state);
	if (key == FG_KEY_UP || key == FG_KEY_DOWN) {
		move_in_list(state, key == FG_KEY_UP ? -1 : 1);
	} else if (key == FG_KEY_PAGE_UP || key == FG_KEY_PAGE_DOWN) {
		int line = state->cursor_line;
		move_in_list(state, key == FG_KEY_PAGE_UP ? -page : page);
		state->cursor_line = line;
	} else if (key == FG_KEY_WHEEL_UP || key == FG_KEY_WHEEL_DOWN) {
		scroll_list(state, key == FG_KEY_WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
	} else if (key == FG_KEY_HOME || key == FG_KEY_END) {
		fg_list_select(state, fg_list_end(state, key == FG_KEY_END));
	} else if (!(state->tab == FG_TAB_REPORT ? report_key : top_key)(state, key)) {
		return false;
	}
	fg_keep_in_sight(state);
	return true;
}

void fg_list_click(struct fg_state *state, int line, bool twice)
{
	struct fg_node item = fg_list_first_shown(state);
	if (fg_list_move(state, &item, line) != line)
		return;
	fg_list_select(state, item);
	state->cursor_line = line;
	if (twice)
		fg_list_key(state, FG_KEY_ENTER);
	fg_keep_in_sight(state);
}

static uint32_t function_at(const struct fg_state *state, struct fg_node node)
{
	return node.row ? fg_scene_function(state->scene,
					    fg_state_tree(state, node)->frame[node.row])
			: FG_NONE;
}

uint32_t fg_selected_function(const struct fg_state *state)
{
	const struct fg_ids *ranking = &fg_state_main_side(state)->ranking;
	if (state->tab != FG_TAB_TOP)
		return function_at(state, state->selected);
	return ranking->count ? ranking->items[state->rank] : FG_NONE;
}

void fg_rank_function(struct fg_state *state, uint32_t function)
{
	const struct fg_ids *ranking = &fg_state_main_side(state)->ranking;
	for (state->rank = FG_MAX(ranking->count, 1) - 1; state->rank; state->rank--)
		if (ranking->items[state->rank] == function)
			break;
}

void fg_switch_tab(struct fg_state *state, enum fg_tab tab)
{
	uint32_t function = fg_selected_function(state);
	if (function != FG_NONE && function != function_at(state, state->selected)) {
		state->selected.side = fg_scene_main_side(state->scene, state->selected.side);
		state->selected.row = fg_heaviest_node_of(
			state->scene, fg_state_tree(state, state->selected), function);
	}
	state->tab = tab;
	if (tab == FG_TAB_TOP)
		fg_rank_function(state, function);
	state->cursor_line = body_height(state) / 2;
	fg_keep_in_sight(state);
}

void fg_next_metric(struct fg_state *state)
{
	uint32_t function = fg_selected_function(state);
	uint32_t current = fg_scene_main_side(state->scene, state->selected.side), next = current;
	do
		next = (next + 1) % state->scene->sides.count;
	while (fg_state_side(state, next)->upward);
	if (next == current) {
		fg_tell(state,
			state->undo.count ? "No other metric is in this view; u undoes."
			: state->scene->collapsed
				? "This profile has one metric."
				: "There is one metric; fg-collapse --labels metric keeps all.");
		return;
	}
	const struct fg_tree *tree = &fg_state_side(state, next)->tree;
	struct fg_node *nodes[] = { &state->selected, &state->zoom };
	for (size_t i = 0; i < FG_COUNT(nodes); i++)
		*nodes[i] = (struct fg_node){ next, fg_follow_path(fg_state_tree(state, *nodes[i]),
								   nodes[i]->row, tree) };
	state->metric_chosen = true;
	fg_rank_function(state, function);
	fg_keep_in_sight(state);
}

static bool next_found_function(struct fg_state *state, int step)
{
	const struct fg_ids *ranking = &fg_state_main_side(state)->ranking;
	for (size_t i = 1; i <= ranking->count; i++) {
		size_t rank = (state->rank + (step > 0 ? i : ranking->count - i)) % ranking->count;
		if (state->scene->found_function[ranking->items[rank]]) {
			state->rank = rank;
			return true;
		}
	}
	return false;
}

void fg_next_match(struct fg_state *state, int step)
{
	if (state->tab == FG_TAB_TOP ? !next_found_function(state, step)
				     : !fg_next_found(state->scene, &state->selected, step))
		fg_tell(state,
			state->query.search.len ? "Nothing matches." : "Search with / first.");
	state->cursor_line = body_height(state) / 2;
	fg_keep_in_sight(state);
}
