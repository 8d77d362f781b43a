/* Limits on the weight of the stacks that match a pattern. */
#ifndef FG_RENDER_REPORT_BUDGET_H
#define FG_RENDER_REPORT_BUDGET_H

#include "render/table/values.h"
#include "transform/matcher.h"

/* Set the first two, the matcher with one pattern, and zero the rest. */
struct fg_budget {
	struct fg_matcher matcher;
	struct fg_amount limit;

	struct fg_series_table matched; /* the stacks that match */
	struct fg_buf excess;		/* says by how much it was exceeded, or is empty */
};

struct fg_error *fg_budget_add(struct fg_budget *budget, const struct fg_stack *stack);

/* Judges the lead metric of `values`. It is an error if none of its stacks matched. */
struct fg_error *fg_budget_check(struct fg_budget *budget, const struct fg_values *values);
void fg_budget_release(struct fg_budget *budget);

#endif
