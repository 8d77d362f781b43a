#include "render/report/tallies.h"

struct fg_error *fg_tallies_add(struct fg_tallies *tallies, const struct fg_stack *stack,
				uint32_t series)
{
	if (!FG_EXTEND(&tallies->by_series, (size_t)series + 1))
		return fg_error_no_memory();
	struct fg_tally *tally = &tallies->by_series.items[series];
	tally->functions = &tallies->functions;
	return fg_tally_add(tally, stack);
}

static struct fg_tally *tally_of(const struct fg_tallies *tallies, uint32_t metric)
{
	return &tallies->by_series
			.items[fg_values_series(tallies->values, metric) - tallies->table->items];
}

static struct fg_cost cost_of(const void *tallies, uint32_t function, uint32_t metric)
{
	return fg_tally_cost(tally_of(tallies, metric), function);
}

struct fg_error *fg_tallies_settle(struct fg_tallies *tallies, const struct fg_values *values,
				   const struct fg_series_table *table)
{
	size_t listed = values->count > 1 ? tallies->functions.names.count : 0;
	if (!FG_EXTEND(&tallies->by_series, table->count) ||
	    !FG_EXTEND(&tallies->metrics_of_function, listed))
		return fg_error_no_memory();
	tallies->values = values;
	tallies->table = table;
	for (uint32_t metric = 0; metric < values->count; metric++) {
		struct fg_tally *tally = tally_of(tallies, metric);
		fg_tally_settle(tally);
		for (size_t i = 0; listed && i < tally->entries.count; i++)
			if (!FG_PUSH(&tallies->metrics_of_function
					      .items[tally->entries.items[i].function],
				     metric))
				return fg_error_no_memory();
	}
	tallies->costs = (struct fg_costs){ .of = cost_of,
					    .context = tallies,
					    .names = tallies->functions.names.items,
					    .metrics = tallies->metrics_of_function.items };
	return NULL;
}

void fg_tallies_release(struct fg_tallies *tallies)
{
	for (size_t series = 0; series < tallies->by_series.count; series++)
		fg_tally_release(&tallies->by_series.items[series]);
	free(tallies->by_series.items);
	for (size_t function = 0; function < tallies->metrics_of_function.count; function++)
		free(tallies->metrics_of_function.items[function].items);
	free(tallies->metrics_of_function.items);
	fg_functions_release(&tallies->functions);
}
