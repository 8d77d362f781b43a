#include "cli/cli.h"
#include "stack/folded/output.h"
#include "transform/invert.h"

static struct fg_invert invert;

static const struct cli_option options[] = {
	{ .help = "Options" },
	{ "mark-side", 0, NULL, "label the result @side=callers", cli_flag, &invert.mark_side },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-invert",
	.usage = "[OPTION]... [FILE]...\n"
		 "Reverse each stack, so that its last frame becomes its root.\n",
	.examples = "  fg-invert --mark-side perf.data | fg-render --inverted -o leaves.svg\n",
	.options = options,
	.rewrites = true,
};

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	cli_start(cli);
	struct fg_output output = fg_output_to(cli->sink, &cli->names, cli->keep_order);
	invert.next = fg_output_consumer(&output);
	struct fg_consumer consumer = fg_invert_consumer(&invert);

	struct fg_error *err = fg_input_read(&cli->input, &cli->names, &consumer);
	if (!err)
		err = fg_output_finish(&output);
	if (!err)
		fg_invert_report(&invert, &cli_log);
	if (!err && !output.count)
		fg_warn(&cli_log, "no stacks in the input");
	fg_invert_release(&invert);
	fg_output_release(&output);
	return cli_finish(cli, err, output.count);
}
