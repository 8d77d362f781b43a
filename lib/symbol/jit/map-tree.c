#include "symbol/jit/map-tree.h"

static bool side_of(const struct fg_map_node *nodes, uint32_t node)
{
	return nodes[nodes[node].parent].child[1] == node;
}

static void attach(struct fg_map_node *nodes, uint32_t parent, bool side, uint32_t node)
{
	nodes[parent].child[side] = node;
	if (node)
		nodes[node].parent = parent;
}

/* Rotates `node` into its parent's place. */
static void lift(struct fg_map_node *nodes, uint32_t node)
{
	uint32_t parent = nodes[node].parent;
	bool side = side_of(nodes, node);
	attach(nodes, nodes[parent].parent, side_of(nodes, parent), node);
	attach(nodes, parent, side, nodes[node].child[!side]);
	attach(nodes, node, !side, parent);
}

static void rebalance(struct fg_map_node *nodes, uint32_t node)
{
	for (uint32_t parent; nodes[parent = nodes[node].parent].red;) {
		uint32_t above = nodes[parent].parent;
		uint32_t uncle = nodes[above].child[!side_of(nodes, parent)];
		nodes[above].red = true;
		if (nodes[uncle].red) {
			nodes[parent].red = nodes[uncle].red = false;
			node = above;
			continue;
		}
		if (side_of(nodes, node) != side_of(nodes, parent)) {
			lift(nodes, node);
			parent = node;
		}
		lift(nodes, parent);
		nodes[parent].red = false;
		break;
	}
	nodes[nodes[0].child[0]].red = false;
}

bool fg_map_tree_add(struct fg_map_tree *tree, uint64_t start, uint64_t size)
{
	/* One that wraps around holds nothing, as in perf and in fg_ranges. */
	if (start + size < start)
		size = 0;
	if (!FG_EXTEND(&tree->nodes, 1) ||
	    !FG_PUSH(&tree->nodes,
		     (struct fg_map_node){ .start = start, .size = size, .red = true }))
		return false;
	struct fg_map_node *nodes = tree->nodes.items;
	uint32_t parent = 0, node = tree->nodes.count - 1;
	bool side = 0;
	while (nodes[parent].child[side]) {
		parent = nodes[parent].child[side];
		side = start >= nodes[parent].start;
	}
	attach(nodes, parent, side, node);
	rebalance(nodes, node);
	return true;
}

uint32_t fg_map_tree_find(const struct fg_map_tree *tree, uint64_t address)
{
	const struct fg_map_node *nodes = tree->nodes.items;
	uint32_t node = nodes ? nodes[0].child[0] : 0;
	while (node && address - nodes[node].start >= nodes[node].size)
		node = nodes[node].child[address >= nodes[node].start];
	return node ? node - 1 : FG_NONE;
}
