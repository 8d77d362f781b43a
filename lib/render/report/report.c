/* What all the tables share: the stacks, and the metrics and sides that are shown. */
#include "render/report/report.h"

#include "stack/labels.h"
#include "stack/times.h"

static struct fg_error *keep_sample(struct fg_report *report, const struct fg_stack *stack)
{
	struct fg_str time, series = fg_labels_series(stack->labels);
	if (!fg_labels_get(stack->labels, "time", &time))
		return NULL;
	struct fg_report_sample sample = {
		.weight = stack->weight,
		.before = stack->before,
		.label_set = fg_intern_find(&report->profile.label_sets, series),
		.leaf = stack->frames[fg_labels_leaf_first(series) ? 0 : stack->depth - 1],
	};
	if (!fg_time_parse(time, &sample.time))
		return fg_error_new("the time '%.*s' is not a number of seconds", FG_SHOW(time));
	return FG_PUSH(&report->samples, sample) ? NULL : fg_error_no_memory();
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_report *report = context;
	struct fg_stack bare = *stack;
	bare.labels = fg_labels_series(stack->labels);
	struct fg_error *err = fg_profile_add(&report->profile, &bare);
	return !err && report->opts.timeline ? keep_sample(report, stack) : err;
}

struct fg_consumer fg_report_consumer(struct fg_report *report)
{
	return (struct fg_consumer){ add, NULL, report };
}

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
		err = fg_series_choose(&report->view.series, text, NULL, &operands[0]);
		if (!err)
			err = fg_series_choose(&report->view.series, slash + 1, NULL, &operands[1]);
		*slash = '/';
	}
	free(text);
	return err;
}

static int compare_series(const void *a, const void *b, void *table)
{
	const struct fg_series *series = ((const struct fg_series_table *)table)->items;
	return fg_series_compare(&series[*(const uint32_t *)a], &series[*(const uint32_t *)b]);
}

static struct fg_error *add_metric(struct fg_report *report, const struct fg_series *series)
{
	struct fg_view *view = &report->view;
	fg_view_show(view, series, report->opts.log);
	struct fg_metric_sides sides = { 0 };
	for (unsigned side = 0; side < view->side_count; side++) {
		*(fg_view_is_callers(view, side) ? &sides.up : &sides.down) = view->sides[side];
		report->metric_of_series[view->sides[side] - view->series.items] =
			report->metrics.count;
	}
	return FG_PUSH(&report->metrics, sides) ? NULL : fg_error_no_memory();
}

/* Lists the metrics of these series in the order of their names, and turns each of the `named`
 * series into the number of its metric. */
static struct fg_error *add_metrics(struct fg_report *report, bool all, uint32_t named[3])
{
	struct fg_series_table *table = &report->view.series;
	const struct fg_series *wanted[] = { &table->items[named[0]], &table->items[named[1]],
					     &table->items[named[2]] };
	uint32_t *order = fg_calloc(table->count, sizeof(*order));
	report->metric_of_series = fg_calloc(table->count, sizeof(*report->metric_of_series));
	struct fg_error *err = order && report->metric_of_series ? NULL : fg_error_no_memory();
	for (size_t i = 0; !err && i < table->count; i++) {
		order[i] = i;
		report->metric_of_series[i] = FG_NONE;
	}
	if (!err)
		qsort_r(order, table->count, sizeof(*order), compare_series, table);
	for (size_t i = 0; !err && i < table->count; i++) {
		const struct fg_series *series = &table->items[order[i]];
		if (i && fg_series_same_metric(series, &table->items[order[i - 1]]))
			continue;
		bool shown = all;
		for (size_t j = 0; j < FG_COUNT(wanted); j++) {
			if (fg_series_same_metric(series, wanted[j])) {
				named[j] = report->metrics.count;
				shown = true;
			}
		}
		err = shown ? add_metric(report, series) : NULL;
	}
	free(order);
	return err;
}

/* An empty input has one empty series, so that a table still has its columns. */
static struct fg_error *choose_metrics(struct fg_report *report, uint32_t named[3])
{
	const struct fg_report_opts *opts = &report->opts;
	struct fg_series_table *table = &report->view.series;
	bool one = opts->metric || opts->timeline;
	if (!report->profile.lines.count) {
		struct fg_error *err = fg_series_add(table, &(struct fg_stack){ 0 }, NULL);
		return err ? err : add_metrics(report, true, named);
	}
	struct fg_error *err = fg_series_of_profile(table, &report->profile);
	if (!err)
		err = fg_series_choose(table, opts->metric, one && !opts->ratio ? opts->log : NULL,
				       &named[0]);
	named[1] = named[2] = named[0];
	if (!err && opts->ratio)
		err = find_ratio(report, &named[1]);
	return err ? err : add_metrics(report, !one, named);
}

struct fg_error *fg_report_choose(struct fg_report *report)
{
	const struct fg_report_opts *opts = &report->opts;
	uint32_t named[3] = { 0 }; /* the lead, and the ratio's two */
	report->view.profile = &report->profile;
	struct fg_error *err = choose_metrics(report, named);
	if (err)
		return err;
	report->values = (struct fg_values){
		.metrics = report->metrics.items,
		.count = report->metrics.count,
		.lead = named[0],
		.differential = report->profile.differential,
		.only_total = opts->timeline,
		.has_ratio = opts->ratio,
		.numerator = named[1],
		.denominator = named[2],
		.whole = opts->whole,
		.least_percent = opts->least_percent,
	};
	if (opts->whole && report->metrics.count > 1)
		return fg_error_new("--total is a weight of one metric, and the table has %zu; "
				    "choose one with --metric",
				    report->metrics.count);
	if (opts->order >= FG_ORDER_CHANGE && report->profile.lines.count &&
	    !report->profile.differential)
		return fg_error_new("only differential lines have a change to sort by; fg-diff "
				    "writes them");
	return NULL;
}

uint32_t fg_report_metric(const struct fg_report *report, uint32_t label_set)
{
	const struct fg_series_table *table = &report->view.series;
	uint32_t series = table->of_label_set.items[label_set];
	uint32_t metric = report->metric_of_series[series];
	return metric != FG_NONE &&
			       fg_values_series(&report->values, metric) == &table->items[series]
		       ? metric
		       : FG_NONE;
}

void fg_report_explain_empty(const struct fg_report *report)
{
	bool weighs = false;
	for (uint32_t metric = 0; metric < report->values.count; metric++) {
		const struct fg_series *series = fg_values_series(&report->values, metric);
		weighs |= series->total || series->total_before;
	}
	fg_warn(report->opts.log, "%s",
		!report->profile.lines.count ? "no stacks in the input"
		: weighs		     ? "no row reaches the share of --min"
					     : "every stack weighs 0");
}

void fg_report_release(struct fg_report *report)
{
	fg_profile_release(&report->profile);
	free(report->samples.items);
	fg_view_release(&report->view);
	free(report->metrics.items);
	free(report->metric_of_series);
}
