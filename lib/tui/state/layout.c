#include "tui/state/layout.h"

#include <math.h>

#include "render/terminal.h"
#include "tui/scene/walk.h"
#include "tui/state/list.h"
#include "tui/state/wording.h"

enum {
	LEAST_HEIGHT_FOR_EXTRAS = 8,
	LEAST_WIDTH_FOR_TITLES = 40,
	LEAST_LINES_TO_SPLIT = 12, /* between the tab and the source pane */
};

struct fg_regions fg_regions_of(const struct fg_state *state)
{
	bool roomy = state->height >= LEAST_HEIGHT_FOR_EXTRAS;
	const struct fg_query *query = state->scene ? &state->scene->query : &state->query;
	bool filtered = query->time.given || query->last_filter || query->pivot.pattern.len ||
			query->inverted || query->search.len;
	bool timed = state->scene && state->scene->strips.end > state->scene->strips.start;

	struct fg_regions regions = { .filters = state->height > 3 };
	regions.strip = regions.filters + (roomy && filtered);
	regions.headings = regions.strip + (roomy && timed);
	regions.body = regions.headings + (roomy && state->tab != FG_TAB_FLAME);
	regions.footer = state->height - (state->height > 2);

	struct fg_buf status = { 0 };
	int lines = fg_word_status(state, FG_MAX(state->height / 3, 1), &status);
	fg_buf_release(&status);
	regions.status = FG_MAX(regions.footer - lines, regions.body + 1);
	regions.body_end = regions.source = regions.status;
	if (!state->source.open || !fg_state_has_stacks(state))
		return regions;
	/* The split ignores the status, whose height changes with the selection. */
	int room = regions.footer - regions.headings;
	if (state->source.whole || room < LEAST_LINES_TO_SPLIT)
		regions.source = regions.headings;
	else
		regions.body_end = regions.source = regions.headings + room * 2 / 5;
	return regions;
}

int fg_source_rows_top(const struct fg_state *state, const struct fg_regions *regions)
{
	const struct fg_source_pane *pane = &state->source;
	int top = regions->source + (pane->count ? 2 : 1);
	int most = FG_MAX(regions->status - (pane->count ? 1 : 0), regions->source + 1);
	for (struct fg_str rest = pane->notice; rest.len && top < most; top++)
		fg_label_take_line(&rest, state->width, fg_measure_terminal);
	return FG_MIN(top, most);
}

const char *fg_tab_title(const struct fg_state *state, enum fg_tab tab)
{
	static const char *const titles[][FG_TAB_COUNT] = {
		{ " 1 Flame ", " 2 Report ", " 3 Top " },
		{ "Flame ", "Report ", "Top " },
	};
	return titles[state->width < LEAST_WIDTH_FOR_TITLES][tab];
}

int fg_tab_left(const struct fg_state *state, enum fg_tab tab)
{
	int left = 0;
	for (enum fg_tab earlier = 0; earlier < tab; earlier++)
		left += strlen(fg_tab_title(state, earlier));
	return left;
}

int fg_column_left(const struct fg_state *state, enum fg_list_column column)
{
	/* The columns that count most are placed first, while names keep half of the screen. */
	bool top = state->tab == FG_TAB_TOP, differential = state->scene->differential;
	const enum fg_list_column by_worth[] = {
		top ? FG_LIST_SELF : FG_LIST_TOTAL,
		top ? FG_LIST_SELF_CHANGE : FG_LIST_TOTAL_CHANGE,
		top ? FG_LIST_TOTAL : FG_LIST_SELF,
		top ? FG_LIST_TOTAL_CHANGE : FG_LIST_SELF_CHANGE,
		FG_LIST_WEIGHT,
	};
	int left = 0, used = 0;
	for (size_t i = 0; i < FG_COUNT(by_worth); i++) {
		bool is_change =
			by_worth[i] == FG_LIST_SELF_CHANGE || by_worth[i] == FG_LIST_TOTAL_CHANGE;
		bool is_weight =
			by_worth[i] == FG_LIST_WEIGHT ||
			(is_change && !fg_state_whole_before(state, fg_state_main_side(state)));
		int width = is_weight ? FG_WEIGHT_WIDTH : FG_SHARE_WIDTH;
		if ((is_change && !differential) || used + width > state->width / 2)
			continue;
		used += width;
		left += by_worth[i] < column ? width : 0;
	}
	return left;
}

struct fg_node fg_list_first_shown(struct fg_state *state)
{
	struct fg_node item = fg_list_selected(state);
	fg_list_move(state, &item, -state->cursor_line);
	return item;
}

int fg_level_of(const struct fg_state *state, struct fg_node node)
{
	int depth = fg_state_tree(state, node)->depth[node.row];
	return fg_state_side(state, node.side)->upward ? -depth : depth;
}

struct placer {
	const struct fg_state *state;
	struct fg_flame *flame;
	int last_level;
	double origin, scale; /* from weights to cells */
	bool failed;
};

static void add_box(struct placer *placer, struct fg_flame_box box)
{
	struct fg_flame *flame = placer->flame;
	box.level = fg_level_of(placer->state, box.node);
	flame->lowest = FG_MIN(flame->lowest, box.level);
	flame->highest = FG_MAX(flame->highest, box.level);
	if (box.level >= placer->state->first_level && box.level <= placer->last_level)
		placer->failed |= !FG_PUSH(&flame->boxes, box);
}

static int cell_at(const struct placer *placer, double weight)
{
	return fmin(round((weight - placer->origin) * placer->scale), placer->state->width);
}

static struct fg_flame_box box_of(const struct placer *placer, struct fg_node node)
{
	const struct fg_side *side = fg_state_side(placer->state, node.side);
	double left = side->left[node.row];
	return (struct fg_flame_box){
		.node = node,
		.left = cell_at(placer, left),
		.right = cell_at(placer, left + (double)side->tree.total[node.row]),
	};
}

/* Siblings come heaviest first, so the first that is too narrow ends them: a node with a million
 * children costs no more than one with a hundred. */
static void add_descendants(struct placer *placer, struct fg_node top)
{
	const struct fg_side *side = fg_state_side(placer->state, top.side);
	const struct fg_tree *tree = &side->tree;
	int64_t deepest = side->upward ? -placer->state->first_level : placer->last_level;
	for (uint32_t row = top.row + 1; row < tree->end[top.row];) {
		uint32_t parent = tree->parent[row];
		struct fg_flame_box box = box_of(placer, (struct fg_node){ top.side, row });
		box.too_narrow = (double)tree->total[row] * placer->scale < 1;
		if (box.too_narrow)
			box.right =
				cell_at(placer, side->left[parent] + (double)(tree->total[parent] -
									      tree->self[parent]));
		if (box.right > box.left)
			add_box(placer, box);
		row = box.too_narrow		   ? tree->end[parent]
		      : tree->depth[row] > deepest ? tree->end[row]
						   : row + 1;
	}
}

/* A selection that is narrower than a cell gets one all the same, as do its callers. */
static void add_narrow_selection(struct placer *placer, struct fg_node top)
{
	struct fg_node node = placer->state->selected;
	const struct fg_tree *tree = fg_state_tree(placer->state, node);
	if (node.side != top.side || !fg_is_within(tree, node.row, top.row))
		return;
	struct fg_flame_box box = box_of(placer, node);
	box.left = FG_MIN(box.left, placer->state->width - 1);
	box.right = box.left + 1;
	for (; box.node.row != top.row && (double)tree->total[box.node.row] * placer->scale < 1;
	     box.node.row = tree->parent[box.node.row])
		add_box(placer, box);
}

static void add_side(struct placer *placer, struct fg_node top)
{
	const struct fg_side *side = fg_state_side(placer->state, top.side);
	placer->origin = side->left[top.row];
	placer->scale = placer->state->width / fmax((double)side->tree.total[top.row], 1);
	add_descendants(placer, top);
	add_narrow_selection(placer, top);
}

bool fg_flame_layout(const struct fg_state *state, int height, struct fg_flame *flame)
{
	struct placer placer = { .state = state,
				 .flame = flame,
				 .last_level = state->first_level + height - 1 };
	flame->boxes.count = flame->lowest = flame->highest = 0;
	const struct fg_side *side = fg_state_side(state, state->zoom.side);
	struct fg_flame_box box = { .node = state->zoom, .right = state->width };
	for (; box.node.row; box.node.row = side->tree.parent[box.node.row], box.context = true)
		add_box(&placer, box);
	box.node.side = fg_scene_main_side(state->scene, box.node.side);
	add_box(&placer, box);

	add_side(&placer, state->zoom);
	if (!state->zoom.row && side->opposite != FG_NONE)
		add_side(&placer, (struct fg_node){ side->opposite, 0 });
	return !placer.failed;
}
