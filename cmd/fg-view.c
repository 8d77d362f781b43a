#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "stack/frame.h"
#include "tui/viewer.h"

enum {
	MAX_WIDTH = 10000,
};

static struct fg_viewer_opts opts = { .width = 100 };
static struct cli_strings source_dirs;
static bool merge_lines, part_lines;
static struct cli_choice tab = { FG_TAB_NAMES, FG_TAB_FLAME };
static struct cli_choice order = { FG_ORDER_NAMES, FG_ORDER_SELF };
static struct cli_choice theme = { FG_THEME_NAMES, FG_THEME_AUTO };

static const struct cli_option options[] = {
	{ .help = "Options" },
	{ "window", 0, "S", "keep only the last S seconds", cli_duration, &opts.window },
	{ "metric", 0, "NAME", "start with this metric", cli_text, &opts.opening.metric },
	{ "tab", 0, FG_TAB_NAMES, "start in this tab", cli_choice, &tab },
	{ "sort", 0, "KEY", "order Top by self, total, name, change or total-change", cli_choice,
	  &order },
	{ "search", 0, "PATTERN", "start with this search", cli_text, &opts.opening.search },
	{ "zoom", 0, "'A;B'", "start zoomed to this path from the root", cli_text,
	  &opts.opening.zoom },
	{ "merge-lines", 0, NULL, "a frame for each function (default on a terminal)", cli_flag,
	  &merge_lines },
	{ "part-lines", 0, NULL, "a frame for each source line, as written", cli_flag,
	  &part_lines },
	{ "source-dir", 0, "DIR", "look for source files in DIR (repeats)", cli_append,
	  &source_dirs },
	{ "total-before", 0, "W", "changes are percentages of W, the whole profile before",
	  cli_weight, &opts.opening.total_before },
	{ "theme", 0, FG_THEME_NAMES, "the terminal's background (default: ask it)", cli_choice,
	  &theme },
	{ "width", 0, "N", "columns when the output is no terminal (default: 100)", cli_positive,
	  &opts.width },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-view",
	.usage = "[OPTION]... [FILE]...\n"
		 "Explore a profile in the terminal, as it arrives; ? lists the keys.\n"
		 "When the output is no terminal, print the flame graph once as text.\n",
	.examples = "  fg-view perf.data\n"
		    "  perf script | fg-view\n"
		    "  perf record -g -o - -p PID | fg-view --window 10\n",
	.options = options,
};

static bool names_a_line(const char *path)
{
	for (struct fg_str rest = fg_str(path), frame; fg_str_next(&rest, ';', &frame);)
		if (fg_frame_parse(frame).file.len)
			return true;
	return false;
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	for (size_t i = 0; i < cli->input.path_count; i++)
		if (strcmp(cli->input.paths[i], "-") == 0 && isatty(STDIN_FILENO))
			cli_usage_error("no input: the terminal is for keys; name a profile, or "
					"pipe one in");
	if (opts.width > MAX_WIDTH)
		cli_usage_error("--width: at most %d", MAX_WIDTH);
	if (merge_lines && part_lines)
		cli_usage_error("--merge-lines and --part-lines exclude each other");
	opts.opening.tab = tab.index;
	opts.opening.ranking = order.index;
	opts.opening.source_search.dirs = source_dirs.items;
	opts.opening.source_search.dir_count = source_dirs.count;
	opts.theme = theme.index;
	setlocale(LC_CTYPE, "");
	cli_start(cli);

	struct fg_viewer_end end = { 0 };
	bool interactive = cli->sink->terminal && cli->sink->fd == STDOUT_FILENO;
	if (interactive || opts.window)
		cli_want_label(cli, fg_str("time"));
	opts.opening.merged =
		merge_lines || (interactive && !part_lines && !names_a_line(opts.opening.zoom));
	cli->input.wants.lines = interactive;
	cli->input.wants.metric = opts.opening.metric;
	cli->input.wants.one_program = true;
	struct fg_error *err = (interactive ? fg_viewer_run : fg_viewer_print)(&cli->input, &opts,
									       cli->sink, &end);
	if (end.signal) {
		signal(end.signal, SIG_DFL);
		raise(end.signal);
	}
	if (!err && !end.had_stacks)
		fg_warn(&cli_log, "no stacks in the input");
	return cli_finish(cli, err, end.had_stacks);
}
