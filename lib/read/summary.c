#include "read/summary.h"

#include <inttypes.h>

#include "base/text.h"
#include "read/per-frame.h"

static struct fg_error *check_per_frame(const struct fg_metrics *metrics, const char *file)
{
	for (size_t i = 0; i < metrics->count; i++) {
		const struct fg_metric *metric = &metrics->items[i];
		if (!metric->seen || !metric->not_per_frame)
			continue;
		struct fg_error *why =
			fg_per_frame_refusal(&metrics->opts->per_frame, metric->name, metric->unit);
		if (!fg_metrics_chosen(metrics))
			return fg_error_at(why, "%s", file);
		if (metrics->all_written)
			fg_warn(metrics->opts->log, "%s: left out %.*s: %s", file,
				FG_SHOW(metric->name), fg_error_message(why));
		fg_error_free(why);
	}
	return NULL;
}

static struct fg_error *check_metrics(const struct fg_metrics *metrics, const char *file,
				      const struct fg_advice *advice)
{
	const struct fg_metric *chosen = fg_metrics_chosen(metrics);
	const char *wanted = fg_collapse_wanted_metric(metrics->opts);
	if (!metrics->samples || (metrics->all_written && (chosen || !wanted)))
		return NULL;
	bool lacks_waits = !metrics->opts->metric && !advice->has_waits;
	struct fg_buf others = { 0 };
	struct fg_error *err = NULL;
	fg_metrics_name_others(&others, metrics);
	if (!chosen)
		err = fg_error_new(
			"%s: no samples of the metric '%s'; it has %s%s", file, wanted,
			fg_buf_cstr(&others),
			!lacks_waits ? ""
			: metrics->opts->wall
				? "; --wall needs a perf.data itself, as from fg-record --wall -o "
				  "x.data"
				: "; --off-cpu needs the perf.data itself, recorded with "
				  "-e sched:sched_switch --switch-events -g");
	else if (others.len && !(wanted && chosen->rank == 0))
		fg_warn(metrics->opts->log,
			"%s: wrote %.*s and left out %s; choose with --metric, or keep all with "
			"--labels metric",
			file, FG_SHOW(chosen->name), fg_buf_cstr(&others));
	fg_buf_release(&others);
	return err;
}

static void warn_of_lost(const struct fg_pass *pass)
{
	const struct fg_format_notes *notes = &pass->emitter.notes;
	if (notes->lost)
		fg_warn(pass->emitter.log,
			"%s: the profiler lost %" PRIu64 " sample%s (%.1f%%): record at a lower "
			"frequency, or with %s",
			pass->file.name, notes->lost, fg_plural(notes->lost),
			100 * (double)notes->lost /
				((double)notes->lost + (double)pass->file.metrics.samples),
			notes->advice->lost);
}

static const char *no_symbols_advice(const struct fg_pass *pass)
{
	if (pass->emitter.notes.advice->no_symbols)
		return pass->emitter.notes.advice->no_symbols;
	return pass->on_android
		       ? "give unstripped binaries to the tool that wrote it, with its --symfs"
		       : "install its debug symbols, or have a JIT write a perf map";
}

struct fg_error *fg_summary_warn(const struct fg_pass *pass)
{
	const struct fg_collapse_opts *opts = pass->collapse->opts;
	const struct fg_metrics *metrics = &pass->file.metrics;
	const struct fg_format_notes *notes = &pass->emitter.notes;
	const char *file = pass->file.name;
	struct fg_error *err = check_per_frame(metrics, file);
	if (!err)
		err = check_metrics(metrics, file, notes->advice);
	if (!err)
		err = fg_timing_report(&pass->timing, opts, file, metrics->samples, notes->start);
	if (err)
		return err;
	if (!metrics->samples)
		fg_warn(opts->log, "%s: no samples%s", file,
			opts->symbols.live
				? ": a short run needs a higher -F, and waiting needs --wall"
				: "");
	warn_of_lost(pass);
	if (opts->naming.lines && !opts->input && metrics->samples && !pass->has_lines &&
	    notes->advice->no_lines)
		fg_warn(opts->log, "%s: --lines found no source line: %s", file,
			notes->advice->no_lines);
	if (opts->naming.signatures && metrics->samples && !pass->has_signatures &&
	    notes->advice->no_signatures)
		fg_warn(opts->log, "%s: --signatures found none: %s", file,
			notes->advice->no_signatures);
	err = fg_caveats_report(&pass->caveats, &pass->collapse->sites, file, notes,
				no_symbols_advice(pass));
	return err ? err : fg_buf_error(&notes->explanations);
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

void fg_summary_list(const struct fg_pass *pass, const char *format, struct fg_buf *out)
{
	const struct fg_delivery_file *file = &pass->file;
	const struct fg_buf *facts = pass->emitter.notes.facts;
	static const char *const fact_names[FG_FACT_COUNT] = {
		"host:",
		"command:",
		"date:",
		"duration:",
	};
	list_fact(out, "file:", fg_str(file->name));
	list_fact(out, "format:", fg_str(format));
	for (int fact = 0; fact < FG_FACT_COUNT; fact++)
		list_fact(out, fact_names[fact], fg_buf_str(&facts[fact]));
	if (pass->timing.timed && !facts[FG_FACT_DURATION].len) {
		fg_buf_printf(out, "%-10s", fact_names[FG_FACT_DURATION]);
		fg_time_format(out, pass->timing.latest - pass->timing.earliest);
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
		bool marked = i == file->metrics.chosen && file->metrics.count > 1 && !file->folded;
		fg_buf_puts(out, marked ? "  (chosen)\n" : "\n");
	}
}
