#include "cli/cli.h"
#include "cli/outfile.h"
#include "render/verdict/verdict.h"
#include "stack/folded/writer.h"

static struct fg_diff diff;
static struct fg_gate gate = { .diff = &diff };
static struct cli_strings runs[2]; /* by fg_when */
static const char *summary_path;

static const char *set_limit(void *target, const char *value)
{
	struct fg_amount amount = { 0 };
	diff.keeps_runs = !cli_amount(&amount, value);
	*(fg_weight *)target = amount.value;
	return diff.keeps_runs ? NULL : "a percentage from 0, such as 0.5";
}

static const struct cli_option options[] = {
	{ .help = "Options" },
	{ "before", 0, "FILE", "a run before the change (repeats)", cli_append, &runs[FG_BEFORE] },
	{ "after", 0, "FILE", "a run after it (repeats)", cli_append, &runs[FG_AFTER] },
	{ "normalize", 'n', NULL, "scale the weights before to the total after", cli_flag,
	  &diff.normalize },
	{ "keep-fractions", 0, NULL, "with -n, do not round down to whole numbers", cli_flag,
	  &diff.keeps_fractions },
	{ "strip-hex", 's', NULL, "write hexadecimal numbers as 0x...", cli_flag, &diff.strip_hex },
	{ "fail-above", 0, "PCT", "exit 1 if a function grows by over PCT% of all", set_limit,
	  &gate.percent },
	{ "summary", 0, "FILE", "write that verdict as Markdown", cli_output, &summary_path },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-diff",
	.usage =
		"[OPTION]... BEFORE AFTER\n"
		"  or:  fg-diff [OPTION]... --before FILE... --after FILE...\n"
		"Write each stack with its weight before and after a change; of several runs, the\n"
		"means. With three runs a side, --fail-above also tests against their noise.\n",
	.examples = "  fg-diff old.data new.data | fg-render -o diff.svg\n"
		    "  fg-diff -n --keep-fractions old.data new.data | fg-report --sort change\n"
		    "  fg-diff --before=old{1..5}.data --after=new{1..5}.data \\\n"
		    "      -n --fail-above 1 --summary verdict.md -o diff.folded\n",
	.options = options,
};

static void settle_runs(struct cli *cli)
{
	if (!runs[FG_BEFORE].count && !runs[FG_AFTER].count) {
		cli_append(&runs[FG_BEFORE], cli_take_operand(cli, "BEFORE and AFTER"));
		cli_append(&runs[FG_AFTER], cli_take_operand(cli, "AFTER"));
	}
	if (cli->input.path_count)
		cli_usage_error(
			"%s is on neither side; give two files, or each run with a --before "
			"or --after of its own",
			cli->input.paths[0]);
	if (!runs[FG_BEFORE].count || !runs[FG_AFTER].count)
		cli_usage_error("missing --%s", runs[FG_BEFORE].count ? "after" : "before");
}

/* The input lists the runs before, and then those after. */
static void list_input(struct cli *cli)
{
	static struct cli_strings paths;
	size_t from_stdin = 0;
	for (enum fg_when when = FG_BEFORE; when <= FG_AFTER; when++) {
		for (size_t i = 0; i < runs[when].count; i++) {
			cli_append(&paths, runs[when].items[i]);
			from_stdin += strcmp(runs[when].items[i], "-") == 0;
		}
	}
	if (from_stdin > 1)
		cli_usage_error("only one run can be read from stdin");
	cli->input.paths = (char *const *)paths.items;
	cli->input.path_count = paths.count;
}

static struct fg_error *read_runs(const struct cli *cli)
{
	struct fg_input side = cli->input;
	struct fg_error *err = NULL;
	for (enum fg_when when = FG_BEFORE; !err && when <= FG_AFTER; when++) {
		side.path_count = runs[when].count;
		err = fg_diff_read(&diff, when, &side);
		side.paths += side.path_count;
	}
	return err ? err : fg_diff_check(&diff, &cli_log);
}

static struct fg_error *write_lines(struct cli *cli)
{
	struct fg_writer writer = { .sink = cli->sink, .names = &cli->names };
	struct fg_consumer consumer = fg_writer_consumer(&writer);
	struct fg_error *err = fg_diff_each_sorted(&diff, &cli_log, &consumer, cli->sink);
	fg_writer_release(&writer);
	return err ? err : fg_sink_flush(cli->sink);
}

/* A failed gate is the answer, and no warning that --no-warnings could silence. */
static void say_failure(void *context, const char *message)
{
	(void)context;
	cli_say("%s", message);
}

static struct fg_error *run_gate(struct fg_sink *summary)
{
	if (!fg_diff_can_test(&diff) && diff.runs.count > 2)
		fg_warn(&cli_log, "the gate does not test for noise: that takes three runs a side");
	struct fg_error *err = fg_gate_run(&gate);
	if (!err)
		err = fg_verdict_say(&gate, &(struct fg_log){ .warn = say_failure }, &cli_log);
	return err || !summary ? err : fg_verdict_write(&gate, summary);
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	if (summary_path && !diff.keeps_runs)
		cli_usage_error("--summary writes the verdict of a gate, so it needs --fail-above");
	settle_runs(cli);
	list_input(cli);
	cli->writes = CLI_FOLDED;
	cli_start(cli);
	diff.names = &cli->names;

	struct fg_sink *summary = NULL;
	struct fg_error *err = summary_path ? cli_outfile_open(summary_path, &summary) : NULL;
	if (!err)
		err = read_runs(cli);
	if (!err)
		err = write_lines(cli);
	if (!err && diff.keeps_runs)
		err = run_gate(summary);
	bool passes = fg_gate_passes(&gate);
	fg_gate_release(&gate);
	fg_diff_release(&diff);
	return cli_finish(cli, err, passes);
}
