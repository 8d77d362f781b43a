#include "format/shared/total-tree.h"

struct fg_error *fg_total_tree_add(struct fg_total_tree *tree, uint32_t parent, uint32_t site,
				   fg_weight total)
{
	struct fg_total_node node = { .self = total, .parent = parent, .site = site };
	if (parent != FG_NONE) {
		struct fg_total_node *above = &tree->items[parent];
		node.depth = above->depth + 1;
		node.self = FG_MIN(total, above->self);
		above->self -= node.self;
		tree->excess = FG_MIN(tree->excess + total - node.self, FG_WEIGHT_LIMIT);
	}
	if (node.depth > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	return FG_PUSH(tree, node) ? NULL : fg_error_no_memory();
}

struct fg_error *fg_total_tree_emit(const struct fg_total_tree *tree, struct fg_sample sample,
				    struct fg_emitter *emitter)
{
	struct fg_ids sites = { 0 };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < tree->count; i++) {
		const struct fg_total_node *node = &tree->items[i];
		sample.weight = node->self;
		sample.site_count = node->depth;
		sample.truncation = node->truncation;
		if (!sample.weight)
			continue;
		if (!FG_RESERVE(&sites, sample.site_count)) {
			err = fg_error_no_memory();
			break;
		}
		for (; node->depth; node = &tree->items[node->parent])
			sites.items[node->depth - 1] = node->site;
		sample.sites = sites.items;
		err = fg_emitter_add(emitter, &sample);
	}
	free(sites.items);
	return err;
}
