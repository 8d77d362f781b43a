#include "stack/sides.h"

static int side_rank(const struct fg_series *series)
{
	return fg_str_is(series->side, "callees") ? 0 : fg_series_is_callers(series) ? 1 : 2;
}

static int compare_singles(const void *left, const void *right)
{
	const struct fg_series *a = ((const struct fg_sides *)left)->series[0];
	const struct fg_series *b = ((const struct fg_sides *)right)->series[0];
	int order = fg_series_compare(a, b);
	if (!order)
		order = side_rank(a) - side_rank(b);
	return order ? order : fg_str_compare(a->labels, b->labels);
}

struct fg_error *fg_sides_list(struct fg_sides_list *list, const struct fg_series_table *table)
{
	if (!FG_RESERVE(list, table->count + 1))
		return fg_error_no_memory();
	for (size_t i = 0; i < table->count; i++)
		list->items[i] = (struct fg_sides){ { &table->items[i] }, 1 };
	qsort(list->items, table->count, sizeof(*list->items), compare_singles);
	for (size_t i = 0; i < table->count; i++) {
		const struct fg_series *series = list->items[i].series[0];
		/* Only the callees sort before the callers of their metric. */
		struct fg_sides *last = i ? &list->items[list->count - 1] : NULL;
		if (last && fg_series_is_callers(series) &&
		    fg_series_same_metric(series, last->series[0]))
			last->series[last->count++] = series;
		else
			list->items[list->count++] = list->items[i];
	}
	return NULL;
}

const struct fg_sides *fg_sides_choose(const struct fg_sides_list *list,
				       const struct fg_series *series, const struct fg_log *log)
{
	const struct fg_sides *first = list->items, *end = first + list->count;
	for (const struct fg_sides *high = end; first < high;) {
		const struct fg_sides *middle = first + (high - first) / 2;
		if (fg_series_compare(middle->series[0], series) < 0)
			first = middle + 1;
		else
			high = middle;
	}
	unsigned long long shown = 0, left_out = 0;
	for (unsigned side = 0; side < first->count; side++)
		shown += first->series[side]->lines;
	for (const struct fg_sides *other = first + 1;
	     other < end && fg_series_same_metric(other->series[0], series); other++)
		left_out += other->series[0]->lines;
	if (left_out)
		fg_warn(log,
			"left out %llu of %llu stacks, which have another side label or none; "
			"choose with fg-filter --label or --hide-label side=PATTERN",
			left_out, shown + left_out);
	return first;
}
