#include <errno.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/patterns.h"
#include "stack/folded/writer.h"
#include "stack/span.h"
#include "transform/filter/filter.h"
#include "transform/filter/pattern-list.h"
#include "transform/filter/reweigh.h"
#include "transform/filter/totals.h"

static struct fg_filter filter;
static struct fg_reweigh reweigh;
static struct cli_strings patterns, pattern_files, labels, hidden_labels, renames;
static struct cli_strings step_patterns[FG_STEP_COUNT];
static bool count, quiet, has_step, has_min_weight;

/* The setters of the steps. After any of them, no operand is a pattern. */

static const char *add_text(void *target, const char *value)
{
	has_step = true;
	return cli_append(target, value);
}

static const char *add_metric(void *target, const char *value)
{
	has_step = true;
	if (fg_intern(target, fg_str(value)) == FG_NONE)
		cli_die(fg_error_no_memory());
	return NULL;
}

static const char *narrow_time(void *target, const char *value)
{
	struct fg_time_range *range = target, old = *range;
	has_step = true;
	const char *expected = cli_time_range(range, value);
	if (expected || !old.given)
		return expected;
	range->start = FG_MAX(range->start, old.start);
	range->end = FG_MIN(range->end, old.end);
	return range->start < range->end ? NULL : "a range that overlaps the one before";
}

static const char *add_strip(void *target, const char *value)
{
	struct fg_str rest = fg_str(value), word = { 0 };
	has_step = true;
	do {
		fg_str_next(&rest, ',', &word);
		int bit = cli_word_index(FG_STRIP_WORDS, word);
		if (bit < 0)
			return "a list of " FG_STRIP_WORDS;
		*(unsigned *)target |= 1U << bit;
	} while (rest.len);
	return NULL;
}

static const char *set_recursion(void *target, const char *value)
{
	enum fg_recursion *recursion = target;
	struct cli_choice choice = { "direct|all", 0 };
	has_step = true;
	const char *expected = cli_choice(&choice, value);
	if (*recursion != FG_RECURSION_ALL)
		*recursion = choice.index ? FG_RECURSION_ALL : FG_RECURSION_DIRECT;
	return expected;
}

static const char *lower_depth(void *target, const char *value)
{
	uint32_t *limit = target;
	unsigned depth = 0;
	has_step = true;
	const char *expected = cli_positive(&depth, value);
	*limit = *limit ? FG_MIN(*limit, depth) : depth;
	return expected;
}

static const char *add_scale(void *target, const char *value)
{
	struct fg_ratio factor;
	has_step = true;
	const char *expected = cli_ratio(&factor, value);
	if (expected)
		return expected;
	return fg_reweigh_scale_by(target, factor) ? NULL : "factors with a shorter product";
}

static const char *raise_min_weight(void *target, const char *value)
{
	struct fg_reweigh *limits = target;
	struct fg_amount given = { 0 };
	const char *expected = cli_amount(&given, value);
	fg_weight *least = given.is_percent ? &limits->least_percent : &limits->least;
	*least = FG_MAX(*least, given.value);
	has_step = has_min_weight = true;
	return expected;
}

static const struct cli_option options[] = {
	{ .help = "As in grep" },
	{ "regexp", 'e', "PATTERN", "keep stacks that match any such PATTERN", add_text,
	  &patterns },
	{ "file", 'f', "FILE", "take such patterns from FILE, a line each", add_text,
	  &pattern_files },
	{ "invert-match", 'v', NULL, "keep the stacks that match none of them", cli_flag,
	  &filter.inverts },
	CLI_PATTERN_OPTIONS(filter.matching.opts),
	{ "count", 'c', NULL, "print the weight kept, by metric and side", cli_flag, &count },
	{ "quiet", 'q', NULL, "print nothing, and stop at the first stack kept", cli_flag, &quiet },
	{ "silent", 0, NULL, "the same as --quiet", cli_flag, &quiet },

	{ .help = "Steps before PATTERN" },
	{ "label", 0, "KEY=PATTERN", "keep stacks whose label matches whole", add_text, &labels },
	{ "hide-label", 0, "KEY=PATTERN", "drop them", add_text, &hidden_labels },
	{ "metric", 0, "NAME", "keep this metric", add_metric, &filter.labels.metrics },
	{ "time", 0, "A,B", "keep A <= time < B, in seconds", narrow_time, &filter.labels.time },

	{ .help = "Steps after PATTERN, in the order they run" },
	{ "rename", 0, "s/PATTERN/TEXT/", "rewrite frames; takes \\1, and the flags g and i",
	  add_text, &renames },
	{ "strip", 0, "LIST", "modules,lines,marks,templates,hex,generated,labels", add_strip,
	  &filter.strip.parts },
	{ "hide-frame", 0, "PATTERN", "drop matching frames", add_text,
	  &step_patterns[FG_HIDE_FRAME] },
	{ "keep-frame", 0, "PATTERN", "drop all other frames; their time goes to the caller",
	  add_text, &step_patterns[FG_KEEP_FRAME] },
	{ "show-from", 0, "PATTERN", "start stacks at the first match; drop the rest", add_text,
	  &step_patterns[FG_SHOW_FROM] },
	{ "prune", 0, "PATTERN", "drop what the first match called", add_text,
	  &step_patterns[FG_PRUNE] },
	{ "show-stack", 0, "PATTERN", "keep stacks that match every such PATTERN", add_text,
	  &step_patterns[FG_SHOW_STACK] },
	{ "hide-stack", 0, "PATTERN", "drop stacks that match", add_text,
	  &step_patterns[FG_HIDE_STACK] },
	{ "leaf", 0, "PATTERN", "keep stacks whose last frame matches", add_text,
	  &step_patterns[FG_LEAF] },
	{ "fold-recursion", 0, "[=direct|all]", "merge equal neighbours, or cut out every loop",
	  set_recursion, &filter.steps.recursion },
	{ "max-depth", 0, "N", "cut stacks after N frames", lower_depth, &filter.steps.max_depth },
	{ "scale", 0, "F", "multiply weights by F", add_scale, &reweigh },
	{ "min-weight", 0, "N[%]", "drop lines that weigh less after merging", raise_min_weight,
	  &reweigh },
	{ 0 },
};

static const struct cli_hint hints[] = {
	{ "strip", FG_STRIP_WORDS, true },
	{ "fold-recursion", NULL, false },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-filter",
	.usage = "[OPTION]... PATTERN [FILE]...\n"
		 "   or: fg-filter [OPTION]... STEP... [FILE]...\n"
		 "Keep the stacks that have a frame matching PATTERN (PCRE2), or reshape them.\n"
		 "With -e, -f or any step, all operands are files. Steps may repeat.\n",
	.examples = "  fg-filter -c malloc perf.data\n"
		    "  fg-filter --show-from '^main$' --fold-recursion perf.data | fg-render -o "
		    "main.svg\n",
	.options = options,
	.hints = hints,
	.rewrites = true,
};

static bool reads_stdin(const struct fg_input *input)
{
	for (size_t i = 0; i < input->path_count; i++)
		if (strcmp(input->paths[i], "-") == 0)
			return true;
	return !input->path_count;
}

static void check_usage(struct cli *cli)
{
	const char *first = cli->input.path_count ? cli->input.paths[0] : "-";
	if (!has_step)
		cli_append(&patterns, cli_take_operand(cli, "PATTERN"));
	else if (strcmp(first, "-") != 0 && access(first, F_OK) < 0)
		cli_die(fg_error_new("%s: %s; for a pattern, use -e", first, strerror(errno)));
	if (has_min_weight && cli->keep_order)
		cli_usage_error(
			"--min-weight weighs merged lines, so it cannot go with --keep-order");
	for (size_t i = 0; i < pattern_files.count; i++)
		if (strcmp(pattern_files.items[i], "-") == 0 && reads_stdin(&cli->input))
			cli_usage_error("stdin cannot give both the patterns and the stacks");
	filter.selects = patterns.count || pattern_files.count;
	if (filter.inverts && !filter.selects)
		fg_warn(&cli_log, "-v does nothing here: it inverts only PATTERN, -e and -f");
}

static void check(const char *option, struct fg_error *err)
{
	if (err)
		cli_die(option ? fg_error_at(err, "%s", option) : err);
}

/* Only now are -i, -F and -x known. */
static void compile_patterns(void)
{
	for (size_t i = 0; i < labels.count; i++)
		check("--label", fg_label_filter_add(&filter.labels, fg_str(labels.items[i]), false,
						     filter.matching.opts));
	for (size_t i = 0; i < hidden_labels.count; i++)
		check("--hide-label",
		      fg_label_filter_add(&filter.labels, fg_str(hidden_labels.items[i]), true,
					  filter.matching.opts));
	for (size_t i = 0; i < patterns.count; i++)
		check(NULL, fg_matcher_add_lines(&filter.selection, fg_str(patterns.items[i])));
	for (size_t i = 0; i < pattern_files.count; i++)
		check(NULL, fg_matcher_add_file(&filter.selection, pattern_files.items[i]));
	for (size_t i = 0; i < renames.count; i++)
		check("--rename", fg_filter_add_rename(&filter, fg_str(renames.items[i])));
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++)
		for (size_t i = 0; i < step_patterns[step].count; i++)
			check(NULL, fg_filter_add_step(&filter, step,
						       fg_str(step_patterns[step].items[i])));
}

static void want_what_flags_name(struct cli *cli)
{
	for (size_t i = 0; i < filter.labels.rules.count; i++)
		cli_want_label(cli, fg_str(filter.labels.rules.items[i].key));
	if (filter.labels.time.given)
		cli_want_label(cli, fg_str("time"));
	/* A reader can be asked for one metric, and spans are what some give only when asked. */
	for (size_t i = 0; i < filter.labels.metrics.count; i++)
		if (!i || fg_span_unit(filter.labels.metrics.items[i], fg_str("seconds")))
			cli->input.wants.metric = filter.labels.metrics.items[i].data;
	cli->input.wants.lines = filter.strip.parts & FG_STRIP_LINES;
}

static bool must_merge(const struct cli *cli)
{
	if (has_min_weight)
		return true;
	if (cli->keep_order || quiet)
		return false;
	return reweigh.scale.denominator || (!count && fg_filter_rewrites(&filter));
}

static struct fg_error *stop(void *context, const struct fg_stack *stack)
{
	(void)context;
	(void)stack;
	return fg_error_stop();
}

/* The reader, the filter, a merge unless it streams, the weights, and then `reweigh.next`. */
static struct fg_error *run(struct cli *cli)
{
	struct fg_profile merged = { .names = &cli->names };
	filter.next =
		cli->keep_order ? fg_reweigh_consumer(&reweigh) : fg_profile_consumer(&merged);
	struct fg_consumer consumer = fg_filter_consumer(&filter);
	struct fg_error *err = fg_input_read(&cli->input, &cli->names, &consumer);
	if (!err && !cli->keep_order)
		err = fg_reweigh_profile(&reweigh, &merged, cli->sink);
	fg_profile_release(&merged);
	return err == fg_error_stop() ? NULL : err;
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	check_usage(cli);
	fg_filter_init(&filter, &cli->names);
	filter.labels.strip = filter.strip.parts & FG_STRIP_LABELS;
	compile_patterns();
	want_what_flags_name(cli);
	if (count || quiet)
		cli->writes = CLI_TEXT;
	bool reads_in_order = cli->keep_order;
	cli->keep_order = !must_merge(cli);
	cli_start(cli);
	/* That we stream is no reason to read a profiler's samples unmerged. */
	cli->input.wants.keep_order = reads_in_order;

	struct fg_writer writer = { .sink = cli->sink, .names = &cli->names };
	struct fg_series_table totals = { 0 };
	filter.series = count ? &totals : NULL;
	reweigh.next = quiet   ? (struct fg_consumer){ .add = stop }
		       : count ? fg_totals_consumer(&totals)
			       : fg_writer_consumer(&writer);
	struct fg_error *err = run(cli);
	if (!err && !quiet) {
		fg_filter_report(&filter, &cli->input);
		if (filter.count.kept && !reweigh.kept)
			fg_warn(&cli_log, "--min-weight left no stack: every line is lighter");
		if (count)
			err = fg_totals_write(&totals, filter.differential, cli->sink);
	}
	fg_series_release(&totals);
	fg_writer_release(&writer);
	fg_reweigh_release(&reweigh);
	fg_filter_release(&filter);
	return cli_finish(cli, err, reweigh.kept);
}
