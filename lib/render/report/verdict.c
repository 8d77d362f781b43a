#include "render/report/verdict.h"

#include <math.h>

#include "base/text.h"
#include "render/table/write.h"
#include "render/units.h"

enum {
	ROWS_OF_A_PASS = 5,
	ROWS_OF_A_FAILURE = 100, /* a comment on a pull request has a limit */
};

/* The functions that regressed or, if none did, those that grew in themselves; the worst first. */
struct listing {
	const struct fg_gate *gate;
	const struct fg_finding **items;
	size_t count, capacity;
};

static double growth_share(const struct fg_gate *gate, const struct fg_finding *finding)
{
	const struct fg_change *change = fg_gate_passes(gate) ? &finding->self : &finding->total;
	return (double)(change->after - change->before) / (double)FG_MAX(finding->whole, 1);
}

static struct fg_str name_of(const struct fg_gate *gate, const struct fg_finding *finding)
{
	return gate->functions.names.items[finding->function];
}

static const struct fg_series *series_of(const struct fg_gate *gate,
					 const struct fg_finding *finding)
{
	return &gate->diff->series.items[finding->series];
}

static int compare_findings(const void *left, const void *right, void *gate)
{
	const struct fg_finding *a = *(const struct fg_finding *const *)left;
	const struct fg_finding *b = *(const struct fg_finding *const *)right;
	int order = FG_COMPARE(growth_share(gate, b), growth_share(gate, a));
	if (!order)
		order = fg_str_compare(name_of(gate, a), name_of(gate, b));
	return order ? order
		     : fg_str_compare(series_of(gate, a)->labels, series_of(gate, b)->labels);
}

static struct fg_error *list_findings(const struct fg_gate *gate, struct listing *listing)
{
	listing->gate = gate;
	for (size_t i = 0; i < gate->findings.count; i++) {
		const struct fg_finding *finding = &gate->findings.items[i];
		bool listed = fg_gate_passes(gate) ? finding->self.after > finding->self.before
						   : finding->standing == FG_REGRESSED;
		if (listed && !FG_PUSH(listing, finding))
			return fg_error_no_memory();
	}
	if (listing->count)
		qsort_r(listing->items, listing->count, sizeof(*listing->items), compare_findings,
			(void *)gate);
	return NULL;
}

static void put_mean(struct fg_buf *buf, const struct fg_series *series, fg_weight mean)
{
	struct fg_unit unit = fg_unit_of(series, NULL);
	fg_unit_format(buf, &unit, fg_weight_rounded(mean));
}

static void put_change(struct fg_buf *buf, const struct fg_change *change, fg_weight whole)
{
	if (change->after && !whole)
		fg_buf_puts(buf, "new");
	else
		fg_format_change_percent(buf, change->before, change->after, whole);
}

/* With four decimals, and not through printf, whose point follows the locale. */
static void put_p(struct fg_buf *buf, const struct fg_finding *finding)
{
	const double steps = 10000, p = finding->test.adjusted;
	fg_buf_puts(buf, p < 1 / steps ? "<" : "");
	fg_weight_format(buf,
			 (fg_weight)fmax(rint(p * steps), 1) * FG_WEIGHT_ONE / (fg_weight)steps);
}

static void put_limit(struct fg_buf *buf, const struct fg_gate *gate)
{
	fg_buf_puts(buf, "by more than ");
	fg_weight_format(buf, gate->percent);
	fg_buf_puts(buf, "% of " FG_CHANGE_BASE);
}

static void put_outcome(struct fg_buf *buf, const struct fg_gate *gate)
{
	size_t named = gate->count[FG_REGRESSED], explained = gate->count[FG_EXPLAINED];
	if (named)
		fg_buf_printf(buf, "%zu function%s grew ", named, fg_plural(named));
	else
		fg_buf_puts(buf, "no function grew ");
	put_limit(buf, gate);
	if (!named && fg_diff_can_test(gate->diff))
		fg_buf_puts(buf, ", and clear of the noise");
	if (explained)
		fg_buf_printf(buf, ", not counting %zu that only grew through %s", explained,
			      named == 1 ? "it" : "them");
}

static void put_doubt(struct fg_buf *buf, const struct fg_gate *gate)
{
	size_t count = gate->count[FG_WITHIN_NOISE];
	fg_buf_printf(buf, "%zu %sfunction%s grew ", count, fg_gate_passes(gate) ? "" : "other ",
		      fg_plural(count));
	put_limit(buf, gate);
	fg_buf_puts(buf, ", but within the noise; more runs would tell");
}

static void put_finding(struct fg_buf *buf, const struct fg_gate *gate,
			const struct fg_finding *finding)
{
	const struct fg_series *series = series_of(gate, finding);
	fg_text_clean(buf, name_of(gate, finding));
	fg_buf_puts(buf, ": ");
	put_change(buf, &finding->total, finding->whole);
	if (series->labels.len) {
		fg_buf_puts(buf, " in ");
		fg_diff_name_series(buf, series);
	}
	fg_buf_puts(buf, ", from ");
	put_mean(buf, series, finding->total.before);
	fg_buf_puts(buf, " to ");
	put_mean(buf, series, finding->total.after);
	if (fg_diff_can_test(gate->diff)) {
		fg_buf_puts(buf, ", p ");
		put_p(buf, finding);
	}
}

static void say(const struct fg_log *log, struct fg_buf *message)
{
	if (!message->failed)
		fg_warn(log, "%s", fg_buf_cstr(message));
	message->len = 0;
}

struct fg_error *fg_verdict_say(const struct fg_gate *gate, const struct fg_log *failures,
				const struct fg_log *doubts)
{
	struct listing listing = { 0 };
	struct fg_buf message = { 0 };
	struct fg_error *err = fg_gate_passes(gate) ? NULL : list_findings(gate, &listing);
	for (size_t i = 0; !err && i < listing.count; i++) {
		put_finding(&message, gate, listing.items[i]);
		say(failures, &message);
	}
	if (!fg_gate_passes(gate)) {
		fg_buf_puts(&message, "the gate failed: ");
		put_outcome(&message, gate);
		say(failures, &message);
	} else if (gate->count[FG_WITHIN_NOISE]) {
		put_doubt(&message, gate);
		say(doubts, &message);
	}
	if (!err)
		err = fg_buf_error(&message);
	fg_buf_release(&message);
	free(listing.items);
	return err;
}

static void put_method(struct fg_buf *buf, const struct fg_gate *gate)
{
	const struct fg_diff *diff = gate->diff;
	size_t before = diff->run_count[FG_BEFORE], after = diff->run_count[FG_AFTER];
	fg_buf_printf(buf, "%s%zu run%s before and %zu after%s. ",
		      before + after > 2 ? "Means of " : "", before, fg_plural(before), after,
		      diff->normalize ? ", scaled to one total" : "");
	fg_buf_puts(buf, "Changes are shares of " FG_CHANGE_BASE ". ");
	if (fg_diff_can_test(diff))
		fg_buf_printf(buf,
			      "The p-values are of a one-sided Welch t-test of the total, "
			      "Holm-corrected over %zu function%s.\n",
			      gate->findings.count, fg_plural(gate->findings.count));
	else
		fg_buf_puts(buf, "Noise was not tested: that takes three runs a side.\n");
}

static void put_unchecked(struct fg_buf *buf, const struct fg_diff *diff)
{
	size_t count = 0;
	for (size_t i = 0; i < diff->series.count; i++)
		count += !fg_diff_shares(diff, i);
	if (count)
		fg_buf_printf(buf, "%zu metric%s that only one side has went unchecked.\n\n", count,
			      fg_plural(count));
}

static bool has_metrics(const struct fg_gate *gate)
{
	return gate->diff->series.count > 1 || gate->diff->series.items[0].labels.len;
}

static void add_columns(struct fg_table *table, const struct fg_gate *gate)
{
	static const char *const numbers[] = { "Total before", "Total after", "Total change",
					       "Self change", "p" };
	const struct fg_str no_group = { 0 };
	fg_table_column(table, FG_COLUMN_NAME, no_group, fg_str("Function"));
	if (has_metrics(gate))
		fg_table_column(table, FG_COLUMN_TEXT, no_group, fg_str("Metric"));
	for (size_t i = 0; i < FG_COUNT(numbers) - !fg_diff_can_test(gate->diff); i++)
		fg_table_column(table, FG_COLUMN_NUMBER, no_group, fg_str(numbers[i]));
}

static struct fg_error *add_row(struct fg_table *table, const struct fg_gate *gate,
				const struct fg_finding *finding)
{
	const struct fg_series *series = series_of(gate, finding);
	fg_buf_add(fg_table_cell(table), name_of(gate, finding));
	if (has_metrics(gate))
		fg_diff_name_series(fg_table_cell(table), series);
	put_mean(fg_table_cell(table), series, finding->total.before);
	put_mean(fg_table_cell(table), series, finding->total.after);
	put_change(fg_table_cell(table), &finding->total, finding->whole);
	put_change(fg_table_cell(table), &finding->self, finding->whole);
	if (fg_diff_can_test(gate->diff))
		put_p(fg_table_cell(table), finding);
	return fg_table_end_row(table, 0);
}

static struct fg_error *add_rows(void *context, struct fg_table *table)
{
	const struct listing *listing = context;
	size_t most = fg_gate_passes(listing->gate) ? ROWS_OF_A_PASS : ROWS_OF_A_FAILURE;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < FG_MIN(listing->count, most); i++)
		err = add_row(table, listing->gate, listing->items[i]);
	return err;
}

static struct fg_error *put_table(struct fg_sink *sink, struct listing *listing)
{
	bool passes = fg_gate_passes(listing->gate);
	struct fg_table table = { .format = FG_TABLE_MARKDOWN, .sink = sink };
	fg_buf_puts(&sink->buf, passes ? "These grew the most in their own code:\n\n" : "");
	add_columns(&table, listing->gate);
	struct fg_error *err = fg_table_write(&table, add_rows, listing);
	if (!passes && table.rows < listing->count)
		fg_buf_printf(&sink->buf, "\nAnd %zu more.\n", listing->count - table.rows);
	fg_buf_putc(&sink->buf, '\n');
	fg_table_release(&table);
	return err;
}

struct fg_error *fg_verdict_write(const struct fg_gate *gate, struct fg_sink *sink)
{
	struct fg_buf *out = &sink->buf;
	fg_buf_printf(out, "**The gate %s:** ", fg_gate_passes(gate) ? "passed" : "failed");
	put_outcome(out, gate);
	fg_buf_puts(out, ".\n\n");
	struct listing listing = { 0 };
	struct fg_error *err = list_findings(gate, &listing);
	if (!err && listing.count)
		err = put_table(sink, &listing);
	free(listing.items);
	if (gate->count[FG_WITHIN_NOISE]) {
		put_doubt(out, gate);
		fg_buf_puts(out, ".\n\n");
	}
	put_unchecked(out, gate->diff);
	put_method(out, gate);
	return err;
}
