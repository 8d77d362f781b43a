#include <sys/stat.h>

#include "cli/cli.h"
#include "cli/fleet.h"
#include "format/table.h"
#include "read/files.h"
#include "stack/folded/writer.h"

static struct fg_collapse_opts opts = { .log = &cli_log };
static struct cli_choice weight = { "period|samples", 0 };
static struct cli_strings lists, paths, mappings;
static struct fg_proguard proguard;
static const char *meta_path;
static bool mark_all, keep_going, list;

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

static const char *add_labels(void *target, const char *value)
{
	for (struct fg_str rest = fg_str(value), key; fg_str_next(&rest, ',', &key);) {
		if (!fg_label_is_key(key))
			return "label keys with commas between, or all";
		if (fg_str_is(key, "all"))
			opts.all_labels = true;
		else if (fg_intern(target, key) == FG_NONE)
			cli_die(fg_error_no_memory());
	}
	return NULL;
}

static const char *add_symfs(void *target, const char *value)
{
	struct fg_symbol_opts *symbols = target;
	struct stat status;
	if (stat(value, &status) < 0 || !S_ISDIR(status.st_mode))
		return "a folder";
	if (!FG_PUSH(&symbols->symfs, value))
		cli_die(fg_error_no_memory());
	return NULL;
}

static const char *add_perf_map(void *target, const char *value)
{
	struct fg_symbol_opts *symbols = target;
	const char *equals = strchr(value, '=');
	uint64_t pid;
	if (!equals || !equals[1] || !fg_str_to_u64(fg_span(value, equals), 10, &pid) ||
	    pid > INT32_MAX)
		return "PID=FILE";
	if (!FG_PUSH(&symbols->perf_maps, (struct fg_perf_map){ (int64_t)pid, equals + 1 }))
		cli_die(fg_error_no_memory());
	return NULL;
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
	  &opts.format },
	{ "list", 0, NULL, "list the metrics and facts of each file", cli_flag, &list },
	{ "metric", 0, "NAME", "write this metric, not the profile's default", cli_text,
	  &opts.metric },
	{ "event-filter", 0, "NAME", "the same as --metric", cli_text, &opts.metric },
	{ "weight", 0, "samples", "count each sample as 1", cli_choice, &weight },
	{ "off-cpu", 0, NULL, "weigh stacks by the time that threads waited", cli_flag,
	  &opts.off_cpu },

	{ .help = "Labels and time" },
	{ "labels", 0, "LIST", "write these: metric,comm,pid,tid,cpu,time or all", add_labels,
	  &opts.labels },
	{ "full", 0, NULL, "--labels metric,comm,pid,tid --modules", cli_flag, &opts.full },
	{ "relative-time", 0, NULL, "count time from each file's first sample", cli_flag,
	  &opts.relative_time },
	{ "time", 0, "A,B", "keep samples with A <= time < B, in seconds", cli_time_range,
	  &opts.time },
	{ "time-bucket", 0, "S", "round times down to S seconds, and merge", cli_duration,
	  &opts.time_bucket },

	{ .help = "Frames" },
	{ "modules", 0, NULL, "write module`function", cli_flag, &opts.naming.modules },
	{ "lines", 0, NULL, "add (file:line)", cli_flag, &opts.naming.lines },
	{ "context", 0, NULL, "the same as --lines", cli_flag, &opts.naming.lines },
	{ "srcline", 0, NULL, "the same as --lines", cli_flag, &opts.naming.lines },
	{ "symbol-addrs", 0, NULL, "add @0xHEX, the symbol's address", cli_flag,
	  &opts.naming.symbol_addresses },
	{ "addrs", 0, NULL, "add the address to frames with no symbol", cli_flag,
	  &opts.naming.addresses },
	{ "inline", 0, NULL, "add inlined frames to perf script text too", cli_flag,
	  &opts.expand_inlined },
	{ "mark-inline", 0, NULL, "mark inlined frames _[i]", cli_flag, &opts.naming.mark_inlined },
	{ "kernel", 0, NULL, "mark kernel frames _[k]", cli_flag, &opts.naming.mark_kernel },
	{ "jit", 0, NULL, "mark JIT frames _[j]", cli_flag, &opts.naming.mark_jit },
	{ "all", 0, NULL, "--kernel --jit", cli_flag, &mark_all },
	{ "pid", 0, NULL, "write the root frame as comm-PID", cli_flag, &opts.pid_in_root },
	{ "tid", 0, NULL, "write the root frame as comm-PID/TID", cli_flag, &opts.tid_in_root },

	{ .help = "perf.data" },
	{ "symfs", 0, "DIR", "look for binaries under DIR first (repeats)", add_symfs,
	  &opts.symbols },
	{ "kallsyms", 0, "FILE", "the recorded kernel's /proc/kallsyms", cli_text,
	  &opts.symbols.kallsyms },
	{ "vmlinux", 0, "FILE", "the recorded kernel's image", cli_text, &opts.symbols.vmlinux },
	{ "perf-map", 0, "PID=FILE", "the JIT map of a process (repeats)", add_perf_map,
	  &opts.symbols },
	{ "debuginfod", 0, NULL, "fetch what is missing from $DEBUGINFOD_URLS", cli_flag,
	  &opts.symbols.debuginfod },
	{ "no-inline", 0, NULL, "leave out inlined frames", cli_flag, &opts.symbols.no_inline },
	{ "no-demangle", 0, NULL, "keep C++ and Rust names mangled", cli_flag,
	  &opts.symbols.no_demangle },
	{ "mark-truncated", 0, NULL, "root stacks that stop early under [truncated]", cli_flag,
	  &opts.mark_truncated },

	{ .help = "Java and Android" },
	{ "proguard", 0, "FILE", "restore names by a ProGuard or R8 mapping (repeats)", cli_append,
	  &mappings },
	{ "art-frames", 0, NULL, "keep the frames of ART's interpreter", cli_flag,
	  &opts.naming.art_frames },

	{ .help = "Milliseconds per rendered frame" },
	{ "per-frame", 0, "N", "divide by this many frames", cli_positive, &opts.per_frame.frames },
	{ "cpu-freq", 0, "HZ", "turn cycles into time at this rate", set_frequency,
	  &opts.per_frame.hertz },
	{ "meta", 0, "FILE", "JSON with num_frames, start_ts, end_ts and tid", cli_text,
	  &meta_path },

	{ .help = "Many files" },
	{ "set-label", 0, "KEY=VALUE", "put this label on every line", cli_fleet_set_label, NULL },
	{ "label-from-path", 0, "KEY=REGEX", "label lines by group 1 of their file's path",
	  cli_fleet_label_from_path, NULL },
	{ "files-from", 0, "FILE", "also read the files that FILE lists", cli_append, &lists },
	{ "keep-going", 0, NULL, "skip files that cannot be read, aloud", cli_flag, &keep_going },
	{ 0 },
};

static const struct cli_hint hints[] = {
	{ "format", NULL, false },
	{ "labels", "metric|comm|pid|tid|cpu|time|all", true },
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
	struct fg_error *err = meta_path ? fg_meta_read(&opts.meta, meta_path, &cli_log) : NULL;
	if (err)
		cli_die(err);
	struct fg_per_frame_opts *per_frame = &opts.per_frame;
	if (!per_frame->frames && opts.meta.frames && opts.time.given)
		fg_warn(&cli_log,
			"%s: num_frames counts the frames outside --time too; give the "
			"number inside with --per-frame",
			meta_path);
	if (!per_frame->frames)
		per_frame->frames = opts.meta.frames;
	if (per_frame->hertz && !per_frame->frames)
		cli_usage_error(
			"--cpu-freq needs --per-frame, or num_frames in the file of --meta");
	if (per_frame->frames && opts.count_samples)
		cli_usage_error("--weight samples has no milliseconds per frame");
	if (list)
		per_frame->frames = 0;
}

static void read_mappings(void)
{
	for (size_t i = 0; i < mappings.count; i++) {
		struct fg_error *err = fg_proguard_read(&proguard, mappings.items[i], &cli_log);
		if (err)
			cli_die(err);
		opts.naming.proguard = &proguard;
	}
}

static void settle_options(struct cli *cli)
{
	opts.threads = cli->input.threads;
	opts.counts = cli->input.counts;
	opts.keep_order = cli->keep_order;
	opts.count_samples = weight.index == 1;
	opts.naming.modules |= opts.full;
	opts.naming.mark_kernel |= mark_all;
	opts.naming.mark_jit |= mark_all;
	cli->keep_order |= !list && fg_collapse_streams(&opts);
	if (list)
		cli->writes = CLI_TEXT;
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	gather_paths(cli);
	settle_options(cli);
	settle_per_frame();
	read_mappings();
	cli_start(cli);
	opts.list = list ? cli->sink : NULL;

	struct fg_collapse_files files = { cli->input.paths, cli->input.path_count,
					   cli_fleet_labels, keep_going };
	struct fg_writer writer = { .sink = cli->sink, .names = &cli->names };
	struct fg_collapse collapse;
	struct fg_error *err =
		fg_collapse_init(&collapse, &opts, &cli->names, fg_writer_consumer(&writer));
	if (!err)
		err = fg_collapse_files(&collapse, &files);
	if (!err)
		err = fg_collapse_finish(&collapse, cli->sink);
	bool wrote = collapse.delivery.count || collapse.files_listed;
	fg_collapse_release(&collapse);
	fg_writer_release(&writer);
	fg_meta_release(&opts.meta);
	fg_proguard_release(&proguard);
	return cli_finish(cli, err, wrote);
}
