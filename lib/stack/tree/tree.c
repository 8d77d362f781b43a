#include "stack/tree/tree.h"

static bool reserve(struct fg_tree *tree, size_t rows)
{
	uint32_t **links[] = { &tree->frame, &tree->parent, &tree->end, &tree->depth };
	fg_weight **weights[] = { &tree->self, &tree->total, &tree->self_before,
				  &tree->total_before, &tree->vanished };
	size_t grown = 0;
	for (size_t i = 0; i < FG_COUNT(links); i++) {
		grown = tree->capacity;
		if (rows >= FG_NONE || !fg_grow(links[i], &grown, rows, sizeof(uint32_t)))
			return false;
	}
	for (size_t i = 0; i < (tree->differential ? FG_COUNT(weights) : 2); i++) {
		grown = tree->capacity;
		if (!fg_grow(weights[i], &grown, rows, sizeof(fg_weight)))
			return false;
	}
	size_t starts = tree->capacity;
	if (tree->keep_order && !fg_grow(&tree->start, &starts, rows, sizeof(fg_weight)))
		return false;
	tree->capacity = grown;
	return true;
}

bool fg_tree_open(struct fg_tree *tree, const uint32_t *frames, uint32_t count)
{
	size_t rows = (size_t)tree->count + count;
	if (rows > tree->capacity && !reserve(tree, rows))
		return false;
	for (uint32_t row = tree->count; row < rows; tree->open = row++) {
		tree->frame[row] = *frames++;
		tree->parent[row] = row ? tree->open : FG_NONE;
		tree->depth[row] = row ? tree->depth[tree->open] + 1 : 0;
		tree->self[row] = tree->total[row] = 0;
		if (tree->differential)
			tree->self_before[row] = tree->total_before[row] = tree->vanished[row] = 0;
		if (tree->keep_order)
			tree->start[row] = tree->added;
	}
	tree->count = rows;
	return true;
}

static bool add_running_sum(struct fg_tree *tree, uint32_t metric, struct fg_running_sum sum)
{
	if (!FG_EXTEND(&tree->more_metrics, metric))
		return false;
	__auto_type sums = &tree->more_metrics.items[metric - 1];
	if (sums->count) {
		sum.weight += sums->items[sums->count - 1].weight;
		sum.before += sums->items[sums->count - 1].before;
		sums->count -= sums->items[sums->count - 1].row == sum.row;
	}
	return FG_PUSH(sums, sum);
}

bool fg_tree_add(struct fg_tree *tree, uint32_t metric, fg_weight weight, fg_weight before)
{
	uint32_t row = tree->open;
	if (metric)
		return add_running_sum(tree, metric,
				       (struct fg_running_sum){ weight, before, row });
	tree->added += weight;
	tree->self[row] += weight;
	tree->total[row] += weight;
	if (tree->differential) {
		tree->self_before[row] += before;
		tree->total_before[row] += before;
	}
	return true;
}

void fg_tree_add_below(struct fg_tree *tree, fg_weight weight, fg_weight before)
{
	tree->added += weight;
	tree->total[tree->open] += weight;
	if (tree->differential) {
		tree->total_before[tree->open] += before;
		tree->vanished[tree->open] += weight ? 0 : before;
	}
}

void fg_tree_close(struct fg_tree *tree, uint32_t depth)
{
	uint32_t row = tree->open;
	for (uint32_t parent; tree->depth[row] > depth; row = parent) {
		parent = tree->parent[row];
		fg_weight weight = tree->total[row];
		tree->total[parent] += weight;
		if (tree->differential) {
			tree->total_before[parent] += tree->total_before[row];
			tree->vanished[row] =
				weight ? tree->vanished[row] : tree->total_before[row];
			tree->vanished[parent] += tree->vanished[row];
			weight = FG_MAX(weight, tree->total_before[row]);
		}
		tree->end[row] = tree->count;
		/* The subtree is the last rows, so leaving it out is forgetting them. */
		if (weight < tree->least_total)
			tree->count = row;
	}
	tree->open = row;
	tree->end[0] = tree->count;
}

void fg_tree_release(struct fg_tree *tree)
{
	void *columns[] = { tree->frame,    tree->parent, tree->end,	     tree->depth,
			    tree->self,	    tree->total,  tree->self_before, tree->total_before,
			    tree->vanished, tree->start };
	for (size_t i = 0; i < FG_COUNT(columns); i++)
		free(columns[i]);
	for (size_t i = 0; i < tree->more_metrics.count; i++)
		free(tree->more_metrics.items[i].items);
	free(tree->more_metrics.items);
	*tree = (struct fg_tree){ 0 };
}

/* The first of `sums` from `low` on that is not before `row`. */
static size_t find_sum(const struct fg_running_sum *sums, size_t low, size_t high, uint32_t row)
{
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (sums[middle].row < row)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A subtree is a run of rows, so its weight is the difference of two sums. */
static struct fg_cost cost_from_sums(const struct fg_running_sum *sums, size_t count, uint32_t row,
				     uint32_t end)
{
	static const struct fg_running_sum zero;
	size_t first = find_sum(sums, 0, count, row);
	if (first == count || sums[first].row >= end)
		return (struct fg_cost){ 0 };
	const struct fg_running_sum *start = first ? &sums[first - 1] : &zero;
	const struct fg_running_sum *own = sums[first].row == row ? &sums[first] : start;
	const struct fg_running_sum *last =
		&sums[find_sum(sums, first, FG_MIN(count, first + (end - row)), end) - 1];
	return (struct fg_cost){ .self = own->weight - start->weight,
				 .total = last->weight - start->weight,
				 .self_before = own->before - start->before,
				 .total_before = last->before - start->before };
}

struct fg_cost fg_tree_metric_cost(const struct fg_tree *tree, uint32_t row, uint32_t metric)
{
	struct fg_cost cost = { 0 };
	if (!metric) {
		cost.self = tree->self[row];
		cost.total = tree->total[row];
		cost.self_before = tree->differential ? tree->self_before[row] : 0;
		cost.total_before = tree->differential ? tree->total_before[row] : 0;
	} else if (metric <= tree->more_metrics.count) {
		const __auto_type sums = &tree->more_metrics.items[metric - 1];
		cost = cost_from_sums(sums->items, sums->count, row, tree->end[row]);
	}
	/* Where stacks are leaf first, self weight belongs to the first frame. */
	if (tree->leaf_first) {
		cost.self = tree->depth[row] == 1 ? cost.total : 0;
		cost.self_before = tree->depth[row] == 1 ? cost.total_before : 0;
	}
	return cost;
}
