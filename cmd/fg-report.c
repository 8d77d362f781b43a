#include "base/os.h"
#include "cli/cli.h"
#include "cli/patterns.h"
#include "render/report/write.h"
#include "transform/filter/pattern-list.h"

enum {
	USUAL_WIDTH = 80,
};

static struct fg_listings listings = { .log = &cli_log };
static struct fg_report report = { .opts = { .log = &cli_log, .listings = &listings } };
static struct fg_table table = { .log = &cli_log };
static struct fg_matching matching;
static struct fg_matcher annotated = { .matching = &matching };
static struct fg_matcher pivoted = { .matching = &matching, .function_only = true };
static struct fg_pivot pivot = { .matcher = &pivoted, .sums_wholes = true };
static FG_ARRAY(struct fg_budget) budgets;

static struct fg_code code;

static bool tree, timeline, assembly;
static const char *annotate, *pivot_pattern;
static struct cli_strings budget_rules, source_dirs;
static struct cli_choice format = { "text|markdown|csv|json", FG_TABLE_TEXT };
static struct cli_choice by = { FG_ROW_NAMES, -1 };
static struct cli_choice order = { FG_ORDER_NAMES, -1 };

static const char *set_timeline(void *target, const char *value)
{
	timeline = true;
	return value ? cli_duration(target, value) : NULL;
}

static const char *set_percent(void *target, const char *value)
{
	struct fg_amount amount;
	if (cli_amount(&amount, value) || amount.value > fg_weight_of(100))
		return "a percentage up to 100";
	*(fg_weight *)target = amount.value;
	return NULL;
}

static const char *set_whole(void *target, const char *value)
{
	return cli_weight(target, value) || !*(fg_weight *)target ? "a positive number" : NULL;
}

static const struct cli_option options[] = {
	{ .help = "Tables (default: a row a function)" },
	{ "by", 0, "KEY", "a row a function, line, file or module", cli_choice, &by },
	{ "tree", 0, NULL, "the call tree, heaviest first", cli_flag, &tree },
	{ "timeline", 0, "[=S]", "a row for each S seconds (default: up to 50 rows)", set_timeline,
	  &report.opts.bucket },
	{ "annotate", 0, "PATTERN", "the source lines of the matching functions", cli_text,
	  &annotate },
	{ "asm", 0, NULL, "with --annotate, their instructions, from a perf.data", cli_flag,
	  &assembly },
	{ "source-dir", 0, "DIR", "look for source files in DIR (repeats)", cli_append,
	  &source_dirs },
	{ .help = "Rows" },
	{ "pivot", 0, "PATTERN", "only its callees; with --tree, its callers too", cli_text,
	  &pivot_pattern },
	{ "sort", 0, "KEY", "self, total, name, change or total-change", cli_choice, &order },
	{ "rows", 'n', "ROWS", "only the first ROWS", cli_positive, &report.opts.max_rows },
	{ "min", 0, "PCT", "only totals of at least PCT percent", set_percent,
	  &report.opts.least_percent },
	{ "depth", 0, "N", "only N levels of the tree", cli_positive, &report.opts.max_depth },
	{ .help = "Columns" },
	{ "metric", 0, "NAME", "only this metric", cli_text, &report.opts.metric },
	{ "ratio", 0, "A/B", "metric A over metric B", cli_text, &report.opts.ratio },
	{ "total", 0, "W", "make shares of the weight W", set_whole, &report.opts.whole },
	{ "format", 0, "FORMAT", "text, markdown, csv or json", cli_choice, &format },
	{ "width", 0, "N", "fit text into N columns (default: a terminal's)", cli_positive,
	  &table.width },
	{ .help = "Budgets and patterns" },
	{ "budget", 0, "PATTERN=N[%]", "exit 1 if the matching stacks weigh more (repeats)",
	  cli_append, &budget_rules },
	CLI_PATTERN_OPTIONS(matching.opts),
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-report",
	.usage = "[OPTION]... [FILE]...\n"
		 "Print a profile as a table of self and total weights.\n",
	.examples = "  fg-report -n 20 perf.data\n"
		    "  fg-report --by line -n 20 perf.data\n"
		    "  fg-report --tree --min 1 perf.data\n"
		    "  fg-report --tree --pivot '^malloc$' perf.data\n"
		    "  fg-report --budget 'malloc=10%' --format markdown app.folded\n",
	.options = options,
};

static void settle_options(struct cli *cli)
{
	struct fg_report_opts *opts = &report.opts;
	if (tree + timeline + (annotate != NULL) > 1)
		cli_usage_error("choose one of --tree, --timeline and --annotate");
	if (by.index > FG_ROW_FUNCTION && (tree || timeline || annotate))
		cli_usage_error("--by is for the flat table; fg-group makes a tree by any keys");
	opts->row = FG_MAX(by.index, FG_ROW_FUNCTION);
	if (opts->max_depth && !tree)
		cli_usage_error("--depth needs --tree");
	if (assembly && !annotate)
		cli_usage_error("--asm needs --annotate");
	if (source_dirs.count && !annotate && opts->row != FG_ROW_LINE)
		cli_usage_error("--source-dir needs --annotate or --by line");
	if (timeline &&
	    (order.index >= 0 || opts->max_rows || opts->least_percent || pivot_pattern))
		cli_usage_error("--timeline shows every bucket in order, so it cannot take --sort, "
				"--rows, --min or --pivot");
	opts->order = order.index >= 0	 ? order.index
		      : tree || annotate ? FG_ORDER_TOTAL
					 : FG_ORDER_SELF;
	opts->kind = tree	? FG_REPORT_TREE
		     : timeline ? FG_REPORT_TIMELINE
		     : assembly ? FG_REPORT_ASM
		     : annotate ? FG_REPORT_ANNOTATE
				: FG_REPORT_FLAT;
	opts->annotated = annotate ? &annotated : NULL;
	listings.search.dirs = source_dirs.items;
	listings.search.dir_count = source_dirs.count;
	listings.input = &cli->input;
	opts->pivot = pivot_pattern ? &pivot : NULL;
	table.format = format.index;
	cli->input.wants.one_program = cli->input.wants.at_end = true;
	cli->input.wants.lines = annotate || opts->row == FG_ROW_LINE || opts->row == FG_ROW_FILE;
	opts->code = cli->input.wants.code = assembly ? &code : NULL;
	cli->input.wants.metric = opts->metric;
	if (timeline)
		cli_want_label(cli, fg_str("time"));
}

static struct fg_error *add_budget(const char *rule)
{
	struct fg_budget budget = { .matcher.matching = &matching };
	const char *equals = strrchr(rule, '=');
	if (!equals || equals == rule || cli_amount(&budget.limit, equals + 1))
		cli_usage_error("--budget: expected PATTERN=10%% or PATTERN=WEIGHT, not '%s'",
				rule);
	if (!FG_PUSH(&budgets, budget))
		return fg_error_no_memory();
	return fg_matcher_add(&budgets.items[budgets.count - 1].matcher, fg_span(rule, equals));
}

static struct fg_error *compile_patterns(void)
{
	struct fg_error *err = annotate ? fg_matcher_add(&annotated, fg_str(annotate)) : NULL;
	if (!err && pivot_pattern)
		err = fg_matcher_add_lines(&pivoted, fg_str(pivot_pattern));
	for (size_t i = 0; !err && i < budget_rules.count; i++)
		err = add_budget(budget_rules.items[i]);
	report.opts.budgets = budgets.items;
	report.opts.budget_count = budgets.count;
	return err;
}

static unsigned terminal_width(int fd)
{
	unsigned columns = fg_os_terminal_size(fd).columns;
	return columns ? columns : USUAL_WIDTH;
}

static struct fg_error *write_table(struct fg_sink *sink)
{
	table.sink = sink;
	if (!table.width && sink->terminal)
		table.width = terminal_width(sink->fd);
	table.colours = sink->terminal && !fg_str(getenv("NO_COLOR")).len &&
			!fg_str_is(fg_str(getenv("TERM")), "dumb");
	struct fg_error *err = fg_report_write(&report, &table);
	return err ? err : fg_sink_flush(sink);
}

/* Names those that are not. */
static bool within_budgets(void)
{
	bool within = true;
	for (size_t i = 0; i < budgets.count; i++) {
		struct fg_buf *excess = &budgets.items[i].excess;
		if (excess->len)
			cli_say("%s", fg_buf_cstr(excess));
		within &= !excess->len;
	}
	return within;
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	settle_options(cli);
	matching.names = report.names = &cli->names;
	struct fg_error *err = compile_patterns();
	if (err)
		cli_die(err);
	/* Other patterns may be about the lines of any function. */
	if (annotate && !pivot_pattern && !budgets.count)
		cli->input.wants.focus =
			fg_matcher_name(&annotated, &cli->input.wants.focus_is_whole);
	cli_start(cli);

	pivot.next = fg_report_consumer(&report);
	struct fg_consumer consumer = pivot_pattern ? fg_pivot_consumer(&pivot) : pivot.next;
	err = fg_input_read(&cli->input, &cli->names, &consumer);
	report.opts.default_metric = fg_buf_str(&cli->facts.metric);
	if (!err)
		err = write_table(cli->sink);
	bool yes = !err && within_budgets() && report.rows;

	for (size_t i = 0; i < budgets.count; i++)
		fg_budget_release(&budgets.items[i]);
	free(budgets.items);
	fg_matcher_release(&annotated);
	fg_matcher_release(&pivoted);
	fg_pivot_release(&pivot);
	fg_table_release(&table);
	fg_report_release(&report);
	fg_code_release(&code);
	fg_listings_release(&listings);
	return cli_finish(cli, err, yes);
}
