/* A downward and an upward tree as the rows of one table, parents first. */
#ifndef FG_RENDER_TABLE_TREE_ROWS_H
#define FG_RENDER_TABLE_TREE_ROWS_H

#include "render/table/values.h"
#include "stack/tree.h"

/* Its id is its index. */
struct fg_tree_row {
	uint32_t parent; /* an id, or FG_NONE at a root */
	int32_t depth;	 /* from 1 in the downward tree, and from -1 downward in the other */
	uint32_t node;	 /* in that tree */
};

/* Set what comes before the gap, and zero the rest. Each tree has a column for each metric of
 * `values`. */
struct fg_tree_rows {
	const struct fg_tree *down, *up; /* either may be NULL */
	const struct fg_values *values;
	enum fg_order order;	      /* of siblings; FG_ORDER_TOTAL is heaviest first */
	uint32_t max_depth, max_rows; /* 0 is no limit */
	const struct fg_str
		*names; /* by frame; only if siblings are not in order by name already */

	struct fg_tree_row *items; /* in preorder, the downward tree first */
	size_t count, capacity;
};

/* Lists the nodes that fg_values_show lets through. */
struct fg_error *fg_tree_rows_list(struct fg_tree_rows *rows);
void fg_tree_rows_release(struct fg_tree_rows *rows);

static inline uint32_t fg_tree_row_frame(const struct fg_tree_rows *rows, size_t id)
{
	return (rows->items[id].depth > 0 ? rows->down : rows->up)->frame[rows->items[id].node];
}

/* Adds the columns and rows to an empty table, and finishes it. `names` is by frame. */
struct fg_error *fg_tree_rows_write(const struct fg_tree_rows *rows, const struct fg_str *names,
				    struct fg_table *table);

#endif
