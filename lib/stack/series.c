#include "stack/series.h"

#include "stack/labels.h"

enum {
	METRICS_NAMED = 12,
};

static struct fg_error *find(struct fg_series_table *table, struct fg_str labels, uint32_t *index)
{
	*index = fg_intern(&table->keys, fg_labels_series(labels));
	if (*index == FG_NONE)
		return fg_error_no_memory();
	if (*index < table->count)
		return NULL;
	struct fg_series series = { .labels = table->keys.items[*index] };
	fg_labels_get(series.labels, "metric", &series.metric);
	fg_labels_get(series.labels, "unit", &series.unit);
	fg_labels_get(series.labels, "side", &series.side);
	return FG_PUSH(table, series) ? NULL : fg_error_no_memory();
}

static struct fg_error *count_in(struct fg_series *series, fg_weight weight, fg_weight before)
{
	series->lines++;
	struct fg_error *err = fg_weight_add(&series->total, weight);
	return err ? err : fg_weight_add(&series->total_before, before);
}

struct fg_error *fg_series_add(struct fg_series_table *table, const struct fg_stack *stack,
			       uint32_t *index)
{
	uint32_t found;
	struct fg_error *err = find(table, stack->labels, &found);
	if (index)
		*index = found;
	return err ? err : count_in(&table->items[found], stack->weight, stack->before);
}

struct fg_error *fg_series_of_profile(struct fg_series_table *table,
				      const struct fg_profile *profile)
{
	if (!FG_EXTEND(&table->of_label_set, profile->label_sets.count))
		return fg_error_no_memory();
	uint32_t *of_set = table->of_label_set.items;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < profile->label_sets.count; i++)
		err = find(table, profile->label_sets.items[i], &of_set[i]);
	for (size_t i = 0; !err && i < profile->lines.count; i++)
		err = count_in(&table->items[of_set[fg_profile_label_set(profile, i)]],
			       profile->lines.items[i].weight, profile->lines.items[i].before);
	return err;
}

void fg_series_release(struct fg_series_table *table)
{
	free(table->items);
	fg_intern_release(&table->keys);
	free(table->of_label_set.items);
	*table = (struct fg_series_table){ 0 };
}

/* A missing label is a value of its own, and the least. */
static int compare_values(struct fg_str a, struct fg_str b)
{
	return a.data && b.data ? fg_str_compare(a, b) : !!a.data - !!b.data;
}

int fg_series_compare(const struct fg_series *a, const struct fg_series *b)
{
	int order = compare_values(a->metric, b->metric);
	return order ? order : compare_values(a->unit, b->unit);
}

bool fg_series_same_metric(const struct fg_series *a, const struct fg_series *b)
{
	return fg_series_compare(a, b) == 0;
}

/* Higher is better, and 0 is not wanted at all. */
static size_t merit(const struct fg_series_table *table, const struct fg_series *series,
		    const char *wanted)
{
	static const char *const usual[] = {
		"inuse_space", "cpu", "task-clock", "cpu-clock", "cycles",
	};
	if (wanted)
		return fg_metric_match(series->metric, wanted);
	if (table->default_metric.len && fg_str_equal(series->metric, table->default_metric))
		return FG_COUNT(usual) + 2;
	for (size_t i = 0; i < FG_COUNT(usual); i++)
		if (fg_metric_match(series->metric, usual[i]))
			return i + 2;
	return 1;
}

void fg_series_name(struct fg_buf *buf, const struct fg_series *series)
{
	fg_buf_add(buf, series->metric.data ? series->metric : fg_str("[none]"));
	if (series->unit.data)
		fg_buf_printf(buf, " (%.*s)", FG_SHOW(series->unit));
}

/* Lists the metrics other than that of `shown`, which may be NULL, in order. */
static void list_metrics(struct fg_buf *buf, const struct fg_series_table *table,
			 const struct fg_series *shown)
{
	const struct fg_series *last = NULL;
	for (size_t named = 0; named <= METRICS_NAMED; named++) {
		const struct fg_series *next = NULL;
		for (const struct fg_series *s = table->items; s < table->items + table->count; s++)
			if ((!shown || fg_series_compare(s, shown)) &&
			    (!last || fg_series_compare(s, last) > 0) &&
			    (!next || fg_series_compare(s, next) < 0))
				next = s;
		if (!next)
			return;
		fg_buf_puts(buf, last ? ", " : "");
		if (named < METRICS_NAMED)
			fg_series_name(buf, next);
		else
			fg_buf_puts(buf, "and more");
		last = next;
	}
}

static bool has_other_unit(const struct fg_series_table *table, const struct fg_series *shown)
{
	for (const struct fg_series *s = table->items; s < table->items + table->count; s++)
		if (!compare_values(s->metric, shown->metric) && !fg_series_same_metric(s, shown))
			return true;
	return false;
}

struct fg_error *fg_series_choose(const struct fg_series_table *table, const char *wanted,
				  const struct fg_log *log, uint32_t *index)
{
	const struct fg_series *best = table->items;
	for (const struct fg_series *s = best + 1; s < table->items + table->count; s++) {
		size_t theirs = merit(table, s, wanted), ours = merit(table, best, wanted);
		if (theirs > ours || (theirs == ours && fg_series_compare(s, best) < 0))
			best = s;
	}
	*index = best - table->items;

	struct fg_buf name = { 0 }, others = { 0 };
	struct fg_error *err = NULL;
	bool found = merit(table, best, wanted);
	fg_series_name(&name, best);
	list_metrics(&others, table, found ? best : NULL);
	if (name.failed || others.failed)
		err = fg_error_no_memory();
	else if (!found && table->count == 1 && !best->metric.data)
		err = fg_error_new("no metric '%s': no line has a metric label; fg-collapse "
				   "--labels metric writes it",
				   wanted);
	else if (!found)
		err = fg_error_new("no metric '%s'; the input has %s", wanted,
				   fg_buf_cstr(&others));
	else if (has_other_unit(table, best))
		fg_warn(log,
			"showing %s; fg-filter --label unit=UNIT or --metric chooses another: %s",
			fg_buf_cstr(&name), fg_buf_cstr(&others));
	else if (others.len && (!wanted || merit(table, best, wanted) != FG_METRIC_EXACT))
		fg_warn(log, "showing %s; --metric chooses another: %s", fg_buf_cstr(&name),
			fg_buf_cstr(&others));
	fg_buf_release(&name);
	fg_buf_release(&others);
	return err;
}
