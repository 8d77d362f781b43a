#include "format/shared/call-tree.h"

#include <inttypes.h>

#include "format/shared/json.h"
#include "stack/stack.h"

enum {
	SMALL_IDS = 1 << 22,
};

/* A node's level. */
enum {
	UNCHECKED,
	ON_PATH,
	SOUND, /* plus its depth */
};

#define SCOPE_OF_PATHS FG_NONE

void fg_call_tree_release(struct fg_call_tree *tree)
{
	free(tree->nodes.items);
	free(tree->by_id.items);
	free(tree->by_key.items);
	fg_intern_release(&tree->keys);
	fg_intern_release(&tree->texts);
}

static uint32_t *find_slot(struct fg_call_tree *tree, uint32_t scope, int64_t id)
{
	if (!scope && id >= 0 && id < SMALL_IDS)
		return FG_EXTEND(&tree->by_id, (size_t)id + 1) ? &tree->by_id.items[id] : NULL;
	int64_t key[] = { scope, id };
	size_t place = fg_intern(&tree->keys, FG_KEY(key));
	return place != FG_NONE && FG_EXTEND(&tree->by_key, place + 1) ? &tree->by_key.items[place]
								       : NULL;
}

struct fg_error *fg_call_tree_mention(struct fg_call_tree *tree, uint32_t scope, int64_t id,
				      uint64_t byte, uint32_t *node)
{
	uint32_t *slot = find_slot(tree, scope, id);
	if (!slot)
		return fg_error_no_memory();
	if (!*slot) {
		struct fg_call_node added = {
			.id = id,
			.byte = byte,
			.scope = scope,
			.parent = FG_NONE,
			.site = FG_NONE,
		};
		if (!FG_PUSH(&tree->nodes, added))
			return fg_error_no_memory();
		*slot = tree->nodes.count;
	}
	*node = *slot - 1;
	return NULL;
}

struct fg_error *fg_call_tree_mention_text(struct fg_call_tree *tree, struct fg_str id,
					   uint64_t byte, uint32_t *node)
{
	uint64_t number;
	if (fg_str_to_u64(id, 10, &number) && number <= INT64_MAX &&
	    (id.len == 1 || id.data[0] != '0'))
		return fg_call_tree_mention(tree, 0, number, byte, node);
	int64_t text = fg_intern(&tree->texts, id);
	return text == FG_NONE ? fg_error_no_memory()
			       : fg_call_tree_mention(tree, 0, ~text, byte, node);
}

static struct fg_error *fault(const struct fg_call_tree *tree, uint32_t node, const char *what)
{
	int64_t id = tree->nodes.items[node].id;
	return id < 0 ? fg_error_new("frame '%.*s' %s", FG_SHOW(tree->texts.items[~id]), what)
		      : fg_error_new("frame %" PRId64 " %s", id, what);
}

struct fg_error *fg_call_tree_define(struct fg_call_tree *tree, uint32_t node, uint32_t site,
				     uint64_t byte)
{
	struct fg_call_node *entry = &tree->nodes.items[node];
	if (entry->site != FG_NONE && entry->site != site)
		return fault(tree, node, "is defined twice");
	entry->site = site;
	entry->byte = byte;
	return NULL;
}

struct fg_error *fg_call_tree_link(struct fg_call_tree *tree, uint32_t node, uint32_t parent)
{
	struct fg_call_node *entry = &tree->nodes.items[node];
	if (entry->parent != FG_NONE && entry->parent != parent)
		return fault(tree, node, "has two parents");
	entry->parent = parent;
	return NULL;
}

struct fg_error *fg_call_tree_descend(struct fg_call_tree *tree, uint32_t parent, uint32_t site,
				      uint64_t byte, uint32_t *node)
{
	struct fg_error *err = fg_call_tree_mention(tree, SCOPE_OF_PATHS,
						    (uint64_t)parent << 32 | site, byte, node);
	if (!err) {
		tree->nodes.items[*node].parent = parent;
		tree->nodes.items[*node].site = site;
	}
	return err;
}

/* Climbs from `*node` to a root or to what is known to be sound, so each node is passed twice at
 * most. Leaves `*node` at the fault. */
static struct fg_error *check_ancestors(struct fg_call_tree *tree, uint32_t *node)
{
	struct fg_call_node *nodes = tree->nodes.items;
	uint32_t top = *node, level = 0;
	for (; top != FG_NONE && nodes[top].level == UNCHECKED; top = nodes[top].parent) {
		nodes[top].level = ON_PATH;
		level += !nodes[top].is_scaffold;
	}
	if (top != FG_NONE && nodes[top].level == ON_PATH) {
		*node = top;
		return fault(tree, top, "is its own ancestor");
	}
	level += top == FG_NONE ? SOUND : nodes[top].level;
	if (level > SOUND + FG_MAX_DEPTH)
		return fg_stack_too_deep();
	for (uint32_t below = *node; below != top; below = nodes[below].parent) {
		nodes[below].level = level;
		level -= !nodes[below].is_scaffold;
	}
	return NULL;
}

struct fg_error *fg_call_tree_check(struct fg_call_tree *tree, const struct fg_source *source)
{
	for (uint32_t i = 0; i < tree->nodes.count; i++) {
		uint32_t node = i;
		struct fg_error *err = tree->nodes.items[node].site == FG_NONE
					       ? fault(tree, node, "is used but never defined")
					       : check_ancestors(tree, &node);
		if (err)
			return fg_json_error_at(err, source, tree->nodes.items[node].byte);
	}
	return NULL;
}

struct fg_error *fg_call_tree_stack(const struct fg_call_tree *tree, uint32_t node,
				    struct fg_ids *sites)
{
	const struct fg_call_node *nodes = tree->nodes.items;
	for (sites->count = 0; node != FG_NONE; node = nodes[node].parent)
		if ((!nodes[node].is_scaffold || !sites->count) &&
		    !FG_PUSH(sites, nodes[node].site))
			return fg_error_no_memory();
	return NULL;
}
