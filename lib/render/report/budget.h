/* Limits on the weight of the stacks that match a pattern. */
#ifndef FG_RENDER_REPORT_BUDGET_H
#define FG_RENDER_REPORT_BUDGET_H

#include "render/report/report.h"

/* Set the matcher's `matching`, and zero the rest. */
struct fg_budget {
	struct fg_matcher matcher;
	struct fg_str pattern, limit_text;
	fg_weight limit;
	bool is_percent;

	fg_weight spent;
	bool exceeded;
};

/* "5", ".5" or "5%". */
bool fg_amount_parse(struct fg_str text, fg_weight *amount, bool *is_percent);

/* Borrows "PATTERN=LIMIT". */
struct fg_error *fg_budget_parse(struct fg_budget *budget, struct fg_str rule);

/* Weighs the matching stacks of the report's lead metric. It is an error if there are none. */
struct fg_error *fg_budget_check(struct fg_budget *budget, const struct fg_report *report);

/* Appends what an exceeded budget weighs, and what it may. */
void fg_budget_describe(const struct fg_budget *budget, const struct fg_report *report,
			struct fg_buf *message);

#endif
