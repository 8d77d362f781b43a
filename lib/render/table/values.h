/* The numbers of a table's rows: which columns there are, which rows are worth showing, and in what
 * order. A row is an item, such as a function or a node, that has a cost in each metric. */
#ifndef FG_RENDER_TABLE_VALUES_H
#define FG_RENDER_TABLE_VALUES_H

#include "render/table/table.h"
#include "stack/sides.h"
#include "transform/functions.h"

struct fg_costs {
	struct fg_cost (*of)(const void *context, uint32_t item, uint32_t metric);
	const void *context;
	const struct fg_str *names; /* by item, to order equals; without them, items are in order */
	const uint32_t *name_ids;   /* if set, it leads from an item to its place in `names` */
	/* If set: by item, in order, the only metrics in which it has a cost. */
	const struct fg_ids *metrics;
};

#define FG_ORDER_NAMES "self|total|name|change|total-change"
enum fg_order {
	FG_ORDER_SELF,
	FG_ORDER_TOTAL,
	FG_ORDER_NAME,
	FG_ORDER_CHANGE,
	FG_ORDER_TOTAL_CHANGE,
};

/* Only the first two must be set. */
struct fg_values {
	const struct fg_sides *metrics;
	uint32_t count;
	uint32_t lead; /* the metric that orders rows */
	bool differential;
	bool upward;	 /* shares are of the leaf-first side, if there are two */
	bool only_total; /* one weight, and not self and total */
	bool lacks_base; /* the whole profile before is unknown, so changes get no percentage */
	bool has_ratio;
	uint32_t numerator, denominator;
	fg_weight whole;	 /* what shares are of; with 0, the metric's total */
	fg_weight least_percent; /* of the whole, that a row's total must reach in some metric */
};

static inline const struct fg_series *fg_values_series(const struct fg_values *values,
						       uint32_t metric)
{
	return fg_sides_get(&values->metrics[metric], values->upward);
}

static inline fg_weight fg_values_whole(const struct fg_values *values, uint32_t metric)
{
	return values->whole ? values->whole : fg_values_series(values, metric)->total;
}

/* Adds the columns for all metrics, and a row's cells in them. */
void fg_values_columns(const struct fg_values *values, struct fg_table *table);
void fg_values_cells(const struct fg_values *values, const struct fg_costs *costs, uint32_t item,
		     struct fg_table *table);

/* False for an item that is zero, or below the least share, in every metric. */
bool fg_values_show(const struct fg_values *values, const struct fg_costs *costs, uint32_t item);

/* Heaviest first in the lead metric, and then in the others. Of a differential cost, the greater of
 * before and after counts, so that what vanished stays in sight. */
void fg_values_sort(const struct fg_values *values, const struct fg_costs *costs,
		    enum fg_order order, uint32_t *items, size_t count);

#endif
