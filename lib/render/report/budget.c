#include "render/report/budget.h"

#include "render/units.h"

struct fg_error *fg_budget_add(struct fg_budget *budget, const struct fg_stack *stack)
{
	if (fg_first_match(&budget->matcher, stack->frames, stack->depth) == FG_NONE)
		return fg_matching_error(budget->matcher.matching);
	return fg_series_add(&budget->matched, stack, NULL);
}

static struct fg_error *no_match(const struct fg_budget *budget, const struct fg_series *series)
{
	struct fg_buf message = { 0 };
	fg_buf_puts(&message, "no frame ");
	if (series->metric.len)
		fg_buf_printf(&message, "in %.*s ", FG_SHOW(series->metric));
	fg_buf_puts(&message, "matches the budget for ");
	fg_matcher_explain(&budget->matcher, &message);
	struct fg_error *err = fg_error_new("%s", fg_buf_cstr(&message));
	fg_buf_release(&message);
	return err;
}

static void describe(struct fg_budget *budget, const struct fg_series *series, fg_weight spent,
		     fg_weight whole)
{
	struct fg_buf *message = &budget->excess;
	struct fg_unit unit = fg_unit_of(series, NULL);
	fg_buf_printf(message, "over budget: '%.*s' weighs ",
		      FG_SHOW(budget->matcher.texts.items[0]));
	fg_unit_format(message, &unit, spent);
	fg_buf_puts(message, " (");
	fg_format_percent(message, spent, whole);
	if (series->metric.len)
		fg_buf_printf(message, " of %.*s", FG_SHOW(series->metric));
	fg_buf_puts(message, "), more than ");
	if (budget->limit.is_percent) {
		fg_weight_format(message, budget->limit.value);
		fg_buf_putc(message, '%');
	} else {
		fg_unit_format(message, &unit, budget->limit.value);
	}
}

struct fg_error *fg_budget_check(struct fg_budget *budget, const struct fg_values *values)
{
	const struct fg_series *series = fg_values_series(values, values->lead);
	uint32_t index = fg_intern_find(&budget->matched.keys, series->labels);
	if (index == FG_NONE)
		return no_match(budget, series);
	fg_weight spent = budget->matched.items[index].total;
	fg_weight whole = fg_values_whole(values, values->lead);
	struct fg_amount limit = budget->limit;
	if (spent > (limit.is_percent ? fg_weight_share(limit.value, whole, false) : limit.value))
		describe(budget, series, spent, whole);
	return fg_buf_error(&budget->excess);
}

void fg_budget_release(struct fg_budget *budget)
{
	fg_matcher_release(&budget->matcher);
	fg_series_release(&budget->matched);
	fg_buf_release(&budget->excess);
}
