/* The metrics and sides that a report shows. */
#include "render/report/kinds.h"

/* A metric's name may hold a '/' too, as perf's cpu/event=0x3c/ does, so each one is tried. */
static struct fg_error *find_ratio(const struct fg_report *report, uint32_t operands[2])
{
	char *text = strdup(report->opts.ratio);
	if (!text)
		return fg_error_no_memory();
	struct fg_error *err = fg_error_new("--ratio: expected two metrics as A/B, not '%s'", text);
	for (char *slash = strchr(text, '/'); err && slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		fg_error_free(err);
		err = fg_series_choose(&report->series, text, NULL, &operands[0]);
		if (!err)
			err = fg_series_choose(&report->series, slash + 1, NULL, &operands[1]);
		*slash = '/';
	}
	free(text);
	return err;
}

/* Lists `all` metrics, or those of the `named` series, in the order of their names. Turns each of
 * `named` into the number of its metric. */
static struct fg_error *add_metrics(struct fg_report *report, bool all, uint32_t named[3])
{
	struct fg_series_table *table = &report->series;
	const struct fg_series *wanted[] = { &table->items[named[0]], &table->items[named[1]],
					     &table->items[named[2]] };
	struct fg_sides_list list = { 0 };
	report->metric_of_series = fg_calloc(table->count, sizeof(*report->metric_of_series));
	struct fg_error *err =
		report->metric_of_series ? fg_sides_list(&list, table) : fg_error_no_memory();
	for (size_t i = 0; !err && i < table->count; i++)
		report->metric_of_series[i] = FG_NONE;
	for (size_t i = 0; !err && i < list.count; i++) {
		const struct fg_series *series = list.items[i].series[0];
		if (i && fg_series_same_metric(series, list.items[i - 1].series[0]))
			continue;
		bool shown = all;
		for (size_t j = 0; j < FG_COUNT(wanted); j++) {
			if (fg_series_same_metric(series, wanted[j])) {
				named[j] = report->metrics.count;
				shown = true;
			}
		}
		if (!shown)
			continue;
		const struct fg_sides *sides = fg_sides_choose(&list, series, report->opts.log);
		for (unsigned side = 0; side < sides->count; side++)
			report->metric_of_series[sides->series[side] - table->items] =
				report->metrics.count;
		err = FG_PUSH(&report->metrics, *sides) ? NULL : fg_error_no_memory();
	}
	free(list.items);
	return err;
}

/* An empty input has one empty series, so that a table still has its columns. */
static struct fg_error *choose_metrics(struct fg_report *report, uint32_t named[3])
{
	const struct fg_report_opts *opts = &report->opts;
	struct fg_series_table *table = &report->series;
	table->default_metric = opts->default_metric;
	bool one = opts->metric || opts->kind == FG_REPORT_TIMELINE;
	if (!report->stacks) {
		struct fg_error *err = fg_series_add(table, &(struct fg_stack){ 0 }, NULL);
		return err ? err : add_metrics(report, true, named);
	}
	struct fg_error *err = fg_series_choose(table, opts->metric,
						one && !opts->ratio ? opts->log : NULL, &named[0]);
	named[1] = named[2] = named[0];
	if (!err && opts->ratio)
		err = find_ratio(report, &named[1]);
	return err ? err : add_metrics(report, !one, named);
}

struct fg_error *fg_report_choose(struct fg_report *report)
{
	const struct fg_report_opts *opts = &report->opts;
	uint32_t named[3] = { 0 }; /* the lead, and the ratio's two */

	struct fg_error *err = choose_metrics(report, named);
	if (err)
		return err;
	struct fg_values *values = &report->values;
	values->metrics = report->metrics.items;
	values->count = report->metrics.count;
	values->lead = named[0];
	values->only_total = opts->kind == FG_REPORT_TIMELINE;
	values->has_ratio = opts->ratio;
	values->numerator = named[1];
	values->denominator = named[2];
	values->whole = opts->whole;
	values->least_percent = opts->least_percent;
	if (opts->whole && report->metrics.count > 1)
		return fg_error_new("--total is a weight of one metric, and the table has %zu; "
				    "choose one with --metric",
				    report->metrics.count);
	if (opts->order >= FG_ORDER_CHANGE && report->stacks && !values->differential)
		return fg_error_new("only differential lines have a change to sort by; fg-diff "
				    "writes them");
	return NULL;
}

uint32_t fg_report_metric(const struct fg_report *report, uint32_t series)
{
	uint32_t metric = report->metric_of_series[series];
	bool counts = metric != FG_NONE &&
		      fg_values_series(&report->values, metric) == &report->series.items[series];
	return counts ? metric : FG_NONE;
}
