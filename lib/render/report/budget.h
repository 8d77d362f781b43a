/* Limits on the weight of the stacks that match a pattern. */
#ifndef FG_RENDER_REPORT_BUDGET_H
#define FG_RENDER_REPORT_BUDGET_H

#include "render/table/values.h"
#include "transform/matcher.h"

struct fg_spending {
	fg_weight weight;
	bool matched;
};

/* Set the first two, the matcher with one pattern, and zero the rest. */
struct fg_budget {
	struct fg_matcher matcher;
	struct fg_amount limit;

	FG_ARRAY(struct fg_spending) by_series;
	struct fg_buf excess; /* says by how much it was exceeded, or is empty */
};

struct fg_error *fg_budget_add(struct fg_budget *budget, const struct fg_stack *stack,
			       uint32_t series);

/* Judges the lead metric of `values`, whose series are in `table`. It is an error if none of its
 * stacks matched. */
struct fg_error *fg_budget_check(struct fg_budget *budget, const struct fg_values *values,
				 const struct fg_series_table *table);
void fg_budget_release(struct fg_budget *budget);

#endif
