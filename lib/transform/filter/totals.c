#include "transform/filter/totals.h"

#include "base/text.h"

static struct fg_error *add(void *totals, const struct fg_stack *stack)
{
	return fg_series_add(totals, stack, NULL);
}

struct fg_consumer fg_totals_consumer(struct fg_series_table *totals)
{
	return (struct fg_consumer){ add, NULL, totals };
}

static int compare_series(const void *a, const void *b)
{
	return fg_str_compare(((const struct fg_series *)a)->labels,
			      ((const struct fg_series *)b)->labels);
}

static void put_series(const struct fg_series *series, bool differential, struct fg_sink *sink)
{
	struct fg_str labels = series->labels;
	if (fg_str_drop_suffix(&labels, ";")) {
		(sink->terminal ? fg_text_clean : fg_buf_add)(&sink->buf, labels);
		fg_buf_putc(&sink->buf, ' ');
	}
	if (differential) {
		fg_weight_format(&sink->buf, series->total_before);
		fg_buf_putc(&sink->buf, ' ');
	}
	fg_weight_format(&sink->buf, series->total);
	fg_buf_putc(&sink->buf, '\n');
}

struct fg_error *fg_totals_write(const struct fg_series_table *totals, bool differential,
				 struct fg_sink *sink)
{
	size_t count = FG_MAX(totals->count, 1);
	struct fg_series *sorted = calloc(count, sizeof(*sorted));
	if (!sorted)
		return fg_error_no_memory();
	for (size_t i = 0; i < totals->count; i++)
		sorted[i] = totals->items[i];
	qsort(sorted, count, sizeof(*sorted), compare_series);
	for (size_t i = 0; i < count; i++)
		put_series(&sorted[i], differential, sink);
	free(sorted);
	return fg_sink_drain(sink);
}
