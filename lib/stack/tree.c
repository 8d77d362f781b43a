/* With the stacks sorted, the tree grows in one pass and without a lookup: close the nodes that the
 * next stack does not share, and open its new ones. */
#include "stack/tree.h"

#include "stack/sort.h"

static bool sort_by_names(struct fg_sort_item *items, size_t count, struct fg_intern *names)
{
	uint32_t *order = fg_intern_sorted(names);
	uint32_t *ranks = fg_calloc(names->count * 2, sizeof(*ranks));
	bool done = order && ranks;
	if (done) {
		for (size_t i = 0; i < names->count; i++) {
			ranks[fg_rank_index(order[i], true)] = i * 2;
			ranks[fg_rank_index(order[i], false)] = i * 2 + 1;
		}
		done = fg_sort(items, count, ranks);
	}
	free(order);
	free(ranks);
	return done;
}

static bool reserve(struct fg_tree *tree, size_t rows, const struct fg_profile *profile)
{
	if (rows <= tree->capacity)
		return true;
	uint32_t **links[] = { &tree->frame, &tree->parent, &tree->end, &tree->depth };
	fg_weight **weights[] = { &tree->self, &tree->total, &tree->self_before,
				  &tree->total_before, &tree->vanished };
	size_t grown = 0;
	for (size_t i = 0; i < FG_COUNT(links); i++) {
		grown = tree->capacity;
		if (rows >= FG_NONE || !fg_grow(links[i], &grown, rows, sizeof(uint32_t)))
			return false;
	}
	for (size_t i = 0; i < (profile->differential ? FG_COUNT(weights) : 2); i++) {
		grown = tree->capacity;
		if (!fg_grow(weights[i], &grown, rows, tree->columns * sizeof(fg_weight)))
			return false;
	}
	size_t starts = tree->capacity;
	if (profile->keep_order && !fg_grow(&tree->start, &starts, rows, sizeof(fg_weight)))
		return false;
	tree->capacity = grown;
	return true;
}

static uint32_t open_node(struct fg_tree *tree, uint32_t parent, uint32_t frame, uint32_t depth)
{
	uint32_t row = tree->count++;
	tree->frame[row] = frame;
	tree->parent[row] = parent;
	tree->depth[row] = depth;
	for (size_t i = (size_t)row * tree->columns, end = i + tree->columns; i < end; i++) {
		tree->self[i] = tree->total[i] = 0;
		if (tree->self_before)
			tree->self_before[i] = tree->total_before[i] = tree->vanished[i] = 0;
	}
	return row;
}

/* Once the cell's totals are complete. */
static fg_weight settle_vanished(struct fg_tree *tree, size_t cell)
{
	if (!tree->total[cell])
		tree->vanished[cell] = tree->total_before[cell];
	return tree->vanished[cell];
}

/* The node's subtree is the last rows, so leaving it out is forgetting them. Returns the parent. */
static uint32_t close_node(struct fg_tree *tree, uint32_t row, fg_weight least_total)
{
	uint32_t parent = tree->parent[row];
	size_t own = (size_t)row * tree->columns, above = (size_t)parent * tree->columns;
	bool heavy = false;
	for (uint32_t column = 0; column < tree->columns; column++, own++, above++) {
		tree->total[above] += tree->total[own];
		heavy |= tree->total[own] >= least_total;
		if (tree->total_before) {
			tree->total_before[above] += tree->total_before[own];
			tree->vanished[above] += settle_vanished(tree, own);
			heavy |= tree->total_before[own] >= least_total;
		}
	}
	tree->end[row] = tree->count;
	if (!heavy)
		tree->count = row;
	return parent;
}

/* `own` says that the line ends at this node, and not in frames that are left out. */
static void add_weights(struct fg_tree *tree, size_t cell, const struct fg_profile_line *line,
			bool own)
{
	tree->self[cell] += own ? line->weight : 0;
	tree->total[cell] += line->weight;
	if (tree->self_before) {
		tree->self_before[cell] += own ? line->before : 0;
		tree->total_before[cell] += line->before;
		tree->vanished[cell] += own || line->weight ? 0 : line->before;
	}
}

static bool grow(struct fg_tree *tree, const struct fg_profile *profile,
		 const struct fg_sort_item *items, size_t count, const struct fg_tree_opts *opts)
{
	if (!reserve(tree, 1, profile))
		return false;
	uint32_t node = open_node(tree, FG_NONE, FG_NONE, 0);
	fg_weight elapsed = 0;
	if (tree->start)
		tree->start[0] = 0;
	uint32_t shared = 0;
	for (const struct fg_sort_item *item = items; item < items + count; item++) {
		const struct fg_profile_line *line = &profile->lines.items[item->line];
		uint32_t shared_next = item + 1 == items + count
					       ? 0
					       : fg_common_ids(item->ids, item[1].ids,
							       FG_MIN(item->len, item[1].len));
		/* The nodes that a light line has to itself would only be left out again. */
		bool light = FG_MAX(line->weight, line->before) < opts->least_total;
		uint32_t depth = light ? FG_MAX(shared, shared_next) : item->len;
		while (tree->depth[node] > shared)
			node = close_node(tree, node, opts->least_total);
		if (!reserve(tree, (size_t)tree->count + depth - shared, profile))
			return false;
		for (uint32_t i = shared; i < depth; i++) {
			node = open_node(tree, node, item->ids[i], i + 1);
			if (tree->start)
				tree->start[node] = elapsed;
		}
		elapsed += line->weight;
		uint32_t column =
			opts->column_of_label_set[fg_profile_label_set(profile, item->line)];
		add_weights(tree, (size_t)node * tree->columns + column, line, depth == item->len);
		shared = shared_next;
	}
	while (node)
		node = close_node(tree, node, opts->least_total);
	tree->end[0] = tree->count;
	for (uint32_t column = 0; tree->vanished && column < tree->columns; column++)
		settle_vanished(tree, column);
	return true;
}

/* Lists the lines that the tree takes. Once their sums are within the limit, all lesser sums are.
 */
static struct fg_error *gather(const struct fg_profile *profile, const struct fg_tree_opts *opts,
			       struct fg_sort_item *items, size_t *count)
{
	fg_weight *sums = fg_calloc(opts->columns, 2 * sizeof(*sums));
	struct fg_error *err = sums ? NULL : fg_error_no_memory();
	for (size_t line = 0; !err && line < profile->lines.count; line++) {
		size_t column = opts->column_of_label_set[fg_profile_label_set(profile, line)];
		if (column == FG_NONE)
			continue;
		struct fg_stack stack = fg_profile_stack(profile, line);
		items[(*count)++] = (struct fg_sort_item){ stack.frames, stack.depth, 0, line, 0 };
		err = fg_weight_add(&sums[2 * column], stack.weight);
		if (!err)
			err = fg_weight_add(&sums[2 * column + 1], stack.before);
	}
	free(sums);
	return err;
}

struct fg_error *fg_tree_build(struct fg_tree *tree, const struct fg_profile *profile,
			       const struct fg_tree_opts *opts)
{
	*tree = (struct fg_tree){ .columns = FG_MAX(opts->columns, 1) };
	size_t count = 0;
	struct fg_sort_item *items = fg_calloc(profile->lines.count, sizeof(*items));
	struct fg_error *err = items ? gather(profile, opts, items, &count) : fg_error_no_memory();
	if (!err && !((profile->keep_order || sort_by_names(items, count, profile->names)) &&
		      grow(tree, profile, items, count, opts)))
		err = fg_error_no_memory();
	free(items);
	return err;
}

struct fg_error *fg_tree_of_series(struct fg_tree *tree, const struct fg_profile *profile,
				   const struct fg_series_table *table,
				   const struct fg_series *series, fg_weight least_total)
{
	const struct fg_ids *series_of = &table->of_label_set;
	uint32_t *columns = fg_calloc(series_of->count, sizeof(*columns));
	if (!columns)
		return fg_error_no_memory();
	for (size_t set = 0; set < series_of->count; set++)
		columns[set] = &table->items[series_of->items[set]] == series ? 0 : FG_NONE;
	struct fg_tree_opts opts = { .column_of_label_set = columns,
				     .columns = 1,
				     .least_total = least_total };
	struct fg_error *err = fg_tree_build(tree, profile, &opts);
	free(columns);
	return err;
}

bool fg_tree_append(struct fg_tree *tree, uint32_t parent, uint32_t frame)
{
	static const struct fg_profile plain;
	if (!reserve(tree, (size_t)tree->count + 1, &plain))
		return false;
	for (uint32_t node = tree->count - 1; node != parent;)
		node = close_node(tree, node, 0);
	open_node(tree, parent, frame, parent == FG_NONE ? 0 : tree->depth[parent] + 1);
	return true;
}

void fg_tree_finish(struct fg_tree *tree)
{
	for (uint32_t node = tree->count - 1; node;)
		node = close_node(tree, node, 0);
	tree->end[0] = tree->count;
}

void fg_tree_release(struct fg_tree *tree)
{
	free(tree->frame);
	free(tree->parent);
	free(tree->end);
	free(tree->depth);
	free(tree->self);
	free(tree->total);
	free(tree->self_before);
	free(tree->total_before);
	free(tree->vanished);
	free(tree->start);
	*tree = (struct fg_tree){ 0 };
}
