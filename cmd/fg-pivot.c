#include <unistd.h>

#include "cli/cli.h"
#include "cli/patterns.h"
#include "stack/folded/output.h"
#include "transform/filter/pattern-list.h"
#include "transform/pivot.h"

static struct fg_matching matching;
static struct fg_matcher matcher = { .matching = &matching, .function_only = true };
static struct fg_pivot pivot = { .matcher = &matcher };

static const struct cli_option options[] = {
	{ .help = "Options" },
	{ "callees", 0, NULL, "only what the function calls", cli_flag, &pivot.callees },
	{ "callers", 0, NULL, "only what calls it, nearest first", cli_flag, &pivot.callers },
	{ "mark-side", 0, NULL, "write @side for one side too", cli_flag, &pivot.mark_side },
	{ "outermost", 0, NULL, "split at the first match, not the last", cli_flag,
	  &pivot.outermost },
	CLI_PATTERN_OPTIONS(matching.opts),
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-pivot",
	.usage = "[OPTION]... PATTERN [FILE]...\n"
		 "Split each stack at the last function that matches PATTERN (PCRE2), into its\n"
		 "callees and its callers. Stacks with no match are dropped.\n",
	.examples = "  fg-pivot -x malloc perf.data | fg-render -o butterfly.svg\n"
		    "  fg-pivot --callers -x malloc perf.data\n",
	.options = options,
	.rewrites = true,
};

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	struct fg_error *err =
		fg_matcher_add_lines(&matcher, fg_str(cli_take_operand(cli, "PATTERN")));
	if (err)
		cli_die(err);
	cli_start(cli);
	struct fg_output output = fg_output_to(cli->sink, &cli->names, cli->keep_order);
	matching.names = &cli->names;
	pivot.next = fg_output_consumer(&output);
	pivot.summarizes = isatty(STDERR_FILENO);
	struct fg_consumer consumer = fg_pivot_consumer(&pivot);

	err = fg_input_read(&cli->input, &cli->names, &consumer);
	if (!err)
		err = fg_output_finish(&output);
	if (!err)
		err = fg_sink_flush(cli->sink);
	if (!err)
		fg_pivot_report(&pivot, &cli_log);
	fg_pivot_release(&pivot);
	fg_matcher_release(&matcher);
	fg_output_release(&output);
	return cli_finish(cli, err, output.count);
}
