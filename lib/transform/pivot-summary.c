#include "transform/pivot-summary.h"

enum {
	FUNCTIONS_NAMED = 5,
};

struct fg_error *fg_pivot_summary_add(struct fg_pivot_summary *summary,
				      const struct fg_stack *stack, uint32_t place)
{
	/* Weights are added below, as doubles: a summary must not fail where the job does not. */
	uint32_t pair[2];
	struct fg_error *err = fg_series_add(
		&summary->series, &(struct fg_stack){ .labels = stack->labels }, &pair[0]);
	if (err)
		return err;
	pair[1] = place == FG_NONE ? FG_NONE
				   : fg_function_of(&summary->functions, stack->frames[place]);
	uint32_t id = fg_intern(&summary->pairs, FG_KEY(pair));
	if (id == FG_NONE || (place != FG_NONE && pair[1] == FG_NONE) ||
	    !FG_EXTEND(&summary->shares, summary->pairs.count))
		return fg_error_no_memory();
	struct fg_pivot_share *share = &summary->shares.items[id];
	share->series = pair[0];
	share->function = pair[1];
	share->weight += fg_weight_to_double(stack->weight);
	share->before += fg_weight_to_double(stack->before);
	summary->differential = stack->differential;
	return NULL;
}

/* By series; in each, the functions from the heaviest on, and then what was dropped. */
static int compare_shares(const void *left, const void *right)
{
	const struct fg_pivot_share *a = left, *b = right;
	if (a->series != b->series)
		return FG_COMPARE(a->series, b->series);
	if (a->function != FG_NONE && b->function != FG_NONE && a->weight != b->weight)
		return FG_COMPARE(b->weight, a->weight);
	return FG_COMPARE(a->function, b->function);
}

static double percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

static void describe(const struct fg_pivot_summary *summary, const struct fg_pivot_share *shares,
		     size_t count, struct fg_buf *line)
{
	struct fg_pivot_share kept = { 0 }, dropped = { 0 };
	struct fg_str metric = summary->series.items[shares->series].metric;
	if (shares[count - 1].function == FG_NONE)
		dropped = shares[--count];
	for (size_t i = 0; i < count; i++) {
		kept.weight += shares[i].weight;
		kept.before += shares[i].before;
	}
	double total = kept.weight + dropped.weight;
	fg_buf_puts(line, "kept ");
	if (summary->differential)
		fg_buf_printf(line, "%.2f%% before and ",
			      percent(kept.before, kept.before + dropped.before));
	fg_buf_printf(line, "%.2f%%%s of %.*s", percent(kept.weight, total),
		      summary->differential ? " after" : "",
		      FG_SHOW(metric.len ? metric : fg_str("the weight")));
	for (size_t i = 0; i < FG_MIN(count, FUNCTIONS_NAMED); i++) {
		fg_buf_printf(line, "%s%.*s", i ? ", " : ", at ",
			      FG_SHOW(summary->functions.names.items[shares[i].function]));
		if (count > 1)
			fg_buf_printf(line, " (%.2f%%)", percent(shares[i].weight, total));
	}
	if (count > FUNCTIONS_NAMED)
		fg_buf_printf(line, " and %zu more", count - FUNCTIONS_NAMED);
}

void fg_pivot_summary_report(struct fg_pivot_summary *summary, const struct fg_log *log)
{
	struct fg_pivot_share *shares = summary->shares.items;
	size_t count = summary->shares.count;
	if (count)
		qsort(shares, count, sizeof(*shares), compare_shares);
	struct fg_buf line = { 0 };
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && shares[end].series == shares[start].series)
			end++;
		line.len = 0;
		describe(summary, shares + start, end - start, &line);
		fg_warn(log, "%s", fg_buf_cstr(&line));
	}
	fg_buf_release(&line);
}

void fg_pivot_summary_release(struct fg_pivot_summary *summary)
{
	fg_series_release(&summary->series);
	fg_functions_release(&summary->functions);
	fg_intern_release(&summary->pairs);
	free(summary->shares.items);
}
