/* Finding nodes in a scene. Those that give a row give FG_NONE if there is none. */
#ifndef FG_TUI_SCENE_WALK_H
#define FG_TUI_SCENE_WALK_H

#include "tui/scene/scene.h"

static inline uint32_t fg_first_child(const struct fg_tree *tree, uint32_t row)
{
	return row + 1 < tree->end[row] ? row + 1 : FG_NONE;
}

static inline uint32_t fg_next_sibling(const struct fg_tree *tree, uint32_t row)
{
	return row && tree->end[row] < tree->end[tree->parent[row]] ? tree->end[row] : FG_NONE;
}

static inline bool fg_is_within(const struct fg_tree *tree, uint32_t row, uint32_t ancestor)
{
	return row >= ancestor && row < tree->end[ancestor];
}

static inline uint32_t fg_ancestor_at(const struct fg_tree *tree, uint32_t row, uint32_t depth)
{
	while (tree->depth[row] > depth)
		row = tree->parent[row];
	return row;
}

/* The frames from the root to a row, for the caller to free; NULL when memory runs out. */
uint32_t *fg_path_to(const struct fg_tree *tree, uint32_t row);

uint32_t fg_previous_sibling(const struct fg_tree *tree, uint32_t row);

/* Goes down the heaviest children for as long as one outweighs its parent's self weight. */
uint32_t fg_hottest_path_end(const struct fg_tree *tree, uint32_t row);

/* The node of `to` that has the path of `row` in `from`, or as much of it as there is. */
uint32_t fg_follow_path(const struct fg_tree *from, uint32_t row, const struct fg_tree *to);

/* The same between a merged and a parted tree, whose frames are compared as `merged` maps them. Of
 * the nodes that have most of the path it gives the heaviest; FG_NONE when memory runs out. */
uint32_t fg_follow_merged_path(const struct fg_tree *from, uint32_t row, const struct fg_tree *to,
			       const uint32_t *merged);

/* The node with these names, which are joined by ';'. */
uint32_t fg_find_path(const struct fg_scene *scene, const struct fg_tree *tree, struct fg_str path);

uint32_t fg_heaviest_node_of(const struct fg_scene *scene, const struct fg_tree *tree,
			     uint32_t function);

/* Moves to the next node that the search found, or the previous if `step` is -1, going round
 * through both sides of a butterfly. False if there is none. */
bool fg_next_found(const struct fg_scene *scene, struct fg_node *node, int step);

#endif
