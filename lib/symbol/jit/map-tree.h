/* A perf map has no times, so where a JIT used an address twice nothing tells which name is right.
 * perf takes the first that a search of its red-black tree meets. The same tree gives the same
 * names, which lets a profile be compared with one that went through perf script. */
#ifndef FG_SYMBOL_JIT_MAP_TREE_H
#define FG_SYMBOL_JIT_MAP_TREE_H

#include "base/intern.h"

struct fg_map_node {
	uint64_t start, size;
	uint32_t parent, child[2];
	bool red;
};

/* Ready for use when zeroed. Release with free(tree.nodes.items). */
struct fg_map_tree {
	FG_ARRAY(struct fg_map_node)
	nodes; /* node 0 stands for none, and its child 0 is the root */
};

/* Ranges are numbered from 0 as they are added. False when memory runs out. */
bool fg_map_tree_add(struct fg_map_tree *tree, uint64_t start, uint64_t size);

/* The number of a range that holds `address`, or FG_NONE. Like perf, it can miss one. */
uint32_t fg_map_tree_find(const struct fg_map_tree *tree, uint64_t address);

#endif
