/* The call tree, as columns. Row 0 is the root, which stands for no frame. Rows are in preorder: a
 * node's subtree is the rows from it up to its `end`, so its first child is the next row and each
 * further child is at the `end` of the one before. */
#ifndef FG_STACK_TREE_TREE_H
#define FG_STACK_TREE_TREE_H

#include "stack/stack.h"

/* The weight of one metric in all rows up to and with `row`. */
struct fg_running_sum {
	fg_weight weight, before;
	uint32_t row;
};

/* Set what comes before the gap, and zero the rest. Release it after an error too. */
struct fg_tree {
	bool leaf_first; /* the callers' side: children are callers */
	bool differential;
	bool keep_order;
	/* Leaves out each subtree that weighs less than this, before and after. Its weight stays in
	 * its parent's total. Only for a tree of one metric. */
	fg_weight least_total;

	uint32_t count;
	uint32_t *frame; /* FG_NONE at the root, as is its parent */
	uint32_t *parent, *end;
	uint32_t *depth; /* 0 at the root */
	/* Of metric 0, by row. The last two are NULL unless the tree is differential. */
	fg_weight *self, *total;
	fg_weight *self_before, *total_before;
	/* The same, and NULL with them: the weight before of the subtrees at or below the node that
	 * weigh nothing after, also of those that are left out. */
	fg_weight *vanished;
	/* NULL unless it keeps the order: the weight of the stacks before the node's first. */
	fg_weight *start;
	/* For metric 1 and on, a sum at each row where a stack ends. A column for each metric would
	 * take rows times metrics, and both can be many. */
	FG_ARRAY(FG_ARRAY(struct fg_running_sum)) more_metrics;

	uint32_t open; /* while it is built: the node that weights are added to */
	fg_weight added;
	size_t capacity;
};

/* Building, in preorder. Those that return a bool are false when memory runs out. The weights of a
 * metric must add up to less than the limit. */

/* Adds nodes, each below the one before and the first below the open node, and opens the last.
 * The first of all is the root. */
bool fg_tree_open(struct fg_tree *tree, const uint32_t *frames, uint32_t count);

/* Adds a stack that ends at the open node, which has no child yet. */
bool fg_tree_add(struct fg_tree *tree, uint32_t metric, fg_weight weight, fg_weight before);

/* Adds a stack that goes on from the open node through frames that are left out. */
void fg_tree_add_below(struct fg_tree *tree, fg_weight weight, fg_weight before);

/* Closes nodes until the open one is at `depth`. Close to 0 to finish the tree. */
void fg_tree_close(struct fg_tree *tree, uint32_t depth);

void fg_tree_release(struct fg_tree *tree);

struct fg_cost fg_tree_metric_cost(const struct fg_tree *tree, uint32_t row, uint32_t metric);

static inline struct fg_cost fg_tree_row_cost(const struct fg_tree *tree, uint32_t row)
{
	return fg_tree_metric_cost(tree, row, 0);
}

/* Reorders the rows of a tree that has one metric and does not keep the order. */
struct fg_error *fg_tree_sort_heaviest_first(struct fg_tree *tree);

#endif
