/* The call tree of a profile, as columns. Row 0 is the root, which stands for no frame. Rows are in
 * preorder: a node's subtree is the rows from it up to its `end`, so its first child is the next
 * row and each further child is at the `end` of the one before. */
#ifndef FG_STACK_TREE_H
#define FG_STACK_TREE_H

#include "stack/series.h"

struct fg_tree {
	uint32_t count;
	uint32_t columns;
	uint32_t *frame; /* FG_NONE at the root, as is its parent */
	uint32_t *parent, *end;
	uint32_t *depth; /* 0 at the root */
	/* By row * columns + column. The last two are NULL unless the profile is differential. */
	fg_weight *self, *total;
	fg_weight *self_before, *total_before;
	/* The same, and NULL with them: the weight before of the subtrees at or below the node that
	 * weigh nothing after, also of those that are left out. */
	fg_weight *vanished;
	/* By row, and NULL unless the profile keeps its order: the weight of the lines before the
	 * node's first, in all columns. */
	fg_weight *start;
	size_t capacity;
};

struct fg_tree_opts {
	/* By the profile's label set: the column that its lines add to, or FG_NONE to leave them
	 * out. See series.h for which lines may share a column. */
	const uint32_t *column_of_label_set;
	uint32_t columns;
	/* Leaves out each subtree that weighs less than this in every column, before and after.
	 * Its weight stays in its parent's total. */
	fg_weight least_total;
};

/* Children are in the bytewise order of their names. For a profile that keeps its order they are in
 * that order, and only neighbours merge. Release the tree after an error too. */
struct fg_error *fg_tree_build(struct fg_tree *tree, const struct fg_profile *profile,
			       const struct fg_tree_opts *opts);

/* The same for one series of a profile's `table`, in one column. */
struct fg_error *fg_tree_of_series(struct fg_tree *tree, const struct fg_profile *profile,
				   const struct fg_series_table *table,
				   const struct fg_series *series, fg_weight least_total);

/* Where stacks are leaf first, self weight belongs to the first frame. */
static inline struct fg_cost fg_tree_cost(const struct fg_tree *tree, uint32_t row, uint32_t column,
					  bool leaf_first)
{
	size_t cell = (size_t)row * tree->columns + column;
	struct fg_cost cost = { .self = tree->self[cell], .total = tree->total[cell] };
	if (tree->total_before) {
		cost.self_before = tree->self_before[cell];
		cost.total_before = tree->total_before[cell];
	}
	if (leaf_first) {
		cost.self = tree->depth[row] == 1 ? cost.total : 0;
		cost.self_before = tree->depth[row] == 1 ? cost.total_before : 0;
	}
	return cost;
}

/* Reorders the rows of a tree that has one column and no `start`. */
struct fg_error *fg_tree_sort_heaviest_first(struct fg_tree *tree);

void fg_tree_release(struct fg_tree *tree);

/* For a plain tree whose nodes come in preorder. Zero it, set `columns`, and append the root with
 * FG_NONE twice. Add each new row's own weights to both its `self` and its `total`, and finish.
 * False when memory runs out. */
bool fg_tree_append(struct fg_tree *tree, uint32_t parent, uint32_t frame);
void fg_tree_finish(struct fg_tree *tree);

#endif
