#include "cli/collapse.h"

#include <sys/stat.h>

#include "cli/fleet.h"

struct fg_collapse_opts cli_collapse = { .log = &cli_log };

static struct cli_choice weight = { "period|samples", 0 };
static struct cli_strings mappings;
static struct fg_proguard proguard;
static bool mark_all;

static const char *add_labels(void *target, const char *value)
{
	for (struct fg_str rest = fg_str(value), key; fg_str_next(&rest, ',', &key);) {
		if (!fg_label_is_key(key))
			return "label keys with commas between, or all";
		if (fg_str_is(key, "all"))
			cli_collapse.all_labels = true;
		else if (fg_intern(target, key) == FG_NONE)
			cli_die(fg_error_no_memory());
	}
	return NULL;
}

static const char *add_symfs(void *target, const char *value)
{
	struct fg_symbol_opts *symbols = target;
	struct stat status;
	if (stat(value, &status) < 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
		return "a folder or a tarball";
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

const struct cli_option cli_collapse_options[] = {
	{ .help = "Weights" },
	{ "metric", 0, "NAME", "keep only this metric", cli_text, &cli_collapse.metric },
	{ "weight", 0, "samples", "count each sample as 1", cli_choice, &weight },
	{ "wall", 0, NULL, "each thread's whole time: running, blocked or preempted", cli_flag,
	  &cli_collapse.wall },

	{ .help = "Labels and time" },
	{ "labels", 0, "LIST", "write metric,comm,pid,tid,cpu,time,state or all", add_labels,
	  &cli_collapse.labels },
	{ "full", 0, NULL, "--labels metric,comm,pid,tid --modules", cli_flag, &cli_collapse.full },
	{ "set-label", 0, "KEY=VALUE", "put this label on every line", cli_fleet_set_label, NULL },
	{ "relative-time", 0, NULL, "count time from each file's first sample", cli_flag,
	  &cli_collapse.relative_time },
	{ "time", 0, "A,B", "keep samples with A <= time < B, in seconds", cli_time_range,
	  &cli_collapse.time },
	{ "time-bucket", 0, "S", "round times down to S seconds, and merge", cli_duration,
	  &cli_collapse.time_bucket },

	{ .help = "Frames" },
	{ "modules", 0, NULL, "write module`function", cli_flag, &cli_collapse.naming.modules },
	{ "lines", 0, NULL, "add (file:line)", cli_flag, &cli_collapse.naming.lines },
	{ "context", 0, NULL, "the same as --lines", cli_flag, &cli_collapse.naming.lines },
	{ "srcline", 0, NULL, "the same as --lines", cli_flag, &cli_collapse.naming.lines },
	{ "signatures", 0, NULL, "keep C++ and Java parameters, to part overloads", cli_flag,
	  &cli_collapse.naming.signatures },
	{ "symbol-addrs", 0, NULL, "add @0xHEX, the symbol's address", cli_flag,
	  &cli_collapse.naming.symbol_addresses },
	{ "addrs", 0, NULL, "add the address to frames with no symbol", cli_flag,
	  &cli_collapse.naming.addresses },
	{ "mark-inline", 0, NULL, "mark inlined frames _[i]", cli_flag,
	  &cli_collapse.naming.mark_inlined },
	{ "kernel", 0, NULL, "mark kernel frames _[k]", cli_flag,
	  &cli_collapse.naming.mark_kernel },
	{ "jit", 0, NULL, "mark JIT frames _[j]", cli_flag, &cli_collapse.naming.mark_jit },
	{ "all", 0, NULL, "--kernel --jit", cli_flag, &mark_all },

	{ .help = "Symbols of native code" },
	{ "symfs", 0, "DIR", "look in DIR, or perf archive's tarball, first (repeats)", add_symfs,
	  &cli_collapse.symbols },
	{ "kallsyms", 0, "FILE", "the recorded kernel's /proc/kallsyms", cli_text,
	  &cli_collapse.symbols.kallsyms },
	{ "vmlinux", 0, "FILE", "the recorded kernel's image", cli_text,
	  &cli_collapse.symbols.vmlinux },
	{ "perf-map", 0, "PID=FILE", "the JIT map of a process (repeats)", add_perf_map,
	  &cli_collapse.symbols },
	{ "debuginfod", 0, NULL, "fetch what is missing from $DEBUGINFOD_URLS", cli_flag,
	  &cli_collapse.symbols.debuginfod },
	{ "no-inline", 0, NULL, "leave out inlined frames", cli_flag,
	  &cli_collapse.symbols.no_inline },
	{ "no-demangle", 0, NULL, "keep C++ and Rust names mangled", cli_flag,
	  &cli_collapse.symbols.no_demangle },
	{ "mark-truncated", 0, NULL, "root stacks that stop early under [truncated]", cli_flag,
	  &cli_collapse.mark_truncated },

	{ .help = "Java and Android" },
	{ "proguard", 0, "FILE", "restore names by a ProGuard or R8 mapping (repeats)", cli_append,
	  &mappings },
	{ "art-frames", 0, NULL, "keep the frames of ART's interpreter", cli_flag,
	  &cli_collapse.naming.art_frames },
	{ 0 },
};

static void read_mappings(void)
{
	for (size_t i = 0; i < mappings.count; i++) {
		struct fg_error *err = fg_proguard_read(&proguard, mappings.items[i], &cli_log);
		if (err)
			cli_die(err);
		cli_collapse.naming.proguard = &proguard;
	}
}

void cli_settle_collapse(const struct cli *cli)
{
	cli_collapse.threads = cli->input.threads;
	cli_collapse.count_samples = weight.index == 1;
	cli_collapse.naming.modules |= cli_collapse.full;
	cli_collapse.naming.mark_kernel |= mark_all;
	cli_collapse.naming.mark_jit |= mark_all;
	read_mappings();
}
