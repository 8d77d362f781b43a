/* Limits on the weight of the stacks that match a pattern. */
#ifndef FG_RENDER_REPORT_BUDGET_H
#define FG_RENDER_REPORT_BUDGET_H

#include "render/values.h"
#include "transform/matcher.h"

struct fg_spending {
	fg_weight weight;
	bool matched;
};

/* Set the matcher's `matching`, and zero the rest. */
struct fg_budget {
	struct fg_matcher matcher;
	struct fg_str pattern, limit_text;
	fg_weight limit;
	bool is_percent;

	FG_ARRAY(struct fg_spending) by_series;
	struct fg_buf excess; /* says by how much it was exceeded, or is empty */
};

/* "5", ".5" or "5%". */
bool fg_amount_parse(struct fg_str text, fg_weight *amount, bool *is_percent);

/* Borrows "PATTERN=LIMIT". */
struct fg_error *fg_budget_parse(struct fg_budget *budget, struct fg_str rule);

struct fg_error *fg_budget_add(struct fg_budget *budget, const struct fg_stack *stack,
			       uint32_t series);

/* Judges the lead metric of `values`, whose series are in `table`. It is an error if none of its
 * stacks matched. */
struct fg_error *fg_budget_check(struct fg_budget *budget, const struct fg_values *values,
				 const struct fg_series_table *table);
void fg_budget_release(struct fg_budget *budget);

#endif
