#include "cli/collapse.h"
#include "cli/fleet.h"
#include "format/table.h"
#include "read/files.h"
#include "stack/folded/writer.h"

static struct cli_strings lists, paths;
static const char *meta_path;
static bool keep_going, list;

static const char *set_format(void *target, const char *value)
{
	static struct fg_buf names;
	const struct fg_format **chosen = target;
	*chosen = fg_format_named(value);
	names.len = 0;
	for (const struct fg_format *const *format = fg_formats; *format; format++)
		fg_buf_printf(&names, "%s%s", names.len ? "|" : "", (*format)->name);
	return *chosen ? NULL : fg_buf_cstr(&names);
}

static const char *set_frequency(void *target, const char *value)
{
	fg_weight *hertz = target;
	return cli_weight(hertz, value) || !*hertz || *hertz > fg_weight_of(FG_MAX_HERTZ)
		       ? "cycles a second, such as 2.4e9"
		       : NULL;
}

static const struct cli_option options[] = {
	{ .help = "Input" },
	{ "input", 'i', "FILE", "the same as an operand, as perf spells it", cli_append, &paths },
	{ "format", 0, "NAME", "the files' format (default: tell from content)", set_format,
	  &cli_collapse.format },
	{ "list", 0, NULL, "list the metrics and facts of each file", cli_flag, &list },
	{ "off-cpu", 0, NULL, "weigh stacks by the time that threads waited", cli_flag,
	  &cli_collapse.off_cpu },

	{ .help = "As in stackcollapse-perf.pl" },
	{ "event-filter", 0, "NAME", "the same as --metric", cli_text, &cli_collapse.metric },
	{ "inline", 0, NULL, "add inlined frames to perf script text too", cli_flag,
	  &cli_collapse.expand_inlined },
	{ "pid", 0, NULL, "write the root frame as comm-PID", cli_flag, &cli_collapse.pid_in_root },
	{ "tid", 0, NULL, "write the root frame as comm-PID/TID", cli_flag,
	  &cli_collapse.tid_in_root },

	{ .help = "Milliseconds per rendered frame" },
	{ "per-frame", 0, "N", "divide by this many frames", cli_positive,
	  &cli_collapse.per_frame.frames },
	{ "cpu-freq", 0, "HZ", "turn cycles into time at this rate", set_frequency,
	  &cli_collapse.per_frame.hertz },
	{ "meta", 0, "FILE", "JSON with num_frames, start_ts, end_ts and tid", cli_text,
	  &meta_path },

	{ .help = "Many files" },
	{ "label-from-path", 0, "KEY=REGEX", "label lines by group 1 of their file's path",
	  cli_fleet_label_from_path, NULL },
	{ "files-from", 0, "FILE", "also read the files that FILE lists", cli_append, &lists },
	{ "keep-going", 0, NULL, "skip files that cannot be read, aloud", cli_flag, &keep_going },
	{ 0 },
};

static const struct cli_hint hints[] = {
	{ "format", NULL, false },
	{ "labels", CLI_LABEL_NAMES, true },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-collapse",
	.usage = "[OPTION]... [FILE]...\n"
		 "Turn profiles into folded stacks, and merge them.\n",
	.examples = "  perf record -g ./app && fg-collapse | fg-render -o flame.svg\n"
		    "  perf script | fg-collapse | fg-render -o flame.svg\n"
		    "  fg-collapse --label-from-path 'host=(\\w+)\\.folded' *.folded\n",
	.options = options,
	.shared_options = cli_collapse_options,
	.hints = hints,
	.rewrites = true,
};

static void gather_paths(struct cli *cli)
{
	for (size_t i = 0; i < cli->input.path_count; i++)
		cli_append(&paths, cli->input.paths[i]);
	for (size_t i = 0; i < lists.count; i++) {
		struct fg_error *err = cli_fleet_read_list(lists.items[i], &paths);
		if (err)
			cli_die(err);
	}
	if (!paths.count && lists.count)
		cli_die(fg_error_new("%s: no file is listed", lists.items[0]));
	cli->input.paths = (char *const *)paths.items;
	cli->input.path_count = paths.count;
}

static void settle_per_frame(void)
{
	struct fg_error *err =
		meta_path ? fg_meta_read(&cli_collapse.meta, meta_path, &cli_log) : NULL;
	if (err)
		cli_die(err);
	struct fg_per_frame_opts *per_frame = &cli_collapse.per_frame;
	if (!per_frame->frames && cli_collapse.meta.frames && cli_collapse.time.given)
		fg_warn(&cli_log,
			"%s: num_frames counts the frames outside --time too; give the "
			"number inside with --per-frame",
			meta_path);
	if (!per_frame->frames)
		per_frame->frames = cli_collapse.meta.frames;
	if (per_frame->hertz && !per_frame->frames)
		cli_usage_error(
			"--cpu-freq needs --per-frame, or num_frames in the file of --meta");
	if (per_frame->frames && cli_collapse.count_samples)
		cli_usage_error("--weight samples has no milliseconds per frame");
	if (list)
		per_frame->frames = 0;
}

static void settle_options(struct cli *cli)
{
	if (cli_collapse.wall && cli_collapse.off_cpu)
		cli_usage_error("choose one of --wall and --off-cpu");
	cli_settle_collapse(cli);
	cli_collapse.counts = cli->input.counts;
	cli_collapse.keep_order = cli->keep_order;
	cli->keep_order |= !list && fg_collapse_streams(&cli_collapse);
	if (list)
		cli->writes = CLI_TEXT;
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	gather_paths(cli);
	settle_options(cli);
	settle_per_frame();
	cli_start(cli);
	cli_collapse.list = list ? cli->sink : NULL;

	struct fg_collapse_files files = { cli->input.paths, cli->input.path_count,
					   cli_fleet_labels, keep_going };
	struct fg_writer writer = { .sink = cli->sink, .names = &cli->names };
	struct fg_collapse collapse;
	struct fg_error *err = fg_collapse_init(&collapse, &cli_collapse, &cli->names,
						fg_writer_consumer(&writer));
	if (!err)
		err = fg_collapse_files(&collapse, &files);
	if (!err)
		err = fg_collapse_finish(&collapse, cli->sink);
	bool wrote = collapse.delivery.count || collapse.files_listed;
	fg_collapse_release(&collapse);
	fg_writer_release(&writer);
	fg_meta_release(&cli_collapse.meta);
	return cli_finish(cli, err, wrote);
}
