#include "render/report/report.h"

#include "stack/labels.h"
#include "stack/span.h"
#include "stack/times.h"

static struct fg_error *keep_sample(struct fg_report *report, const struct fg_stack *stack,
				    uint32_t series)
{
	struct fg_str time;
	if (!fg_labels_get(stack->labels, "time", &time))
		return NULL;
	bool leaf_first = fg_series_is_callers(&report->series.items[series]);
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
	struct fg_error *err = fg_series_add(&report->series, stack, &series);
	for (size_t i = 0; !err && i < opts->budget_count; i++)
		err = fg_budget_add(&opts->budgets[i], stack);
	if (err)
		return err;
	report->stacks++;
	report->values.differential = stack->differential;
	if (opts->kind == FG_REPORT_TIMELINE)
		return keep_sample(report, stack, series);

	struct fg_stack bare = *stack;
	bare.labels = report->series.items[series].labels;
	if (opts->kind == FG_REPORT_TREE || opts->kind == FG_REPORT_ASM)
		return fg_profile_add(&report->profile, &bare);
	if (opts->kind == FG_REPORT_ANNOTATE || opts->row == FG_ROW_LINE)
		err = fg_tallies_add(&report->lines, &bare, series);
	return err ? err : fg_tallies_add(&report->functions, &bare, series);
}

static void line_key(struct fg_buf *key, const struct fg_frame *frame)
{
	if (!frame->file.len) {
		fg_buf_add(key, fg_frame_qualified(frame));
		return;
	}
	fg_buf_add(key, frame->file);
	fg_buf_putc(key, ':');
	fg_buf_number(key, frame->line, 10, 20); /* so that names sort by line */
}

static void file_key(struct fg_buf *key, const struct fg_frame *frame)
{
	fg_buf_add(key, frame->file.len ? frame->file : fg_str(FG_NO_VALUE));
}

static void module_key(struct fg_buf *key, const struct fg_frame *frame)
{
	fg_buf_add(key, frame->module.len ? frame->module : fg_str(FG_NO_VALUE));
}

struct fg_consumer fg_report_consumer(struct fg_report *report)
{
	static void (*const keys[])(struct fg_buf *, const struct fg_frame *) = {
		[FG_ROW_LINE] = line_key,
		[FG_ROW_FILE] = file_key,
		[FG_ROW_MODULE] = module_key,
	};
	report->functions.functions.key = keys[report->opts.row];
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

void fg_report_release(struct fg_report *report)
{
	fg_series_release(&report->series);
	fg_tallies_release(&report->functions);
	fg_tallies_release(&report->lines);
	fg_profile_release(&report->profile);
	free(report->samples.items);
	free(report->metrics.items);
	free(report->metric_of_series);
}
