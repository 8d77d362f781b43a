#include "tui/scene/walk.h"

uint32_t *fg_path_to(const struct fg_tree *tree, uint32_t row)
{
	uint32_t *path = fg_calloc(tree->depth[row], sizeof(*path));
	for (; path && row; row = tree->parent[row])
		path[tree->depth[row] - 1] = tree->frame[row];
	return path;
}

uint32_t fg_previous_sibling(const struct fg_tree *tree, uint32_t row)
{
	if (!row || tree->parent[row] == row - 1)
		return FG_NONE;
	uint32_t sibling = row - 1;
	while (tree->parent[sibling] != tree->parent[row])
		sibling = tree->parent[sibling];
	return sibling;
}

uint32_t fg_hottest_path_end(const struct fg_tree *tree, uint32_t row)
{
	while (fg_first_child(tree, row) != FG_NONE && tree->total[row + 1] >= tree->self[row])
		row++;
	return row;
}

uint32_t fg_follow_path(const struct fg_tree *from, uint32_t row, const struct fg_tree *to)
{
	uint32_t here = 0, there = 0;
	while (here != row) {
		for (here++; !fg_is_within(from, row, here);)
			here = from->end[here];
		uint32_t child = fg_first_child(to, there);
		while (child != FG_NONE && to->frame[child] != from->frame[here])
			child = fg_next_sibling(to, child);
		if (child == FG_NONE)
			break;
		there = child;
	}
	return there;
}

uint32_t fg_follow_merged_path(const struct fg_tree *from, uint32_t row, const struct fg_tree *to,
			       const uint32_t *merged)
{
	uint32_t *path = fg_path_to(from, row), best = 0;
	if (!path)
		return FG_NONE;
	for (uint32_t there = 1; there < to->count;) {
		uint32_t depth = to->depth[there];
		if (depth > from->depth[row] ||
		    merged[to->frame[there]] != merged[path[depth - 1]]) {
			there = to->end[there];
			continue;
		}
		if (depth > to->depth[best] ||
		    (depth == to->depth[best] && to->total[there] > to->total[best]))
			best = there;
		there++;
	}
	free(path);
	return best;
}

uint32_t fg_find_path(const struct fg_scene *scene, const struct fg_tree *tree, struct fg_str path)
{
	uint32_t row = 0;
	for (struct fg_str name; row != FG_NONE && fg_str_next(&path, ';', &name);) {
		row = fg_first_child(tree, row);
		while (row != FG_NONE &&
		       !fg_str_equal(fg_scene_name(scene, tree->frame[row]), name))
			row = fg_next_sibling(tree, row);
	}
	return row;
}

uint32_t fg_heaviest_node_of(const struct fg_scene *scene, const struct fg_tree *tree,
			     uint32_t function)
{
	uint32_t best = FG_NONE;
	for (uint32_t row = 1; row < tree->count; row++)
		if (fg_scene_function(scene, tree->frame[row]) == function &&
		    (best == FG_NONE || tree->total[row] > tree->total[best]))
			best = row;
	return best;
}

bool fg_next_found(const struct fg_scene *scene, struct fg_node *node, int step)
{
	struct fg_node at = *node;
	/* The rest of this side, all of the other, and this one again from its other end. */
	for (int leg = 0; leg < 3; leg++) {
		const struct fg_side *side = &scene->sides.items[at.side];
		if (leg)
			at.row = step > 0 ? 0 : side->tree.count;
		for (at.row += step; at.row > 0 && at.row < side->tree.count; at.row += step) {
			if (scene->found[side->tree.frame[at.row]]) {
				*node = at;
				return true;
			}
		}
		at.side = side->opposite == FG_NONE ? at.side : side->opposite;
	}
	return false;
}
