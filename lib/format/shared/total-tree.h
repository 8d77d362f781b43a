/* A tree that is written parents first, each node with a total that includes its children's. */
#ifndef FG_FORMAT_SHARED_TOTAL_TREE_H
#define FG_FORMAT_SHARED_TOTAL_TREE_H

#include "format/emitter.h"

struct fg_total_node {
	fg_weight self;
	uint32_t parent; /* FG_NONE at the root, which is node 0 and no frame */
	uint32_t site, depth;
	enum fg_truncation truncation; /* of the stack that ends here; for the caller to set */
};

/* Ready for use when zeroed. Release with free(tree.items). */
struct fg_total_tree {
	struct fg_total_node *items;
	size_t count, capacity;
	fg_weight excess; /* by which children were lightened, as they outweighed their parents */
};

/* Adds the node number `tree->count`. */
struct fg_error *fg_total_tree_add(struct fg_total_tree *tree, uint32_t parent, uint32_t site,
				   fg_weight total);

/* Emits what each node keeps for itself, with the rest of `sample`. The root's children are the
 * outermost frames, or with `leaf_first` the innermost. */
struct fg_error *fg_total_tree_emit(const struct fg_total_tree *tree, struct fg_sample sample,
				    struct fg_emitter *emitter);

#endif
