#include "render/report/write.h"

#include "render/report/kinds.h"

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
	if (opts->pivot && !report->stacks) {
		fg_pivot_report(opts->pivot, opts->log);
		return;
	}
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

/* Makes all shares those of the whole profile. After a pivot it is more than the stacks that
 * were added, and a pivot made by another command has lost it. */
static void settle_base(struct fg_report *report, const struct fg_table *table)
{
	const struct fg_report_opts *opts = &report->opts;
	struct fg_series_table *all = &report->series;
	bool lost = false;
	for (size_t i = 0; report->stacks && i < all->count; i++) {
		struct fg_series *series = &all->items[i];
		const struct fg_series *whole =
			opts->pivot ? fg_pivot_whole(opts->pivot, series) : series;
		series->total = whole->total;
		series->total_before = whole->total_before;
		lost |= fg_str_is(whole->side, "callees");
	}
	report->values.lacks_base = lost && report->values.differential && !opts->whole;
	if (report->values.lacks_base && fg_table_for_people(table))
		fg_warn(opts->log,
			"changes have no percentage, as fg-pivot's lines lack the weight of the "
			"whole profile; use --pivot PATTERN instead, or give it with --total");
}

struct fg_error *fg_report_write(struct fg_report *report, struct fg_table *table)
{
	static struct fg_error *(*const writers[])(struct fg_report *, struct fg_table *) = {
		[FG_REPORT_FLAT] = fg_report_flat,
		[FG_REPORT_TREE] = fg_report_tree,
		[FG_REPORT_TIMELINE] = fg_report_timeline,
		[FG_REPORT_ANNOTATE] = fg_report_annotate,
		[FG_REPORT_ASM] = fg_report_asm,
	};
	const struct fg_report_opts *opts = &report->opts;
	const struct fg_series_table *series = &report->series;
	settle_base(report, table);
	struct fg_error *err = fg_report_choose(report);
	for (size_t i = 0; !err && i < opts->budget_count; i++)
		err = fg_budget_check(&opts->budgets[i], &report->values);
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
