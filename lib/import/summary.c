#include "import/summary.h"

#include <inttypes.h>

#include "base/text.h"

enum {
	MODULES_NAMED = 3,
	/* A few samples in a stripped loader or a JIT stub are in any profile. */
	UNRESOLVED_PERCENT_WORTH_A_WARNING = 5,
};

static struct fg_error *check_metrics(const struct fg_emitter *emitter)
{
	const struct fg_import_file *file = &emitter->file;
	if (fg_emitter_writes_all(emitter) || !file->samples)
		return NULL;
	const struct fg_metric *chosen =
		file->chosen == FG_NONE ? NULL : &file->metrics.items[file->chosen];
	struct fg_buf others = { 0 };
	struct fg_error *err = NULL;
	fg_metrics_name(&others, &file->metrics, chosen);
	if (!chosen)
		err = fg_error_new("%s: no samples of the metric '%s'; it has %s", file->name,
				   emitter->opts->metric, fg_buf_cstr(&others));
	else if (others.len && !(emitter->opts->metric && chosen->rank == 0))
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
	const char *flag = opts->time.given ? "--time" : opts->time_bucket ? "--time-bucket" : NULL;
	if (!flag || !file->samples)
		return NULL;
	if (!file->timed)
		return fg_error_new("%s: %s needs times, and no sample has one", file->name, flag);
	if (opts->time.given && file->timed < file->samples)
		fg_warn(opts->log,
			"%s: --time left out %" PRIu64 " of %" PRIu64 " samples for having no time",
			file->name, file->samples - file->timed, file->samples);
	if (file->outside_time == file->timed) {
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
			"frequency, or with a larger buffer (perf record -m)",
			file->name, file->lost, fg_plural(file->lost),
			100 * (double)file->lost / ((double)file->lost + (double)file->samples));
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

static void warn_of_unresolved(const struct fg_emitter *emitter)
{
	const struct fg_tally *tally = &emitter->file.tally;
	fg_weight sum = 0;
	for (size_t i = 0; i < tally->unresolved.count; i++)
		sum += tally->unresolved.items[i];
	double share = fg_weight_percent(sum, tally->total);
	if (share < UNRESOLVED_PERCENT_WORTH_A_WARNING)
		return;
	struct fg_buf modules = { 0 };
	name_modules(&modules, &emitter->sites.modules, tally->unresolved.items,
		     tally->unresolved.count, tally->total);
	fg_warn(emitter->opts->log,
		"%s: %.0f%% of the weight is in code with no symbol (%s): install its debug "
		"symbols, or have a JIT write a perf map",
		emitter->file.name, share, fg_buf_cstr(&modules));
	fg_buf_release(&modules);
}

struct fg_error *fg_summary_warn(const struct fg_emitter *emitter)
{
	struct fg_error *err = check_metrics(emitter);
	if (!err)
		err = check_times(&emitter->file, emitter->opts);
	if (err)
		return err;
	if (!emitter->file.samples)
		fg_warn(emitter->opts->log, "%s: no samples", emitter->file.name);
	warn_of_lost(&emitter->file, emitter->opts->log);
	warn_of_unresolved(emitter);
	return NULL;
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
