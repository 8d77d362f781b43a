/* Which rows a table has, and in what order. */
#include "render/table/values.h"

struct ordering {
	const struct fg_values *values;
	const struct fg_costs *costs;
	enum fg_order order;
};

/* The `n`th metric in which an item may have a cost, or FG_NONE. */
static uint32_t nth_metric(const struct fg_values *values, const struct fg_costs *costs,
			   uint32_t item, uint32_t n)
{
	if (costs->metrics)
		return n < costs->metrics[item].count ? costs->metrics[item].items[n] : FG_NONE;
	return n < values->count ? n : FG_NONE;
}

static bool reaches(const struct fg_values *values, fg_weight weight, fg_weight own_whole)
{
	fg_weight percent = values->least_percent,
		  whole = values->whole ? values->whole : own_whole;
	return weight && (!percent || weight >= fg_weight_share(percent, whole, true));
}

bool fg_values_show(const struct fg_values *values, const struct fg_costs *costs, uint32_t item)
{
	for (uint32_t n = 0, metric; (metric = nth_metric(values, costs, item, n)) != FG_NONE;
	     n++) {
		const struct fg_series *series = fg_values_series(values, metric);
		struct fg_cost cost = costs->of(costs->context, item, metric);
		if (reaches(values, cost.total, series->total) ||
		    reaches(values, cost.total_before, series->total_before))
			return true;
	}
	return false;
}

static fg_weight size_for(enum fg_order order, const struct fg_cost *cost)
{
	switch (order) {
	case FG_ORDER_SELF:
		return FG_MAX(cost->self, cost->self_before);
	case FG_ORDER_CHANGE:
		return fg_weight_distance(cost->self, cost->self_before);
	case FG_ORDER_TOTAL_CHANGE:
		return fg_weight_distance(cost->total, cost->total_before);
	default:
		return FG_MAX(cost->total, cost->total_before);
	}
}

static int compare_in(const struct ordering *by, uint32_t metric, uint32_t a, uint32_t b)
{
	struct fg_cost first = by->costs->of(by->costs->context, a, metric);
	struct fg_cost second = by->costs->of(by->costs->context, b, metric);
	enum fg_order order = by->order;
	if (size_for(order, &first) == size_for(order, &second))
		order = order == FG_ORDER_CHANGE ? FG_ORDER_TOTAL_CHANGE : FG_ORDER_TOTAL;
	return FG_COMPARE(size_for(order, &second), size_for(order, &first));
}

static int compare_weights(const struct ordering *by, uint32_t a, uint32_t b)
{
	int result = compare_in(by, by->values->lead, a, b);
	for (uint32_t i = 0, j = 0; !result;) {
		uint32_t of_a = nth_metric(by->values, by->costs, a, i);
		uint32_t of_b = nth_metric(by->values, by->costs, b, j);
		uint32_t metric = FG_MIN(of_a, of_b);
		if (metric == FG_NONE)
			break;
		i += of_a == metric;
		j += of_b == metric;
		result = metric == by->values->lead ? 0 : compare_in(by, metric, a, b);
	}
	return result;
}

static struct fg_str name_of(const struct fg_costs *costs, uint32_t item)
{
	return costs->names[costs->name_ids ? costs->name_ids[item] : item];
}

static int compare(const void *first, const void *second, void *context)
{
	const struct ordering *by = context;
	uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
	int result = by->order == FG_ORDER_NAME ? 0 : compare_weights(by, a, b);
	if (!result && by->costs->names)
		result = fg_str_compare(name_of(by->costs, a), name_of(by->costs, b));
	return result ? result : FG_COMPARE(a, b);
}

void fg_values_sort(const struct fg_values *values, const struct fg_costs *costs,
		    enum fg_order order, uint32_t *items, size_t count)
{
	if (count > 1)
		qsort_r(items, count, sizeof(*items), compare,
			&(struct ordering){ values, costs, order });
}
