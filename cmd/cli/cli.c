#include "cli/cli.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/workers.h"
#include "cli/interrupt.h"
#include "cli/outfile.h"
#include "read/read.h"

enum {
	MOST_TABLES = 4, /* of options */
};

/* Settles a Ctrl-C before the command can write its result. */
static struct fg_error *read_input(const struct fg_input *input, struct fg_intern *names,
				   const struct fg_consumer *consumer)
{
	struct fg_error *err = fg_read(input, names, consumer);
	cli_settle_interrupt(input, names->count);
	return err;
}

static struct cli shared = {
	.input = { .log = &cli_log,
		   .wants.labels = &shared.labels,
		   .facts = &shared.facts,
		   .reader = read_input },
};
static struct cli_choice counts = { "1|2", -1 };
static struct cli_choice shell = { CLI_SHELL_NAMES, -1 };
static bool wants_help, wants_version;

static const struct cli_option common_options[] = {
	{ .help = "Common options" },
	{ "output", 'o', "FILE", "write FILE, whole or not at all", cli_output,
	  &shared.output_path },
	{ "jobs", 'j', "N", "use N threads (default: the usable cores)", cli_positive,
	  &shared.input.threads },
	{ "counts", 0, "1|2", "weights on a folded line (default: detect)", cli_choice, &counts },
	{ "strict", 0, NULL, "make a malformed line an error", cli_flag, &cli_log.strict },
	{ "no-warnings", 0, NULL, "print only errors", cli_flag, &cli_messages.no_warnings },
	{ "completion", 0, "SHELL", "print completions for bash, zsh or fish", cli_choice, &shell },
	{ "help", 'h', NULL, "print this help", cli_flag, &wants_help },
	{ "version", 0, NULL, "print the version", cli_flag, &wants_version },
	{ 0 },
};

static const struct cli_option rewrite_options[] = {
	{ "keep-order", 0, NULL, "stream lines instead of merging and sorting", cli_flag,
	  &shared.keep_order },
	{ 0 },
};

static _Noreturn void introduce(const struct cli_command *command,
				const struct cli_option *const *tables)
{
	struct fg_error *err = cli_outfile_open(NULL, &shared.sink);
	if (err)
		cli_die(err);
	struct fg_buf *text = &shared.sink->buf;
	if (wants_help) {
		fg_buf_printf(text, "Usage: %s %s", command->name, command->usage);
		cli_options_describe(tables, text);
		fg_buf_printf(text, "\nExamples:\n%s\nSee %s(1).\n", command->examples,
			      command->name);
	} else if (wants_version) {
		fg_buf_printf(text, "%s (fg-tools) %s\n", command->name, fg_version());
	} else {
		cli_completion_write(shell.index, command->name, command->runs_command, tables,
				     command->hints, text);
	}
	exit(cli_finish(&shared, NULL, true));
}

/* If stderr is closed, the first file to be opened would take its number and get the warnings. So
 * each closed stream is opened in the direction that it is not used in, and using it still fails.
 */
static void occupy_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_CLOEXEC | (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY));
}

struct cli *cli_parse(const struct cli_command *command, int argc, char **argv)
{
	cli_messages.command = command->name;
	cli_messages.error_status = command->runs_command ? CLI_CANNOT_RUN : CLI_ERROR;
	occupy_closed_streams();
	/* A file size limit is then a failed write like any other. */
	cli_survive(SIGXFSZ);
	const struct cli_option *tables[MOST_TABLES + 1] = { command->options },
						      **next = tables + 1;
	if (command->shared_options)
		*next++ = command->shared_options;
	*next++ = common_options;
	if (command->rewrites)
		*next = rewrite_options;
	int first = cli_options_parse(tables, command->runs_command, argc, argv);
	if (wants_help || wants_version || shell.index >= 0)
		introduce(command, tables);
	shared.input.paths = argv + first;
	shared.input.path_count = argc - first;
	shared.writes = command->rewrites ? CLI_FOLDED : CLI_TEXT;
	shared.input.counts = counts.index + 1;
	return &shared;
}

const char *cli_take_operand(struct cli *cli, const char *what)
{
	if (!cli->input.path_count)
		cli_usage_error("missing %s", what);
	cli->input.path_count--;
	return *cli->input.paths++;
}

void cli_want_label(struct cli *cli, struct fg_str key)
{
	if (fg_intern(&cli->labels, key) == FG_NONE)
		cli_die(fg_error_no_memory());
}

static void settle_input(struct fg_input *input)
{
	static char *const only_stdin[] = { "-" }, *const only_recording[] = { "perf.data" };
	bool terminal = isatty(STDIN_FILENO);
	if (!input->path_count) {
		if (terminal && access(only_recording[0], F_OK) < 0)
			cli_usage_error("no input: name a profile, pipe one in, or make "
					"./perf.data with perf record -g");
		input->paths = terminal ? only_recording : only_stdin;
		input->path_count = 1;
	}
	for (size_t i = 0; terminal && i < input->path_count; i++)
		if (strcmp(input->paths[i], "-") == 0)
			fg_warn(&cli_log, "reading what you type; Ctrl-D ends it");
}

static void check_targets(const struct cli *cli)
{
	const char *path = cli->output_path ? cli->output_path : "-";
	cli_check_target(&(struct cli_target){ path, cli->writes, cli->keep_order }, &cli->input);
	for (size_t i = 0; i < cli_given.count; i++) {
		struct cli_given_option given = cli_given.items[i];
		if (given.option->set == cli_output && given.option->target != &cli->output_path)
			cli_check_target(&(struct cli_target){ given.value, CLI_TEXT, false },
					 &cli->input);
	}
}

void cli_open_output(struct cli *cli)
{
	cli->input.wants.keep_order |= cli->keep_order;
	check_targets(cli);
	struct fg_error *err = cli_outfile_open(cli->output_path, &cli->sink);
	if (err)
		cli_die(err);
	cli->sink->may_use_thread = fg_workers_count(cli->input.threads) > 1;
	cli_messages.no_progress |= cli_messages.no_warnings || !isatty(STDERR_FILENO) ||
				    (cli->keep_order && cli->sink->terminal);
}

void cli_start(struct cli *cli)
{
	settle_input(&cli->input);
	cli_catch_signals(&cli->input);
	cli_open_output(cli);
}

/* It frees nothing, as fg-view may leave a reader running. */
int cli_finish(struct cli *cli, struct fg_error *err, bool yes)
{
	if (!err && fg_buf_any_failed())
		err = fg_error_no_memory();
	cli_settle_interrupt(&cli->input, yes || cli->names.count);
	struct fg_error *close_err = cli_outfiles_close(!err);
	if (err || close_err)
		cli_die(err ? err : close_err);
	if (cli_was_interrupted())
		fg_warn(&cli_log, "interrupted, so the result may be partial");
	return yes ? CLI_YES : CLI_NO;
}
