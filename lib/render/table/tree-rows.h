/* The trees of the two sides as the rows of one table, parents first. */
#ifndef FG_RENDER_TABLE_TREE_ROWS_H
#define FG_RENDER_TABLE_TREE_ROWS_H

#include "render/table/values.h"
#include "stack/tree/tree.h"

struct fg_tree_rows {
	/* The callees and the callers, with the metrics of `values`. Either may have no row. */
	const struct fg_tree *trees[2];
	const struct fg_values *values;
	const struct fg_str *names;   /* by frame */
	bool unsorted;		      /* the trees' siblings are not in order by name */
	enum fg_order order;	      /* of siblings; FG_ORDER_TOTAL is heaviest first */
	uint32_t max_depth, max_rows; /* 0 is no limit */
};

/* Adds the columns to an empty table, and writes the nodes that fg_values_show lets through. */
struct fg_error *fg_tree_rows_write(struct fg_tree_rows *rows, struct fg_table *table);

#endif
