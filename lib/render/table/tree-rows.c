#include "render/table/tree-rows.h"

static struct fg_cost cost_down(const void *tree, uint32_t node, uint32_t metric)
{
	return fg_tree_cost(tree, node, metric, false);
}

static struct fg_cost cost_up(const void *tree, uint32_t node, uint32_t metric)
{
	return fg_tree_cost(tree, node, metric, true);
}

/* One of the two trees. */
struct half {
	const struct fg_tree *tree;
	struct fg_values values;
	struct fg_costs costs;
};

static struct half half_of(const struct fg_tree_rows *rows, bool upward)
{
	const struct fg_tree *tree = upward ? rows->up : rows->down;
	struct fg_costs costs = { .of = upward ? cost_up : cost_down,
				  .context = tree,
				  .names = rows->names,
				  .name_ids = tree ? tree->frame : NULL };
	struct half half = { tree, *rows->values, costs };
	half.values.upward = upward;
	return half;
}

/* Pushes them so that the first comes off first. */
static bool push_children(const struct half *half, enum fg_order order, uint32_t node,
			  struct fg_ids *pending)
{
	size_t first = pending->count;
	for (uint32_t child = node + 1; child < half->tree->end[node];
	     child = half->tree->end[child])
		if (fg_values_show(&half->values, &half->costs, child) && !FG_PUSH(pending, child))
			return false;
	if (pending->count - first < 2)
		return true;
	uint32_t *low = pending->items + first, *high = pending->items + pending->count - 1;
	fg_values_sort(&half->values, &half->costs, order, low, pending->count - first);
	for (; low < high; low++, high--) {
		uint32_t swapped = *low;
		*low = *high;
		*high = swapped;
	}
	return true;
}

static bool list_half(struct fg_tree_rows *rows, bool upward)
{
	struct half half = half_of(rows, upward);
	if (!half.tree || !half.tree->count)
		return true;
	struct fg_ids pending = { 0 }, path = { 0 }; /* of nodes; of ids, by depth */
	bool good = FG_PUSH(&path, FG_NONE) && push_children(&half, rows->order, 0, &pending);
	while (good && pending.count && (!rows->max_rows || rows->count < rows->max_rows)) {
		uint32_t node = pending.items[--pending.count], depth = half.tree->depth[node];
		struct fg_tree_row row = { path.items[depth - 1],
					   upward ? -(int32_t)depth : (int32_t)depth, node };
		path.count = depth;
		good = FG_PUSH(&path, rows->count) && FG_PUSH(rows, row) &&
		       (depth == rows->max_depth ||
			push_children(&half, rows->order, node, &pending));
	}
	free(pending.items);
	free(path.items);
	return good;
}

struct fg_error *fg_tree_rows_list(struct fg_tree_rows *rows)
{
	rows->count = 0;
	return list_half(rows, false) && list_half(rows, true) ? NULL : fg_error_no_memory();
}

void fg_tree_rows_release(struct fg_tree_rows *rows)
{
	free(rows->items);
	rows->items = NULL;
	rows->count = rows->capacity = 0;
}

static void add_columns(const struct fg_values *values, struct fg_table *table)
{
	static const char *const links[] = { "id", "parentId", "depth" };
	if (fg_table_for_people(table)) {
		fg_values_columns(values, table);
		fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("frame"));
		return;
	}
	for (size_t i = 0; i < FG_COUNT(links); i++)
		fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str(links[i]));
	fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_values_columns(values, table);
}

struct fg_error *fg_tree_rows_write(const struct fg_tree_rows *rows, const struct fg_str *names,
				    struct fg_table *table)
{
	const struct half halves[] = { half_of(rows, false), half_of(rows, true) };
	add_columns(rows->values, table);
	struct fg_error *err = NULL;
	for (size_t id = 0; !err && id < rows->count; id++) {
		const struct fg_tree_row *row = &rows->items[id];
		const struct half *half = &halves[row->depth < 0];
		struct fg_str name = names[fg_tree_row_frame(rows, id)];
		if (fg_table_for_people(table)) {
			fg_values_cells(&half->values, &half->costs, row->node, table);
			struct fg_buf *cell = fg_table_cell(table);
			fg_buf_puts(cell, row->depth < 0 ? "← " : "");
			fg_buf_add(cell, name);
		} else {
			fg_buf_number(fg_table_cell(table), id, 10, 1);
			fg_buf_signed(fg_table_cell(table),
				      row->parent == FG_NONE ? -1 : (int64_t)row->parent);
			fg_buf_signed(fg_table_cell(table), row->depth);
			fg_buf_add(fg_table_cell(table), name);
			fg_values_cells(&half->values, &half->costs, row->node, table);
		}
		err = fg_table_end_row(table, half->tree->depth[row->node] - 1);
	}
	return err ? err : fg_table_finish(table);
}
