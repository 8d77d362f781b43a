/* Sifted frames merged by their keys into a tree, toward their callees or toward their callers. */
#ifndef FG_TRANSFORM_FOREST_MERGE_H
#define FG_TRANSFORM_FOREST_MERGE_H

#include "stack/tree.h"
#include "transform/forest/sifted.h"

/* Of the members of all nodes of an upward tree. */
#define FG_MAX_UPWARD_FRAMES 500000000

/* Ready for use when zeroed. Row i + 1 of the tree is node i of the lists. */
struct fg_merged {
	struct fg_tree tree; /* a column a metric; its frames are the names of `representatives` */
	struct fg_ids representatives, member_starts, members;
};

/* With `pivots`, each stack starts at its pivot, and otherwise at its root. */
struct fg_error *fg_merge_downward(const struct fg_sifted *sifted, bool pivots,
				   struct fg_merged *merged);

/* With `pivots`, each stack starts at its pivot, and otherwise at its last frame. This uses up the
 * sifted weights. */
struct fg_error *fg_merge_upward(struct fg_sifted *sifted, bool pivots, struct fg_merged *merged);

void fg_merged_release(struct fg_merged *merged);

#endif
