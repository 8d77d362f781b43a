#include "render/report/tallies.h"

static struct fg_cost cost_of(const void *tallies, uint32_t function, uint32_t metric)
{
	return fg_tally_cost(&((const struct fg_tally *)tallies)[metric], function);
}

struct fg_error *fg_tallies_count(struct fg_tallies *tallies, const struct fg_report *report,
				  bool by_line)
{
	const struct fg_profile *profile = &report->profile;
	*tallies = (struct fg_tallies){ .functions = { .frames = profile->names,
						       .by_line = by_line } };
	if (!FG_EXTEND(&tallies->by_metric, report->values.count))
		return fg_error_no_memory();
	struct fg_tally *by_metric = tallies->by_metric.items;
	for (uint32_t metric = 0; metric < report->values.count; metric++)
		by_metric[metric].functions = &tallies->functions;

	for (size_t line = 0; line < profile->lines.count; line++) {
		uint32_t metric = fg_report_metric(report, fg_profile_label_set(profile, line));
		struct fg_stack stack = fg_profile_stack(profile, line);
		struct fg_error *err =
			metric == FG_NONE ? NULL : fg_tally_add(&by_metric[metric], &stack);
		if (err)
			return err;
	}
	for (uint32_t metric = 0; metric < report->values.count; metric++)
		fg_tally_settle(&by_metric[metric]);
	tallies->costs = (struct fg_costs){ cost_of, by_metric, tallies->functions.names.items };
	return NULL;
}

void fg_tallies_release(struct fg_tallies *tallies)
{
	for (size_t metric = 0; metric < tallies->by_metric.count; metric++)
		fg_tally_release(&tallies->by_metric.items[metric]);
	free(tallies->by_metric.items);
	fg_functions_release(&tallies->functions);
}

void fg_tallies_rank(const struct fg_tallies *tallies, const struct fg_report *report,
		     struct fg_ids *functions)
{
	size_t shown = 0;
	for (size_t i = 0; i < functions->count; i++)
		if (fg_values_show(&report->values, &tallies->costs, functions->items[i]))
			functions->items[shown++] = functions->items[i];
	fg_values_sort(&report->values, &tallies->costs, report->opts.order, functions->items,
		       shown);
	functions->count = report->opts.max_rows ? FG_MIN(shown, report->opts.max_rows) : shown;
}
