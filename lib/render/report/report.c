#include "render/report/kinds.h"

#include "stack/labels.h"
#include "stack/span.h"
#include "stack/times.h"

static struct fg_error *keep_sample(struct fg_report *report, const struct fg_stack *stack,
				    uint32_t series)
{
	struct fg_str time;
	if (!fg_labels_get(stack->labels, "time", &time))
		return NULL;
	bool leaf_first = fg_str_is(report->view.series.items[series].side, "callers");
	struct fg_report_sample sample = {
		.weight = stack->weight,
		.before = stack->before,
		.span_unit = fg_labels_span_unit(stack->labels),
		.series = series,
		.leaf = stack->frames[leaf_first ? 0 : stack->depth - 1],
	};
	if (!fg_time_parse(time, &sample.time))
		return fg_error_new("the time '%.*s' is not a number of seconds", FG_SHOW(time));
	return FG_PUSH(&report->samples, sample) ? NULL : fg_error_no_memory();
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_report *report = context;
	const struct fg_report_opts *opts = &report->opts;
	uint32_t series;
	struct fg_error *err = fg_series_add(&report->view.series, stack, &series);
	for (size_t i = 0; !err && i < opts->budget_count; i++)
		err = fg_budget_add(&opts->budgets[i], stack, series);
	if (err)
		return err;
	report->stacks++;
	report->values.differential = stack->differential;
	if (opts->kind == FG_REPORT_TIMELINE)
		return keep_sample(report, stack, series);

	struct fg_stack bare = *stack;
	bare.labels = report->view.series.items[series].labels;
	if (opts->kind == FG_REPORT_TREE)
		return fg_profile_add(&report->profile, &bare);
	if (opts->kind == FG_REPORT_ANNOTATE)
		err = fg_tallies_add(&report->lines, &bare, series);
	return err ? err : fg_tallies_add(&report->functions, &bare, series);
}

struct fg_consumer fg_report_consumer(struct fg_report *report)
{
	report->profile.names = report->names;
	report->functions.functions.frames = report->lines.functions.frames = report->names;
	report->lines.functions.by_line = true;
	return (struct fg_consumer){ add, NULL, report };
}

void fg_report_rank(const struct fg_report *report, struct fg_ids *functions)
{
	const struct fg_costs *costs = &report->functions.costs;
	size_t shown = 0;
	for (size_t i = 0; i < functions->count; i++)
		if (fg_values_show(&report->values, costs, functions->items[i]))
			functions->items[shown++] = functions->items[i];
	fg_values_sort(&report->values, costs, report->opts.order, functions->items, shown);
	functions->count = report->opts.max_rows ? FG_MIN(shown, report->opts.max_rows) : shown;
}

static bool weighs_anything(const struct fg_values *values)
{
	for (uint32_t metric = 0; metric < values->count; metric++) {
		const struct fg_series *series = fg_values_series(values, metric);
		if (series->total || series->total_before)
			return true;
	}
	return false;
}

static void explain_empty(const struct fg_report *report)
{
	const struct fg_report_opts *opts = &report->opts;
	struct fg_buf why = { 0 };
	if (!report->stacks) {
		fg_buf_puts(&why, "no stacks in the input");
	} else if (opts->annotated && !opts->annotated->matched) {
		fg_buf_puts(&why, "no frame matches ");
		fg_matcher_explain(opts->annotated, &why);
	} else if (!weighs_anything(&report->values)) {
		fg_buf_puts(&why, "every stack weighs 0");
	} else {
		fg_buf_puts(&why, opts->least_percent ? "no row reaches the share of --min"
						      : "the matching functions weigh 0");
	}
	fg_warn(opts->log, "%s", fg_buf_cstr(&why));
	fg_buf_release(&why);
}

struct fg_error *fg_report_write(struct fg_report *report, struct fg_table *table)
{
	static struct fg_error *(*const writers[])(struct fg_report *, struct fg_table *) = {
		[FG_REPORT_FLAT] = fg_report_flat,
		[FG_REPORT_TREE] = fg_report_tree,
		[FG_REPORT_TIMELINE] = fg_report_timeline,
		[FG_REPORT_ANNOTATE] = fg_report_annotate,
	};
	const struct fg_report_opts *opts = &report->opts;
	const struct fg_series_table *series = &report->view.series;
	struct fg_error *err = fg_report_choose(report);
	for (size_t i = 0; !err && i < opts->budget_count; i++)
		err = fg_budget_check(&opts->budgets[i], &report->values, series);
	if (!err)
		err = fg_tallies_settle(&report->functions, &report->values, series);
	if (!err)
		err = fg_tallies_settle(&report->lines, &report->values, series);
	if (!err)
		err = writers[opts->kind](report, table);
	if (!err && !report->rows)
		explain_empty(report);
	return err;
}

void fg_report_release(struct fg_report *report)
{
	fg_view_release(&report->view);
	fg_tallies_release(&report->functions);
	fg_tallies_release(&report->lines);
	fg_profile_release(&report->profile);
	free(report->samples.items);
	free(report->metrics.items);
	free(report->metric_of_series);
}
