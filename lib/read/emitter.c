/* The one place where samples become lines. */
#include "read/emitter.h"

#include "read/naming.h"
#include "read/per-frame.h"
#include "read/timing.h"
#include "stack/frame.h"

enum {
	MOST_BUCKETS = 1000000, /* one event with a wrong time must not fill the memory */
};

const struct fg_import_opts *fg_emitter_opts(const struct fg_emitter *emitter)
{
	return emitter->opts;
}

struct fg_intern *fg_emitter_names(struct fg_emitter *emitter)
{
	return emitter->names;
}

static struct fg_error *add_metric(struct fg_emitter *emitter, const struct fg_metric *description,
				   uint32_t *index)
{
	const struct fg_import_opts *opts = emitter->opts;
	struct fg_error *err = fg_metrics_add(&emitter->file.metrics, description,
					      fg_import_wanted_metric(opts), index);
	if (err || !opts->per_frame.frames)
		return err;
	struct fg_metric *metric = &emitter->file.metrics.items[*index];
	if (metric->rank != FG_NONE && !fg_per_frame_takes(&opts->per_frame, metric)) {
		metric->rank = FG_NONE;
		metric->not_per_frame = true;
	}
	return NULL;
}

struct fg_error *fg_emitter_metric(struct fg_emitter *emitter, struct fg_str name,
				   struct fg_str unit, uint32_t *metric)
{
	return add_metric(emitter, &(struct fg_metric){ .name = name, .unit = unit }, metric);
}

struct fg_error *fg_emitter_site(struct fg_emitter *emitter, const struct fg_symbol *symbols,
				 size_t count, uint32_t *site)
{
	emitter->file.on_android |= count && (fg_str_starts(symbols->module, "/system/") ||
					      fg_str_starts(symbols->module, "/apex/"));
	emitter->file.has_lines |= count && symbols[count - 1].file.len;
	return fg_sites_add(&emitter->sites, symbols, count, site);
}

void fg_emitter_start_time(struct fg_emitter *emitter, int64_t time)
{
	if (!emitter->file.started)
		emitter->file.first_time = time;
	emitter->file.started = true;
}

void fg_emitter_explain(struct fg_emitter *emitter, struct fg_str module, struct fg_str text)
{
	struct fg_import_file *file = &emitter->file;
	file->explanations.failed |= fg_intern(&file->explained, fg_module_name(module)) == FG_NONE;
	fg_buf_add(&file->explanations, text);
	fg_buf_putc(&file->explanations, '\0');
}

void fg_emitter_by_simpleperf(struct fg_emitter *emitter)
{
	emitter->file.by_simpleperf = true;
}

void fg_emitter_lost(struct fg_emitter *emitter, uint64_t count)
{
	emitter->file.lost += count;
}

void fg_emitter_fact(struct fg_emitter *emitter, enum fg_fact fact, struct fg_str value)
{
	emitter->file.facts[fact].len = 0;
	fg_buf_add(&emitter->file.facts[fact], value);
}

struct fg_error *fg_emitter_idle(struct fg_emitter *emitter)
{
	return fg_sink_flush(emitter->writer.sink);
}

struct fg_error *fg_emitter_check_metric(struct fg_emitter *emitter)
{
	const struct fg_import_file *file = &emitter->file;
	if (file->chosen == FG_NONE || file->folded || emitter->labeller.metric)
		return NULL;
	const struct fg_metric *metric = &file->metrics.items[file->chosen];
	struct fg_buf *name = &emitter->text;
	name->len = 0;
	fg_buf_add(name, metric->name);
	if (metric->unit.len && !emitter->opts->count_samples)
		fg_buf_printf(name, " in %.*s", FG_SHOW(metric->unit));
	if (!emitter->metric_file.len) {
		fg_buf_add(&emitter->metric_written, fg_buf_str(name));
		fg_buf_puts(&emitter->metric_file, file->name);
	}
	if (name->failed || emitter->metric_written.failed)
		return fg_error_no_memory();
	if (fg_str_equal(fg_buf_str(name), fg_buf_str(&emitter->metric_written)))
		return NULL;
	return fg_error_new("its metric, %s, cannot be added to the %s of %s; choose one with "
			    "--metric, or keep them apart with --labels metric",
			    fg_buf_cstr(name), fg_buf_cstr(&emitter->metric_written),
			    fg_buf_cstr(&emitter->metric_file));
}

struct fg_error *fg_emitter_write(struct fg_emitter *emitter, const struct fg_stack *stack)
{
	if (emitter->lines_written++ && emitter->wrote_differential != stack->differential)
		return fg_stack_kinds_mixed();
	emitter->wrote_differential = stack->differential;
	const struct fg_per_frame_opts *per_frame = &emitter->opts->per_frame;
	if (!per_frame->frames)
		return fg_writer_add(&emitter->writer, stack);
	struct fg_stack scaled = *stack;
	struct fg_error *err = fg_per_frame_scale(per_frame, &scaled);
	return err ? err : fg_writer_add(&emitter->writer, &scaled);
}

/* Counts a sample for its metric, and lets that become the chosen one if it is the best so far. */
static struct fg_error *count_sample(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	struct fg_import_file *file = &emitter->file;
	struct fg_metric *metric = &file->metrics.items[sample->metric];
	uint32_t best = file->chosen == FG_NONE ? FG_NONE : file->metrics.items[file->chosen].rank;
	if (metric->rank < best && (!file->streamed || file->chosen == FG_NONE)) {
		file->chosen = sample->metric;
		file->tally.total = file->tally.unresolved.count = 0;
		for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++)
			file->tally.truncated[cause].count = 0;
		if (!fg_emitter_writes_all(emitter))
			fg_profile_release(&file->profile);
		fg_held_lines_release(&file->held);
	}
	file->samples++;
	metric->seen = true;
	metric->summed |= !sample->count;
	metric->samples += sample->count;
	if (!emitter->opts->list)
		return NULL;
	struct fg_error *err = fg_weight_add(&metric->total, sample->weight);
	return err ? err : fg_weight_add(&metric->total_before, sample->before);
}

static bool is_chosen(const struct fg_import_file *file, uint32_t metric)
{
	return file->chosen != FG_NONE &&
	       fg_metric_same(&file->metrics.items[metric], &file->metrics.items[file->chosen]);
}

/* The steps that samples and folded lines share before they are built. */
static struct fg_error *admit(struct fg_emitter *emitter, struct fg_sample *sample, bool *admitted)
{
	const struct fg_import_opts *opts = emitter->opts;
	struct fg_error *err = count_sample(emitter, sample);
	const struct fg_metric *metric = &emitter->file.metrics.items[sample->metric];
	*admitted = !err && fg_timing_place(emitter, sample) && !opts->list &&
		    !metric->not_per_frame &&
		    (fg_emitter_writes_all(emitter) || is_chosen(&emitter->file, sample->metric));
	if (*admitted && opts->count_samples) {
		if (!sample->count || sample->differential)
			return fg_error_new("--weight samples: this input is summed already, and "
					    "does not say of how many samples");
		sample->weight = fg_weight_of(sample->count);
	}
	return *admitted && opts->per_frame.frames ? fg_per_frame_to_ticks(metric, sample) : err;
}

/* And those after: the flags add to the emitter's labels, */
static struct fg_error *finish_labels(struct fg_emitter *emitter)
{
	if (emitter->opts->per_frame.frames &&
	    (emitter->labeller.metric || fg_labels_series(fg_buf_str(&emitter->labels)).len))
		fg_labels_set(&emitter->labels, "unit", fg_str("ms"));
	struct fg_str rest = emitter->file.labels;
	for (struct fg_label label; fg_labels_next(&rest, &label);) {
		emitter->text.len = 0;
		fg_buf_add(&emitter->text, label.key);
		fg_labels_set(&emitter->labels, fg_buf_cstr(&emitter->text), label.value);
	}
	return emitter->labels.failed ? fg_error_no_memory() : fg_buf_error(&emitter->text);
}

/* and with `frames` those become a line. */
static struct fg_error *deliver(struct fg_emitter *emitter, const struct fg_sample *sample,
				const uint32_t *frames, uint32_t depth)
{
	struct fg_import_file *file = &emitter->file;
	struct fg_stack stack = {
		.labels = fg_buf_str(&emitter->labels),
		.frames = frames,
		.depth = depth,
		.differential = sample->differential,
		.weight = sample->weight,
		.before = sample->before,
	};
	if (!emitter->streams || !(emitter->opts->keep_order || (sample->has & FG_HAS_TIME)))
		return fg_profile_add(&file->profile, &stack);
	return fg_streaming_add(emitter, &stack);
}

static void add_id(struct fg_buf *text, char separator, bool known, int64_t id)
{
	fg_buf_putc(text, separator);
	if (known)
		fg_buf_signed(text, id);
	else
		fg_buf_putc(text, '?');
}

static bool push_name(struct fg_emitter *emitter, struct fg_str name)
{
	uint32_t id = fg_intern(emitter->names, name);
	return id != FG_NONE && FG_PUSH(&emitter->frames, id);
}

/* The command's name, with --pid and --tid as stackcollapse-perf.pl writes them. */
static bool push_root(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	const struct fg_import_opts *opts = emitter->opts;
	bool with_ids = opts->pid_in_root || opts->tid_in_root;
	if (!with_ids && (!sample->comm_is_root || !sample->comm.len || emitter->labeller.comm))
		return true;
	struct fg_buf *text = &emitter->text;
	text->len = 0;
	fg_field_add(text, sample->comm.len ? sample->comm : fg_str("?"));
	for (size_t i = 0; i < text->len; i++)
		if (fg_is_blank(text->data[i]))
			text->data[i] = '_';
	if (with_ids)
		add_id(text, '-', sample->has & FG_HAS_PID, sample->pid);
	if (opts->tid_in_root)
		add_id(text, '/', sample->has & FG_HAS_TID, sample->tid);
	return !text->failed && push_name(emitter, fg_buf_str(text));
}

static struct fg_error *build_frames(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	struct fg_ids *frames = &emitter->frames;
	frames->count = 0;
	bool marked = sample->truncation && emitter->opts->mark_truncated;
	if (!push_root(emitter, sample) || (marked && !push_name(emitter, fg_str("[truncated]"))))
		return fg_error_no_memory();
	for (size_t i = 0, last = sample->site_count - 1; i < sample->site_count; i++) {
		const struct fg_site *site = fg_sites_get(
			&emitter->sites, sample->sites[sample->leaf_first ? last - i : i]);
		if (frames->count + site->count > FG_MAX_DEPTH)
			return fg_stack_too_deep();
		if (!FG_RESERVE(frames, frames->count + site->count))
			return fg_error_no_memory();
		for (uint32_t j = 0; j < site->count; j++)
			frames->items[frames->count++] = site->frames[j];
	}
	return frames->count || push_name(emitter, fg_str(FG_UNKNOWN)) ? NULL
								       : fg_error_no_memory();
}

static struct fg_error *add_to_module(struct fg_module_weights *weights, uint32_t module,
				      fg_weight weight)
{
	if (module == FG_NONE || !FG_EXTEND(weights, (size_t)module + 1))
		return fg_error_no_memory();
	weights->items[module] += weight;
	return NULL;
}

static struct fg_error *tally(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	struct fg_import_tally *tally = &emitter->file.tally;
	struct fg_error *err = fg_weight_add(&tally->total, sample->weight);
	if (!err && sample->truncation)
		err = add_to_module(
			&tally->truncated[sample->truncation],
			fg_intern(&emitter->sites.modules, fg_module_name(sample->stops_in)),
			sample->weight);
	if (err || !sample->site_count)
		return err;
	uint32_t leaf = sample->sites[sample->leaf_first ? 0 : sample->site_count - 1];
	uint32_t module = fg_sites_get(&emitter->sites, leaf)->unresolved;
	return module == FG_NONE ? NULL : add_to_module(&tally->unresolved, module, sample->weight);
}

static struct fg_error *add_uncut(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	struct fg_sample taken = *sample; /* the flags may change its time and weight */
	bool admitted;
	struct fg_error *err = admit(emitter, &taken, &admitted);
	if (err || !admitted)
		return err;
	if (emitter->opts->meta.tids.count && (taken.has & FG_HAS_TID))
		fg_meta_name_thread(&emitter->opts->meta, taken.tid, &taken.comm);
	if (emitter->sites.java.on_art && !taken.tidied)
		err = fg_java_tidy(&emitter->sites, &taken);
	if (!err && is_chosen(&emitter->file, taken.metric))
		err = tally(emitter, &taken);
	if (!err)
		err = build_frames(emitter, &taken);
	if (err)
		return err;
	emitter->labels.len = 0;
	emitter->samples_labelled++;
	fg_labeller_write(&emitter->labeller, &taken, &emitter->file.metrics.items[taken.metric],
			  &emitter->labels);
	err = finish_labels(emitter);
	return err ? err : deliver(emitter, &taken, emitter->frames.items, emitter->frames.count);
}

struct fg_error *fg_emitter_add(struct fg_emitter *emitter, const struct fg_sample *sample)
{
	if (!sample->unit_duration || !(sample->has & FG_HAS_TIME))
		return add_uncut(emitter, sample);
	struct fg_sample piece = *sample;
	fg_weight rest = sample->weight;
	for (size_t pieces = 0; pieces < MOST_BUCKETS; pieces++) {
		int64_t span = fg_timing_until_bound(emitter, piece.time);
		bool last = span == INT64_MAX || piece.time > INT64_MAX / 2 - span;
		piece.weight =
			last ? rest : FG_MIN(rest, fg_weight_of(span) / sample->unit_duration);
		struct fg_error *err = add_uncut(emitter, &piece);
		rest -= piece.weight;
		if (err || !rest)
			return err;
		piece.time += span;
	}
	return fg_error_new("one event lasts over the limit of 1,000,000 time buckets; give a "
			    "longer --time-bucket, or a range with --time");
}

static struct fg_error *read_labels(struct fg_emitter *emitter, struct fg_str labels)
{
	struct fg_last_labels *last = &emitter->file.last_labels;
	last->text.len = 0;
	fg_buf_add(&last->text, labels);
	last->timed = fg_labels_time(labels, &last->time);
	last->rewritten = false;

	struct fg_metric metric = { 0 };
	struct fg_str series = fg_labels_series(labels);
	fg_labels_get(series, "metric", &metric.name);
	fg_labels_get(series, "unit", &metric.unit);
	fg_labels_get(series, "side", &metric.side);
	return last->text.failed ? fg_error_no_memory()
				 : add_metric(emitter, &metric, &last->metric);
}

static struct fg_error *rewrite_labels(struct fg_emitter *emitter, struct fg_str labels,
				       const struct fg_sample *sample)
{
	const struct fg_import_opts *opts = emitter->opts;
	emitter->file.last_labels.rewritten = true;
	emitter->labels.len = 0;
	fg_buf_add(&emitter->labels, labels);
	if (opts->meta.tids.count)
		fg_meta_label_thread(&opts->meta, &emitter->labels);
	if (sample->has && (opts->relative_time || opts->time_bucket)) {
		emitter->text.len = 0;
		fg_time_format(&emitter->text, sample->time);
		fg_labels_set(&emitter->labels, "time", fg_buf_str(&emitter->text));
	}
	return finish_labels(emitter);
}

static struct fg_error *add_folded(void *context, const struct fg_stack *stack)
{
	struct fg_emitter *emitter = context;
	const struct fg_last_labels *last = &emitter->file.last_labels;
	bool same = emitter->file.folded && fg_str_equal(stack->labels, fg_buf_str(&last->text));
	emitter->file.folded = true;
	struct fg_error *err = same ? NULL : read_labels(emitter, stack->labels);
	struct fg_sample sample = {
		.metric = last->metric,
		.weight = stack->weight,
		.differential = stack->differential,
		.before = stack->before,
		.has = last->timed ? FG_HAS_TIME : 0,
		.time = last->time,
	};
	bool admitted = false;
	if (!err)
		err = admit(emitter, &sample, &admitted);
	if (!err && admitted && !last->rewritten)
		err = rewrite_labels(emitter, stack->labels, &sample);
	return err || !admitted ? err : deliver(emitter, &sample, stack->frames, stack->depth);
}

static struct fg_error *idle(void *emitter)
{
	return fg_emitter_idle(emitter);
}

struct fg_consumer fg_emitter_consumer(struct fg_emitter *emitter)
{
	return (struct fg_consumer){ add_folded, idle, emitter };
}
