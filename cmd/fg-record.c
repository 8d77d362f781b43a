#include <errno.h>
#include <unistd.h>

#include "cli/browser.h"
#include "cli/collapse.h"
#include "cli/ending.h"
#include "cli/hottest.h"
#include "cli/outfile.h"
#include "cli/recording.h"
#include "cli/subject.h"
#include "record/runtimes.h"

static struct cli_recording recording = { .opts.log = &cli_log, .picture.svg.log = &cli_log };
static FG_ARRAY(int32_t) pids;
static struct cli_strings events;
static struct cli_choice color_by = { "name|module|kind|state", -1 };
static const enum fg_color_by color_keys[] = { FG_COLOR_BY_NAME, FG_COLOR_BY_MODULE,
					       FG_COLOR_BY_KIND, FG_COLOR_BY_STATE };
static unsigned frequency;
static bool no_runtime_env, open_browser;

static const char *add_pids(void *target, const char *value)
{
	(void)target;
	struct fg_str rest = fg_str(value), word;
	uint64_t pid = 0;
	while (fg_str_next(&rest, ',', &word)) {
		if (!fg_str_to_u64(word, 10, &pid) || !pid || pid > INT32_MAX)
			return "process ids with commas between";
		if (!FG_PUSH(&pids, (int32_t)pid))
			cli_die(fg_error_no_memory());
	}
	return pid ? NULL : "a process id";
}

static const char *set_call_graph(void *target, const char *value)
{
	struct fg_record_opts *opts = target;
	struct fg_str size = fg_str(value);
	uint64_t bytes = 0;
	opts->frame_pointers = fg_str_is(size, "fp");
	if (!opts->frame_pointers && !fg_str_is(size, "dwarf") &&
	    !(fg_str_drop_prefix(&size, "dwarf,") && fg_str_to_u64(size, 10, &bytes) && bytes &&
	      bytes <= FG_RECORD_MAX_STACK_BYTES))
		return "fp, dwarf, or dwarf,BYTES up to 65528";
	opts->stack_bytes = bytes;
	return NULL;
}

static const struct cli_option options[] = {
	{ .help = "What to record" },
	{ "pid", 'p', "PID", "a running process, in place of a command (repeats)", add_pids, NULL },
	{ "duration", 0, "S", "stop after S seconds", cli_duration, &recording.opts.duration },
	{ "freq", 'F', "HZ", "samples a second (999)", cli_positive, &frequency },
	{ "event", 'e', "EVENT", "what to sample (repeats; cycles, else cpu-clock)", cli_append,
	  &events },
	{ "call-graph", 0, "MODE", "dwarf[,BYTES] (dwarf,16384), or fp", set_call_graph,
	  &recording.opts },
	{ "no-runtime-env", 0, NULL, "do not have Node, Python and the JVM name their code",
	  cli_flag, &no_runtime_env },
	{ .help = "Pictures" },
	{ "open", 0, NULL, "show it in a browser", cli_flag, &open_browser },
	{ "title", 0, "TEXT", "the heading (the command)", cli_text, &recording.picture.svg.title },
	{ "color-by", 0, "KEY", "name, module, kind or state (with --wall, state)", cli_choice,
	  &color_by },
	{ "embed-source", 0, NULL, "put the sampled source files in an HTML page", cli_flag,
	  &recording.picture.embed_source },
	{ "source-dir", 0, "DIR", "take them from DIR too, besides . (repeats)", cli_append,
	  &recording.picture.source_dirs },
	{ 0 },
};

static const struct cli_hint hints[] = {
	{ "call-graph", "dwarf|fp", false },
	{ "event",
	  "cycles|instructions|cache-misses|branch-misses|cpu-clock|task-clock|page-faults|"
	  "context-switches",
	  false },
	{ "labels", CLI_LABEL_NAMES, true },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-record",
	.usage = "[OPTION]... [--] COMMAND [ARG]...\n"
		 "   or: fg-record [OPTION]... -p PID\n"
		 "Sample a program, its threads and its children. The ending of -o chooses .html,\n"
		 ".svg, .pb.gz, .data or else folded text. Without -o it writes profile.html, or\n"
		 "streams folded text if stdout is no terminal.\n",
	.examples = "  fg-record -- ./app input.txt\n"
		    "  fg-record --wall -p 4242 --duration 10 -o waits.svg\n"
		    "  fg-record -p 4242 | fg-view --window 10\n",
	.options = options,
	.shared_options = cli_collapse_options,
	.hints = hints,
	.runs_command = true,
};

static void settle_subject(struct cli *cli)
{
	struct fg_record_opts *opts = &recording.opts;
	if (!cli->input.path_count && !pids.count)
		cli_usage_error("missing a command to run, or -p PID");
	if (cli->input.path_count && pids.count)
		cli_usage_error("give either a command or -p; to record a process for a while, "
				"use --duration");
	opts->command = pids.count ? NULL : cli->input.paths;
	opts->pids = pids.items;
	opts->pid_count = pids.count;
	opts->frequency = frequency;
	opts->events = events.items;
	opts->event_count = events.count;
	opts->wall = cli_collapse.wall;
	cli->input.path_count = 0;
}

static void settle_output(struct cli *cli)
{
	struct cli_picture *picture = &recording.picture;
	recording.keeps_old = !cli->output_path && (open_browser || isatty(STDOUT_FILENO));
	if (recording.keeps_old)
		cli->output_path = "profile.html";
	if (fg_str_ends(fg_str(cli->output_path), ".data"))
		recording.opts.data_name = cli->output_path;
	picture->format = cli_picture_format(cli->output_path, "");
	cli_picture_check_source(picture);
	const char *drawing = cli_option_given_besides(
		options, "pid|duration|freq|event|call-graph|no-runtime-env");
	if (drawing && picture->format != CLI_SVG && picture->format != CLI_HTML)
		cli_usage_error("--%s needs a picture: end -o with .html or .svg", drawing);
	if (!picture->svg.title)
		picture->svg.title = cli_subject_title(&recording.opts);
	picture->svg.metric = cli_collapse.metric;
	picture->svg.coloring.chosen = color_by.index >= 0;
	if (picture->svg.coloring.chosen)
		picture->svg.coloring.by = color_keys[color_by.index];
}

static bool note_task(void *runtimes, int32_t pid)
{
	return fg_runtimes_note(runtimes, pid);
}

static struct fg_runtimes *settle_runtimes(struct fg_record_opts *opts)
{
	struct fg_runtimes *runtimes;
	struct fg_error *err = fg_runtimes_new(no_runtime_env ? NULL : opts->command, &runtimes);
	if (err)
		cli_die(err);
	opts->environment = fg_runtimes_environment(runtimes);
	opts->on_task = note_task;
	opts->context = runtimes;
	return runtimes;
}

/* Not over a program that reads our output, and may have the screen. */
static bool has_terminal(const struct cli *cli)
{
	struct stat output;
	return isatty(STDERR_FILENO) && !cli_messages.no_warnings &&
	       fstat(cli->sink->fd, &output) == 0 && !S_ISFIFO(output.st_mode) &&
	       !S_ISSOCK(output.st_mode);
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	settle_subject(cli);
	settle_output(cli);
	struct fg_runtimes *runtimes = settle_runtimes(&recording.opts);
	cli_recording_prepare(cli, &recording);
	struct cli_hottest hottest = { .report.names = &cli->names };
	if (has_terminal(cli))
		recording.observer = cli_hottest_consumer(&hottest);

	int status;
	cli_ending_catch_signals(recording.opts.command);
	struct fg_error *err = fg_recorder_start(&recording.opts, &recording.recorder, &status);
	if (err) {
		cli_report(err);
		return status;
	}
	err = cli_recording_write(cli, &recording);
	if (!err) {
		fg_runtimes_warn(runtimes, &cli_log);
		fg_runtimes_clear_up(runtimes, recording.opts.data_name);
	}
	if (!err && recording.observer.add)
		err = cli_hottest_print(&hottest, &recording.outcome, cli->output_path);
	if (!err && open_browser)
		err = cli_browse(cli->output_path);
	bool failed = err && fg_error_number(err) != EPIPE;
	if (err)
		cli_report(err);
	cli_hottest_release(&hottest);

	status = cli_ending_wait(recording.recorder);
	fg_recorder_free(recording.recorder);
	/* Again, for the command's own map. */
	fg_runtimes_clear_up(runtimes, recording.opts.data_name);
	fg_runtimes_free(runtimes);
	return failed ? CLI_CANNOT_RUN : status;
}
