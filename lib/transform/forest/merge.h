/* Filtered frames merged by their keys into the tree. A forest is not taken apart into stacks for
 * fg_tree_build, because a chain of n frames would then cost n * n / 2. */
#ifndef FG_TRANSFORM_FOREST_MERGE_H
#define FG_TRANSFORM_FOREST_MERGE_H

#include "stack/tree/tree.h"
#include "transform/forest/filtered.h"

/* Of the members of all nodes of an upward tree. */
#define FG_MAX_UPWARD_FRAMES 500000000

/* The frames of the forest behind each node, as in struct fg_nodes. Node i is row i + 1. */
struct fg_members {
	struct fg_ids representatives, starts, frames;
};

/* Fills a zeroed tree, toward the callers if it is `leaf_first`, and zeroed members. A row's frame
 * is the name of its representative. Going toward the callers uses up the filtered weights. */
struct fg_error *fg_forest_merge(struct fg_filtered *filtered, struct fg_tree *tree,
				 struct fg_members *members);

#endif
