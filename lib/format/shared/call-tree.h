/* Frames that name their callers, as JSON profiles list them: in any order, and perhaps after the
 * samples that use them. So a node exists from its first mention, and is checked at the end. */
#ifndef FG_FORMAT_SHARED_CALL_TREE_H
#define FG_FORMAT_SHARED_CALL_TREE_H

#include "base/intern.h"
#include "io/source.h"

struct fg_call_node {
	int64_t id; /* the file's; for an id that is text, the complement of its place in `texts` */
	uint64_t byte; /* of its definition, or else of its first mention */
	uint32_t scope;
	uint32_t parent;	  /* FG_NONE at a root */
	uint32_t site;		  /* FG_NONE until it is defined */
	uint32_t is_scaffold : 1; /* no function, so it is shown only as a leaf */
	uint32_t level : 31;	  /* the check's own */
};

/* Ready for use when zeroed. */
struct fg_call_tree {
	FG_ARRAY(struct fg_call_node) nodes;
	struct fg_ids by_id;  /* node + 1, for the small ids of scope 0 */
	struct fg_ids by_key; /* node + 1, by place in `keys` */
	struct fg_intern keys, texts;
};

void fg_call_tree_release(struct fg_call_tree *tree);

/* The node with this id, which is from 0. Each `scope` has ids of its own. */
struct fg_error *fg_call_tree_mention(struct fg_call_tree *tree, uint32_t scope, int64_t id,
				      uint64_t byte, uint32_t *node);

/* The same in scope 0, for an id that may be any text. */
struct fg_error *fg_call_tree_mention_text(struct fg_call_tree *tree, struct fg_str id,
					   uint64_t byte, uint32_t *node);

/* Saying either again is an error only if it differs. */
struct fg_error *fg_call_tree_define(struct fg_call_tree *tree, uint32_t node, uint32_t site,
				     uint64_t byte);
struct fg_error *fg_call_tree_link(struct fg_call_tree *tree, uint32_t node, uint32_t parent);

/* For stacks that have no ids: the node for `site` below `parent`, which may be FG_NONE. */
struct fg_error *fg_call_tree_descend(struct fg_call_tree *tree, uint32_t parent, uint32_t site,
				      uint64_t byte, uint32_t *node);

/* Fails if a node was never defined, is its own ancestor or lies too deep. */
struct fg_error *fg_call_tree_check(struct fg_call_tree *tree, const struct fg_source *source);

/* Sets `sites` to the stack of `node` in a checked tree, leaf first. */
struct fg_error *fg_call_tree_stack(const struct fg_call_tree *tree, uint32_t node,
				    struct fg_ids *sites);

#endif
