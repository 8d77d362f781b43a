#include "read/summary.h"

#include <inttypes.h>

#include "base/text.h"
#include "read/per-frame.h"

enum {
	MODULES_NAMED = 3,
};

static struct fg_error *check_per_frame(const struct fg_emitter *emitter)
{
	const struct fg_import_file *file = &emitter->file;
	for (size_t i = 0; i < file->metrics.count; i++) {
		const struct fg_metric *metric = &file->metrics.items[i];
		if (!metric->seen || !metric->not_per_frame)
			continue;
		struct fg_error *why = fg_per_frame_refusal(&emitter->opts->per_frame, metric);
		if (file->chosen == FG_NONE)
			return fg_error_at(why, "%s", file->name);
		if (fg_emitter_writes_all(emitter))
			fg_warn(emitter->opts->log, "%s: left out %.*s: %s", file->name,
				FG_SHOW(metric->name), fg_error_message(why));
		fg_error_free(why);
	}
	return NULL;
}

static struct fg_error *check_metrics(const struct fg_emitter *emitter)
{
	const struct fg_import_file *file = &emitter->file;
	const struct fg_metric *chosen =
		file->chosen == FG_NONE ? NULL : &file->metrics.items[file->chosen];
	const char *wanted = fg_import_wanted_metric(emitter->opts);
	if (!file->samples || (fg_emitter_writes_all(emitter) && (chosen || !wanted)))
		return NULL;
	bool lacks_waits = !emitter->opts->metric && strcmp(file->format, "perf-data") != 0;
	struct fg_buf others = { 0 };
	struct fg_error *err = NULL;
	fg_metrics_name(&others, &file->metrics, chosen);
	if (!chosen)
		err = fg_error_new(
			"%s: no samples of the metric '%s'; it has %s%s", file->name, wanted,
			fg_buf_cstr(&others),
			lacks_waits ? "; --off-cpu needs the perf.data itself, recorded with "
				      "-e sched:sched_switch --switch-events -g"
				    : "");
	else if (others.len && !(wanted && chosen->rank == 0))
		fg_warn(emitter->opts->log,
			"%s: wrote %.*s and left out %s; choose with --metric, or keep all with "
			"--labels metric",
			file->name, FG_SHOW(chosen->name), fg_buf_cstr(&others));
	fg_buf_release(&others);
	return err;
}

static struct fg_error *check_times(const struct fg_import_file *file,
				    const struct fg_import_opts *opts)
{
	const char *flag = opts->time.given	     ? "--time"
			   : opts->meta.window.given ? "--meta"
			   : opts->time_bucket	     ? "--time-bucket"
						     : NULL;
	if (!flag || !file->samples)
		return NULL;
	if (!file->timed)
		return fg_error_new("%s: %s needs times, and no sample has one", file->name, flag);
	if (fg_import_selects_by_time(opts) && file->timed < file->samples)
		fg_warn(opts->log,
			"%s: %s left out %" PRIu64 " of %" PRIu64 " samples for having no time",
			file->name, flag, file->samples - file->timed, file->samples);
	if (file->outside_window == file->timed) {
		fg_warn(opts->log,
			"%s: no sample is between start_ts and end_ts of --meta; they run from "
			"%.3f to %.3f ms",
			file->name, (double)file->earliest / FG_MILLISECOND,
			(double)file->latest / FG_MILLISECOND);
	} else if (file->outside_window + file->outside_time == file->timed) {
		int64_t origin = opts->relative_time ? file->first_time : 0;
		fg_warn(opts->log, "%s: no sample is within --time; they run from %.6f to %.6f%s",
			file->name, (double)(file->earliest - origin) / FG_SECOND,
			(double)(file->latest - origin) / FG_SECOND,
			opts->relative_time ? "" : ", and --relative-time counts from the first");
	}
	return NULL;
}

static void warn_of_lost(const struct fg_import_file *file, const struct fg_log *log)
{
	if (file->lost)
		fg_warn(log,
			"%s: the profiler lost %" PRIu64 " sample%s (%.1f%%): record at a lower "
			"frequency, or with a larger buffer (%s)",
			file->name, file->lost, fg_plural(file->lost),
			100 * (double)file->lost / ((double)file->lost + (double)file->samples),
			file->by_simpleperf ? "simpleperf record -m and --user-buffer-size"
					    : "perf record -m");
}

static void warn_of_no_lines(const struct fg_emitter *emitter)
{
	const struct fg_import_file *file = &emitter->file;
	if (emitter->opts->naming.lines && file->samples && !file->has_lines &&
	    fg_str_starts(fg_str(file->format), "perf-"))
		fg_warn(emitter->opts->log, "%s: --lines found no source line: %s", file->name,
			strcmp(file->format, "perf-script")
				? "build with -g, or install debug files"
				: "print them with perf script -F +srcline");
}

/* Names the heaviest modules of `weights`, which is by id in `modules`, with their shares. */
static void name_modules(struct fg_buf *text, const struct fg_intern *modules,
			 const fg_weight *weights, size_t count, fg_weight total)
{
	size_t last = SIZE_MAX;
	for (int named = 0; named < MODULES_NAMED; named++) {
		size_t best = SIZE_MAX;
		for (size_t i = 0; i < count; i++) {
			bool after_last = last == SIZE_MAX || weights[i] < weights[last] ||
					  (weights[i] == weights[last] && i > last);
			if (after_last && (best == SIZE_MAX || weights[i] > weights[best]))
				best = i;
		}
		if (best == SIZE_MAX || (named && fg_weight_percent(weights[best], total) < 1))
			return;
		struct fg_str name = modules->items[best];
		fg_buf_printf(text, "%s%.*s %.0f%%", named ? ", " : "",
			      FG_SHOW(name.len ? name : fg_str("no known module")),
			      fg_weight_percent(weights[best], total));
		last = best;
	}
}

static fg_weight sum(const struct fg_module_weights *weights)
{
	fg_weight total = 0;
	for (size_t i = 0; i < weights->count; i++)
		total += weights->items[i];
	return total;
}

/* `weights` is not empty. */
static size_t heaviest(const struct fg_module_weights *weights)
{
	size_t best = 0;
	for (size_t i = 1; i < weights->count; i++)
		best = weights->items[i] > weights->items[best] ? i : best;
	return best;
}

static const char *unresolved_remedy(const struct fg_import_file *file)
{
	if (file->by_simpleperf)
		return ": give unstripped binaries with --symfs, as binary_cache_builder.py "
		       "gathers them";
	return file->on_android
		       ? ": give unstripped binaries to the tool that wrote it, with its --symfs"
		       : ": install its debug symbols, or have a JIT write a perf map";
}

static void warn_of_unresolved(const struct fg_emitter *emitter)
{
	const struct fg_import_file *file = &emitter->file;
	const struct fg_import_tally *tally = &file->tally;
	double share = fg_weight_percent(sum(&tally->unresolved), tally->total);
	if (share >= FG_PERCENT_WORTH_A_WARNING) {
		struct fg_str module = emitter->sites.modules.items[heaviest(&tally->unresolved)];
		struct fg_buf modules = { 0 };
		name_modules(&modules, &emitter->sites.modules, tally->unresolved.items,
			     tally->unresolved.count, tally->total);
		fg_warn(emitter->opts->log,
			"%s: %.0f%% of the weight is in code with no symbol (%s)%s", file->name,
			share, fg_buf_cstr(&modules),
			fg_intern_find(&file->explained, module) != FG_NONE
				? ""
				: unresolved_remedy(file));
		fg_buf_release(&modules);
	}
	for (struct fg_str rest = fg_buf_str(&file->explanations), text;
	     fg_str_next(&rest, '\0', &text);)
		fg_warn(emitter->opts->log, "%s: %.*s", file->name, (int)text.len, text.data);
}

static const char *const truncation_remedies[FG_TRUNCATION_COUNT] = {
	[FG_TRUNCATED_NOT_RECORDED] = "no callers were recorded; record with -g",
	[FG_TRUNCATED_FRAME_POINTERS] =
		"record with --call-graph dwarf, or build with -fno-omit-frame-pointer",
	[FG_TRUNCATED_MAX_STACK] =
		"they are deeper than the kernel follows; raise sysctl kernel.perf_event_max_stack",
	[FG_TRUNCATED_BRANCH_RECORDS] =
		"the CPU keeps only the last few calls; record with --call-graph fp or dwarf",
	[FG_TRUNCATED_STACK_COPY] = "too little of the stack was copied; record with more, up to "
				    "--call-graph dwarf,65528",
	[FG_TRUNCATED_STACK_ABSENT] =
		"the kernel could not copy the stack; build with frame pointers and record with -g",
	[FG_TRUNCATED_UNWIND_RULES] =
		"unwinding needs the very binary that was recorded (--symfs), "
		"built with -fasynchronous-unwind-tables or frame pointers",
	[FG_TRUNCATED_MACHINE] =
		"only x86-64 and arm64 programs are unwound; give the text of perf script instead",
	[FG_TRUNCATED_LEFT_TO_HOST] =
		"only x86-64 and arm64 programs are unwound; record without --no-unwind",
	[FG_TRUNCATED_ON_DEVICE] = "simpleperf could not unwind further; record with unstripped "
				   "libraries (app_profiler.py -lib), or with --call-graph fp",
};

/* A line for the main cause, and one for any other that would be worth one by itself. */
static void warn_of_truncated(const struct fg_emitter *emitter)
{
	const struct fg_import_tally *tally = &emitter->file.tally;
	fg_weight all = 0, most = 0;
	for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++) {
		all += sum(&tally->truncated[cause]);
		most = FG_MAX(most, sum(&tally->truncated[cause]));
	}
	if (fg_weight_percent(all, tally->total) < FG_PERCENT_WORTH_A_WARNING)
		return;
	for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++) {
		const struct fg_module_weights *weights = &tally->truncated[cause];
		double share = fg_weight_percent(sum(weights), tally->total);
		if (share < FG_PERCENT_WORTH_A_WARNING && sum(weights) < most)
			continue;
		size_t top = heaviest(weights);
		struct fg_str module = emitter->sites.modules.items[top];
		bool mostly = weights->items[top] > sum(weights) / 2;
		if (cause == FG_TRUNCATED_NOT_RECORDED)
			module.len = 0;
		fg_warn(emitter->opts->log, "%s: %.0f%% of stacks stop early%s%.*s: %s",
			emitter->file.name, share,
			!module.len ? ""
			: mostly    ? ", mostly in "
				    : ", most often in ",
			FG_SHOW(module), truncation_remedies[cause]);
	}
}

struct fg_error *fg_summary_warn(const struct fg_emitter *emitter)
{
	struct fg_error *err = check_per_frame(emitter);
	if (!err)
		err = check_metrics(emitter);
	if (!err)
		err = check_times(&emitter->file, emitter->opts);
	if (err)
		return err;
	if (!emitter->file.samples)
		fg_warn(emitter->opts->log, "%s: no samples", emitter->file.name);
	warn_of_lost(&emitter->file, emitter->opts->log);
	warn_of_no_lines(emitter);
	warn_of_unresolved(emitter);
	warn_of_truncated(emitter);
	return fg_buf_error(&emitter->file.explanations);
}

static void list_fact(struct fg_buf *out, const char *name, struct fg_str value)
{
	if (!value.len)
		return;
	fg_buf_printf(out, "%-10s", name);
	fg_text_clean(out, value);
	fg_buf_putc(out, '\n');
}

static void list_cell(struct fg_buf *out, struct fg_str text, size_t width)
{
	text = text.len ? text : fg_str("-");
	fg_text_clean(out, text);
	fg_buf_printf(out, "%*s", (int)(text.len < width ? width - text.len : 0) + 2, "");
}

static void list_metric(struct fg_buf *out, const struct fg_metric *metric, size_t name_width,
			size_t unit_width)
{
	list_cell(out, metric->name, name_width);
	list_cell(out, metric->unit, unit_width);
	if (metric->summed)
		fg_buf_printf(out, "%10s  ", "-");
	else
		fg_buf_printf(out, "%10" PRIu64 "  ", metric->samples);
	if (metric->total_before) {
		fg_weight_format(out, metric->total_before);
		fg_buf_puts(out, " -> ");
	}
	fg_weight_format(out, metric->total);
	if (metric->side.len) {
		fg_buf_puts(out, "  ");
		fg_text_clean(out, metric->side);
	}
}

void fg_summary_list(const struct fg_import_file *file, struct fg_buf *out)
{
	static const char *const fact_names[FG_FACT_COUNT] = {
		"host:",
		"command:",
		"date:",
		"duration:",
	};
	list_fact(out, "file:", fg_str(file->name));
	list_fact(out, "format:", fg_str(file->format));
	for (int fact = 0; fact < FG_FACT_COUNT; fact++)
		list_fact(out, fact_names[fact], fg_buf_str(&file->facts[fact]));
	if (file->timed && !file->facts[FG_FACT_DURATION].len) {
		fg_buf_printf(out, "%-10s", fact_names[FG_FACT_DURATION]);
		fg_time_format(out, file->latest - file->earliest);
		fg_buf_puts(out, " s\n");
	}

	size_t name_width = strlen("metric"), unit_width = strlen("unit");
	for (size_t i = 0; i < file->metrics.count; i++) {
		name_width = FG_MAX(name_width, file->metrics.items[i].name.len);
		unit_width = FG_MAX(unit_width, file->metrics.items[i].unit.len);
	}
	fg_buf_putc(out, '\n');
	list_cell(out, fg_str("metric"), name_width);
	list_cell(out, fg_str("unit"), unit_width);
	fg_buf_printf(out, "%10s  total\n", "samples");
	for (size_t i = 0; i < file->metrics.count; i++) {
		list_metric(out, &file->metrics.items[i], name_width, unit_width);
		bool marked = i == file->chosen && file->metrics.count > 1 && !file->folded;
		fg_buf_puts(out, marked ? "  (chosen)\n" : "\n");
	}
}
