#include "read/pass.h"

#include "read/naming.h"
#include "read/per-frame.h"

/* Another metric is the chosen one, so what was taken of the last no longer counts. */
static void restart(struct fg_pass *pass)
{
	const struct fg_metrics *metrics = &pass->file.metrics;
	fg_caveats_release(&pass->caveats);
	if (!metrics->all_written)
		fg_delivery_discard(&pass->collapse->delivery);
	if (pass->default_metric && !pass->file.folded) {
		pass->default_metric->len = 0;
		fg_buf_add(pass->default_metric, fg_metrics_chosen(metrics)->name);
	}
}

static struct fg_error *name_and_label(struct fg_pass *pass, struct fg_sample *sample,
				       struct fg_stack *line)
{
	struct fg_sites *sites = &pass->collapse->sites;
	struct fg_labeller *labeller = &pass->collapse->labeller;
	const struct fg_collapse_opts *opts = pass->collapse->opts;
	const struct fg_metric *metric = &pass->file.metrics.items[sample->metric];
	if (opts->meta.tids.count && (sample->has & FG_HAS_TID))
		fg_meta_name_thread(&opts->meta, sample->tid, &sample->comm);
	struct fg_error *err = NULL;
	if (sites->java.on_art && !sample->tidied)
		err = fg_java_tidy(&sites->java, &sites->runs, &opts->naming, sample);
	if (!err && fg_metrics_is_chosen(&pass->file.metrics, metric))
		err = fg_caveats_add(&pass->caveats, sites, sample);
	if (!err)
		err = fg_sites_name_stack(sites, sample, labeller->comm);
	line->frames = sites->frames.items;
	line->depth = sites->frames.count;
	return err ? err : fg_labeller_write(labeller, sample, metric, pass->labels);
}

static struct fg_error *relabel(struct fg_pass *pass, const struct fg_sample *sample,
				struct fg_str own)
{
	const struct fg_collapse_opts *opts = pass->collapse->opts;
	bool timed = sample->has & FG_HAS_TIME,
	     moved = timed && sample->time != pass->last.sample.time;
	if (pass->last.kept && !moved)
		return NULL;
	pass->last.kept = !moved;
	bool respelt = moved || (timed && (opts->relative_time || opts->time_bucket));
	return fg_labeller_rewrite(&pass->collapse->labeller, own, respelt ? &sample->time : NULL,
				   pass->labels);
}

/* The part of a sample that is `span`, as a line. `folded` has the frames and labels of input that
 * is lines already, and is NULL for other input. */
static struct fg_error *make_line(struct fg_pass *pass, struct fg_sample sample,
				  const struct fg_span *span, const struct fg_stack *folded)
{
	const struct fg_collapse_opts *opts = pass->collapse->opts;
	sample.time =
		opts->time_bucket ? fg_time_floor(span->start, opts->time_bucket) : span->start;
	sample.weight = opts->count_samples ? fg_weight_of(sample.count) : span->weight;
	sample.before = span->before;
	if (opts->count_samples && (!sample.count || sample.differential))
		return fg_error_new("--weight samples: this input is summed already, and does not "
				    "say of how many samples");
	struct fg_error *err = NULL;
	if (opts->per_frame.frames)
		err = fg_per_frame_to_ticks(pass->file.metrics.items[sample.metric].unit, &sample);
	struct fg_stack line = folded ? *folded : (struct fg_stack){ 0 };
	if (!err)
		err = folded ? relabel(pass, &sample, folded->labels)
			     : name_and_label(pass, &sample, &line);
	line.labels = fg_buf_str(&pass->collapse->labeller.labels);
	line.differential = sample.differential;
	line.weight = sample.weight;
	line.before = sample.before;
	return err ? err
		   : fg_delivery_add(&pass->collapse->delivery, &pass->file, &line,
				     sample.has & FG_HAS_TIME);
}

static struct fg_error *forward(struct fg_pass *pass, const struct fg_sample *sample,
				const struct fg_stack *folded)
{
	const struct fg_collapse_opts *opts = pass->collapse->opts;
	struct fg_metrics *metrics = &pass->file.metrics;
	const struct fg_metric *metric = &metrics->items[sample->metric];
	uint32_t chosen = metrics->chosen;
	struct fg_error *err = fg_metrics_count(metrics, sample);
	if (metrics->chosen != chosen)
		restart(pass);

	struct fg_span span = { sample->time, 0, sample->weight, sample->before }, part;
	bool selected = !fg_collapse_selects_by_time(opts);
	if (sample->has & FG_HAS_TIME) {
		span.unit = sample->unit_duration;
		if (!span.unit && (sample->has & FG_HAS_TID))
			span.unit = metric->span_unit;
		fg_emitter_start_time(&pass->emitter, sample->time);
		selected = fg_timing_select(&pass->timing, opts, pass->emitter.notes.start, &span);
	}
	if (err || !selected || opts->list || metric->not_per_frame ||
	    !(metrics->all_written || fg_metrics_is_chosen(metrics, metric)))
		return err;

	if (!opts->time_bucket || !span.unit)
		return make_line(pass, *sample, &span, folded);
	err = fg_timing_check_buckets(&span, opts->time_bucket);
	for (bool more = true; !err && more;) {
		more = fg_span_split(&span, opts->time_bucket, &part);
		err = make_line(pass, *sample, &part, folded);
	}
	return err;
}

static struct fg_error *add_sample(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	return forward((struct fg_pass *)emitter, sample, NULL);
}

static struct fg_error *read_labels(struct fg_pass *pass, struct fg_str labels)
{
	struct fg_last_labels *last = &pass->last;
	last->text.len = 0;
	fg_buf_add(&last->text, labels);
	last->kept = false;
	last->sample.has = fg_labels_time(labels, &last->sample.time) ? FG_HAS_TIME : 0;

	struct fg_metric metric = { 0 };
	struct fg_str series = fg_labels_series(labels), tid;
	fg_labels_get(series, "metric", &metric.name);
	fg_labels_get(series, "unit", &metric.unit);
	fg_labels_get(series, "side", &metric.side);
	last->sample.has |= fg_labels_get(labels, "tid", &tid) ? FG_HAS_TID : 0;
	return last->text.failed
		       ? fg_error_no_memory()
		       : fg_metrics_add(&pass->file.metrics, &metric, &last->sample.metric);
}

static struct fg_error *add_folded(void *context, const struct fg_stack *line)
{
	struct fg_pass *pass = context;
	struct fg_error *err = NULL;
	if (!pass->file.folded || !fg_str_equal(line->labels, fg_buf_str(&pass->last.text)))
		err = read_labels(pass, line->labels);
	pass->file.folded = true;
	pass->file.metrics.all_written |= !fg_collapse_wanted_metric(pass->collapse->opts);
	struct fg_sample *sample = &pass->last.sample;
	sample->differential = line->differential;
	sample->weight = line->weight;
	sample->before = line->before;
	return err ? err : forward(pass, sample, line);
}

static struct fg_error *idle(void *pass)
{
	return fg_delivery_idle(&((struct fg_pass *)pass)->collapse->delivery);
}

static struct fg_error *add_metric(struct fg_emitter *emitter, struct fg_str name,
				   struct fg_str unit, uint32_t *metric)
{
	return fg_metrics_add(&((struct fg_pass *)emitter)->file.metrics,
			      &(struct fg_metric){ .name = name, .unit = unit }, metric);
}

static bool writes(const struct fg_emitter *emitter, uint32_t metric)
{
	const struct fg_metrics *metrics = &((const struct fg_pass *)emitter)->file.metrics;
	const struct fg_metric *chosen = fg_metrics_chosen(metrics);
	uint32_t rank = metrics->items[metric].rank;
	return !metrics->opts->list &&
	       (metrics->all_written || (rank != FG_NONE && (!chosen || rank <= chosen->rank)));
}

static struct fg_error *add_site(struct fg_emitter *emitter, const struct fg_symbol *symbols,
				 size_t count, uint32_t *site)
{
	struct fg_pass *pass = (struct fg_pass *)emitter;
	pass->on_android |= count && (fg_str_starts(symbols->module, "/system/") ||
				      fg_str_starts(symbols->module, "/apex/"));
	pass->has_lines |= count && symbols[count - 1].file.len;
	pass->has_signatures |=
		count && emitter->wants.symbols.signatures && fg_has_signature(symbols->function);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && pass->stamps && i < count; i++)
		if (symbols[i].file.len)
			err = fg_stamps_add(pass->stamps, symbols[i].file, symbols[i].module,
					    symbols[i].stamp);
	return err ? err : fg_sites_add(&pass->collapse->sites, symbols, count, site);
}

static struct fg_format_wants wants_of(const struct fg_collapse_opts *opts)
{
	const struct fg_naming_opts *naming = &opts->naming;
	struct fg_format_wants wants = {
		.threads = opts->threads,
		.counts = opts->counts,
		.metric = opts->input ? opts->input->wants.metric : opts->metric,
		.totals_only = opts->list,
		.waits = opts->off_cpu,
		.sample_counts = opts->count_samples,
		.each_sample = opts->keep_order || opts->list ||
			       fg_collapse_selects_by_time(opts) || opts->time_bucket ||
			       fg_collapse_wants_label(opts, "time"),
		.live = fg_collapse_streams(opts),
		.watched = fg_collapse_streams(opts) && !opts->at_end,
		.thread_ids = opts->full || opts->pid_in_root || opts->tid_in_root ||
			      opts->meta.tids.count || fg_collapse_wants_label(opts, "comm") ||
			      fg_collapse_wants_label(opts, "pid") ||
			      fg_collapse_wants_label(opts, "tid"),
		.tags = opts->all_labels || opts->labels.count,
		.modules = naming->modules || naming->mark_kernel || naming->mark_jit,
		.positions = naming->lines || naming->mark_inlined || naming->symbol_addresses,
		.addresses = naming->addresses,
		.inlined = opts->expand_inlined,
		.symbols = opts->symbols,
	};
	wants.wall = opts->wall || (!opts->off_cpu && wants.metric &&
				    fg_str_is(fg_str(wants.metric), FG_WALL_METRIC));
	wants.symbols.threads = opts->threads;
	wants.symbols.signatures = naming->signatures;
	wants.symbols.lines = naming->lines;
	return wants;
}

void fg_pass_start(struct fg_pass *pass, struct fg_collapse *collapse,
		   const struct fg_format *format, const char *name, struct fg_str labels)
{
	static const struct fg_advice no_advice;
	const struct fg_collapse_opts *opts = collapse->opts;
	struct fg_input_facts *facts = opts->input ? opts->input->facts : NULL;
	*pass = (struct fg_pass){
		.emitter = {
			.wants = wants_of(opts),
			.log = opts->log,
			.notes.advice = format->advice ? format->advice : &no_advice,
			.names = collapse->sites.names,
			.stacks = { add_folded, idle, pass },
			.metric = add_metric,
			.site = add_site,
			.add = add_sample,
			.writes = writes,
		},
		.collapse = collapse,
		.labels = labels,
		.stamps = facts && opts->naming.lines ? &facts->stamps : NULL,
		.default_metric = facts && !facts->metric.len ? &facts->metric : NULL,
		.file = { .name = name, .metrics = { .opts = opts, .all_written = collapse->labeller.metric && !opts->metric, .chosen = FG_NONE } },
	};
}

void fg_pass_release(struct fg_pass *pass)
{
	fg_delivery_discard(&pass->collapse->delivery);
	fg_emitter_release(&pass->emitter);
	fg_metrics_release(&pass->file.metrics);
	fg_caveats_release(&pass->caveats);
	fg_buf_release(&pass->last.text);
}
