#include "render/verdict/verdict.h"

#include "render/label.h"
#include "render/table/escape.h"
#include "render/table/write.h"
#include "render/verdict/wording.h"
#include "stack/frame.h"

#define WIDEST_NAME 60

/* A comment on a pull request is read in a moment; the log has every row. */
static const struct {
	const char *title;
	size_t most_rows;
} kinds[] = {
	[FG_REGRESSED] = { "Regressed", 10 },
	[FG_INCONCLUSIVE] = { "Inconclusive", 5 },
	[FG_IMPROVED] = { "Improved", 5 },
};

/* The findings of one standing. */
struct section {
	const struct fg_gate *gate;
	enum fg_standing standing;
	const struct fg_finding *const *findings;
	size_t rows;
	bool has_callers, has_lines;
};

/* Without its " (FILE)", which the hottest line gives. Only a frame can tell that from a name that
 * ends in parentheses. */
static void put_function(struct fg_buf *buf, const struct fg_gate *gate, uint32_t function)
{
	const struct fg_functions *functions = &gate->functions;
	size_t frame = 0;
	while (functions->of_frame.items[frame] != function + 1)
		frame++;
	struct fg_str text = functions->frames->items[frame],
		      name = functions->names.items[function];
	struct fg_frame parts = fg_frame_parse(text);
	if (parts.file.len)
		name = fg_span(text.data, fg_str_end(parts.function));
	fg_label_fit(buf, name, WIDEST_NAME, fg_measure_fixed);
}

static void add_column(struct fg_table *table, enum fg_column_kind kind, const char *heading)
{
	fg_table_column(table, kind, (struct fg_str){ 0 }, fg_str(heading));
}

static void add_columns(struct fg_table *table, const struct section *section)
{
	static const char *const numbers[] = { "Before", "After", "Change", "Of the whole" };
	add_column(table, FG_COLUMN_NAME, kinds[section->standing].title);
	if (section->gate->diff->series.count > 1)
		add_column(table, FG_COLUMN_TEXT, "Metric");
	for (size_t i = 0; i < FG_COUNT(numbers); i++)
		add_column(table, FG_COLUMN_NUMBER, numbers[i]);
	if (section->has_callers)
		add_column(table, FG_COLUMN_NAME, "Through");
	if (section->has_lines)
		add_column(table, FG_COLUMN_TEXT, "Hottest line");
	if (fg_diff_can_test(section->gate->diff))
		add_column(table, FG_COLUMN_NUMBER,
			   section->standing == FG_INCONCLUSIVE ? "Runs needed" : "p");
}

static void add_places(struct fg_table *table, const struct section *section,
		       const struct fg_finding *finding)
{
	struct fg_buf *cell = section->has_callers ? fg_table_cell(table) : NULL;
	if (finding->caller != FG_NONE) {
		put_function(cell, section->gate, finding->caller);
		fg_verdict_put_caller_share(cell, finding);
	}
	cell = section->has_lines ? fg_table_cell(table) : NULL;
	if (finding->hottest != FG_NONE)
		fg_verdict_put_line(cell, section->gate, finding);
}

static struct fg_error *add_rows(void *context, struct fg_table *table)
{
	const struct section *section = context;
	const struct fg_diff *diff = section->gate->diff;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < section->rows; i++) {
		const struct fg_finding *finding = section->findings[i];
		const struct fg_comparison *comparison = finding->comparison;
		const struct fg_change *total = &finding->total;
		put_function(fg_table_cell(table), section->gate, finding->function);
		if (diff->series.count > 1)
			fg_diff_name_series(fg_table_cell(table), fg_verdict_series(comparison));
		fg_verdict_put_mean(fg_table_cell(table), comparison, total, FG_BEFORE);
		fg_verdict_put_mean(fg_table_cell(table), comparison, total, FG_AFTER);
		fg_verdict_put_change(fg_table_cell(table), total, total->before);
		fg_verdict_put_change(fg_table_cell(table), total, comparison->whole);
		add_places(table, section, finding);
		if (section->standing == FG_INCONCLUSIVE)
			fg_verdict_put_runs(fg_table_cell(table), fg_gate_runs_needed(finding));
		else if (fg_diff_can_test(diff))
			fg_verdict_put_p(fg_table_cell(table), finding);
		err = fg_table_end_row(table, 0);
	}
	return err;
}

static struct fg_error *put_section(struct fg_sink *sink, const struct fg_gate *gate,
				    const struct fg_finding *const *findings)
{
	struct section section = { gate, findings[0]->standing, .findings = findings };
	size_t count = gate->named[section.standing];
	section.rows = FG_MIN(count, kinds[section.standing].most_rows);
	for (size_t i = 0; i < section.rows; i++) {
		section.has_callers |= findings[i]->caller != FG_NONE;
		section.has_lines |= findings[i]->hottest != FG_NONE;
	}
	struct fg_table table = { .format = FG_TABLE_MARKDOWN, .sink = sink };
	add_columns(&table, &section);
	struct fg_error *err = fg_table_write(&table, add_rows, &section);
	fg_table_release(&table);
	if (section.rows < count)
		fg_buf_printf(&sink->buf, "\nAnd %zu more, in the log.\n", count - section.rows);
	fg_buf_putc(&sink->buf, '\n');
	return err;
}

static void put_sentence(void *context, struct fg_str sentence)
{
	struct fg_buf *out = context;
	size_t start = out->len;
	fg_escape_markdown(out, sentence);
	for (size_t i = start; i < out->len; i++) {
		if (fg_is_letter(out->data[i])) {
			out->data[i] = (char)(out->data[i] - 'a' + 'A');
			break;
		}
	}
	fg_buf_puts(out, ".\n");
}

static void put_method(struct fg_buf *buf, const struct fg_verdict *verdict)
{
	const struct fg_gate *gate = verdict->gate;
	const struct fg_diff *diff = gate->diff;
	size_t before = diff->run_count[FG_BEFORE], after = diff->run_count[FG_AFTER];
	fg_buf_printf(buf, "%s%zu run%s before and %zu after; a function includes its callees.\n",
		      before + after > 2 ? "Means of " : "", before, fg_plural(before), after);
	if (fg_diff_can_test(diff))
		fg_buf_printf(buf,
			      "Growth was tested by Welch's one-sided t, Holm-corrected over %zu "
			      "function%s.\n",
			      gate->growth.tests.count, fg_plural(gate->growth.tests.count));
	else
		fg_buf_puts(buf, "Noise was not tested: that takes three runs a side.\n");

	size_t unchecked = 0;
	for (size_t i = 0; i < diff->series.count; i++)
		unchecked += !fg_diff_shares(diff, i);
	if (unchecked)
		fg_buf_printf(buf, "%zu metric%s that only one side has went unchecked.\n",
			      unchecked, fg_plural(unchecked));
	if (gate->folders.count)
		fg_buf_puts(buf, "Files were matched without each side's build folder.\n");
	bool has_lines = false;
	for (size_t i = 0; i < verdict->findings.count; i++)
		has_lines |= verdict->findings.items[i]->hottest != FG_NONE;
	if (verdict->findings.count && !has_lines)
		fg_buf_puts(
			buf,
			"For each function's hottest line, record or collapse with `--lines`.\n");
}

struct fg_error *fg_verdict_write(const struct fg_gate *gate, struct fg_sink *sink)
{
	struct fg_buf *out = &sink->buf;
	struct fg_verdict verdict;
	struct fg_error *err = fg_verdict_start(&verdict, gate);
	if (!err) {
		fg_buf_printf(out, "**The gate %s:** ", fg_verdict_outcome(gate));
		fg_verdict_put_reason(out, &verdict);
		fg_buf_puts(out, ".\n\n");
		err = fg_verdict_tell_wholes(&verdict, put_sentence, out);
		fg_buf_putc(out, '\n');
	}
	const struct fg_finding *const *findings = verdict.findings.items;
	for (size_t i = 0; !err && i < verdict.findings.count;
	     i += gate->named[findings[i]->standing])
		err = put_section(sink, gate, findings + i);
	if (!err)
		put_method(out, &verdict);
	free(verdict.findings.items);
	return err;
}
