/* The costs of functions, or of their lines, in each series. */
#ifndef FG_RENDER_REPORT_TALLIES_H
#define FG_RENDER_REPORT_TALLIES_H

#include "render/table/values.h"

/* Set up `functions`, zero the rest, and do not move it. */
struct fg_tallies {
	struct fg_functions functions;

	FG_ARRAY(struct fg_tally) by_series;
	const struct fg_values *values;
	const struct fg_series_table *table;
	FG_ARRAY(struct fg_ids) metrics_of_function;
	struct fg_costs costs; /* its items are functions */
};

struct fg_error *fg_tallies_add(struct fg_tallies *tallies, const struct fg_stack *stack,
				uint32_t series);

/* After the last stack, makes `costs` those of the metrics of `values`, whose series are in
 * `table`. */
struct fg_error *fg_tallies_settle(struct fg_tallies *tallies, const struct fg_values *values,
				   const struct fg_series_table *table);
void fg_tallies_release(struct fg_tallies *tallies);

#endif
