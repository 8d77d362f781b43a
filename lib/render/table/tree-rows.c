#include "render/table/tree-rows.h"

#include "render/table/write.h"

/* A walk over one side's tree. */
struct walk {
	const struct fg_tree_rows *rows;
	const struct fg_tree *tree;
	struct fg_values values;
	struct fg_costs costs;
	struct fg_ids pending; /* nodes; the next is last */
	struct fg_ids path;    /* by depth: the ids of the rows above */
	uint32_t id;	       /* of the next row */
};

static struct fg_cost cost_of(const void *tree, uint32_t node, uint32_t metric)
{
	return fg_tree_metric_cost(tree, node, metric);
}

static bool push_children(struct walk *walk, uint32_t node)
{
	struct fg_ids *pending = &walk->pending;
	size_t first = pending->count;
	for (uint32_t child = node + 1; child < walk->tree->end[node];
	     child = walk->tree->end[child])
		if (fg_values_show(&walk->values, &walk->costs, child) && !FG_PUSH(pending, child))
			return false;
	if (pending->count - first < 2)
		return true;
	uint32_t *low = pending->items + first, *high = pending->items + pending->count - 1;
	fg_values_sort(&walk->values, &walk->costs, walk->rows->order, low, pending->count - first);
	for (; low < high; low++, high--) {
		uint32_t swapped = *low;
		*low = *high;
		*high = swapped;
	}
	return true;
}

/* Most rows of a call tree repeat their parent's numbers, and so cannot widen those columns. */
static bool repeats_parent(const struct fg_tree *tree, uint32_t node)
{
	uint32_t parent = tree->parent[node];
	return parent && !tree->differential && !tree->more_metrics.count &&
	       tree->total[node] == tree->total[parent] && !tree->self[node] && !tree->leaf_first;
}

static struct fg_error *add_row(const struct walk *walk, uint32_t node, struct fg_table *table)
{
	const struct fg_tree *tree = walk->tree;
	struct fg_str name = walk->rows->names[tree->frame[node]];
	int64_t depth = tree->depth[node];
	if (table->measuring && !table->width && repeats_parent(tree, node))
		return NULL;
	if (fg_table_for_people(table)) {
		fg_values_cells(&walk->values, &walk->costs, node, table);
		struct fg_buf *cell = fg_table_cell(table);
		fg_buf_puts(cell, tree->leaf_first ? "← " : "");
		fg_buf_add(cell, name);
	} else {
		fg_buf_number(fg_table_cell(table), walk->id, 10, 1);
		fg_buf_signed(fg_table_cell(table),
			      depth > 1 ? (int64_t)walk->path.items[depth - 2] : -1);
		fg_buf_signed(fg_table_cell(table), tree->leaf_first ? -depth : depth);
		fg_buf_add(fg_table_cell(table), name);
		fg_values_cells(&walk->values, &walk->costs, node, table);
	}
	return fg_table_end_row(table, depth - 1);
}

static struct fg_error *add_tree(struct walk *walk, const struct fg_tree *tree,
				 struct fg_table *table)
{
	const struct fg_tree_rows *rows = walk->rows;
	walk->tree = tree;
	walk->values.upward = tree->leaf_first;
	walk->costs = (struct fg_costs){ .of = cost_of,
					 .context = tree,
					 .names = rows->unsorted ? rows->names : NULL,
					 .name_ids = tree->frame };
	walk->pending.count = 0;
	struct fg_error *err = !tree->count || push_children(walk, 0) ? NULL : fg_error_no_memory();
	for (; !err && walk->pending.count && (!rows->max_rows || walk->id < rows->max_rows);
	     walk->id++) {
		uint32_t node = walk->pending.items[--walk->pending.count];
		walk->path.count = tree->depth[node] - 1;
		bool ok = FG_PUSH(&walk->path, walk->id) &&
			  (tree->depth[node] == rows->max_depth || push_children(walk, node));
		err = ok ? add_row(walk, node, table) : fg_error_no_memory();
	}
	return err;
}

static struct fg_error *add_rows(void *context, struct fg_table *table)
{
	const struct fg_tree_rows *rows = context;
	struct walk walk = { .rows = rows, .values = *rows->values };
	struct fg_error *err = NULL;
	for (size_t side = 0; !err && side < FG_COUNT(rows->trees); side++)
		err = add_tree(&walk, rows->trees[side], table);
	free(walk.pending.items);
	free(walk.path.items);
	return err;
}

struct fg_error *fg_tree_rows_write(struct fg_tree_rows *rows, struct fg_table *table)
{
	static const char *const links[] = { "id", "parentId", "depth" };
	if (fg_table_for_people(table)) {
		fg_values_columns(rows->values, table);
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("frame"));
	} else {
		for (size_t i = 0; i < FG_COUNT(links); i++)
			fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str(links[i]));
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
		fg_values_columns(rows->values, table);
	}
	return fg_table_write(table, add_rows, rows);
}
