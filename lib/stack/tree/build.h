/* Trees of a profile's stacks. */
#ifndef FG_STACK_TREE_BUILD_H
#define FG_STACK_TREE_BUILD_H

#include "stack/sides.h"
#include "stack/tree/tree.h"

/* What all trees of a profile share, so that each costs only as much as its own lines. Threads may
 * build from one source. */
struct fg_tree_source {
	const struct fg_profile *profile;
	const struct fg_series_table *table;
	uint32_t *first_line; /* by series; FG_NONE ends a list */
	uint32_t *next_line;  /* by line: the next of its series */
	uint32_t *ranks;      /* of the names, for fg_sort */
};

/* `table` has the profile's `of_label_set`. Release the source after an error too. */
struct fg_error *fg_tree_source_init(struct fg_tree_source *source,
				     const struct fg_profile *profile,
				     const struct fg_series_table *table);
void fg_tree_source_release(struct fg_tree_source *source);

/* The tree of the callers' side, or of the other, with a metric for each of `metrics`. It has no
 * row if none has that side. Children are in the bytewise order of their names; for a profile that
 * keeps its order they are in that order, and only neighbours merge. `least_total` is the tree's,
 * and is ignored for several metrics. */
struct fg_error *fg_tree_build(struct fg_tree *tree, const struct fg_tree_source *source,
			       const struct fg_sides *metrics, uint32_t metric_count, bool callers,
			       fg_weight least_total);

#endif
