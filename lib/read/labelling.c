#include "read/labelling.h"

#include "stack/frame.h"

struct fg_error *fg_labeller_init(struct fg_labeller *labeller, const struct fg_collapse_opts *opts)
{
	*labeller = (struct fg_labeller){
		.opts = opts,
		.metric = fg_collapse_labels_metric(opts),
		.comm = opts->full || fg_collapse_wants_label(opts, "comm"),
		.pid = opts->full || fg_collapse_wants_label(opts, "pid"),
		.tid = opts->full || fg_collapse_wants_label(opts, "tid"),
		.cpu = fg_collapse_wants_label(opts, "cpu"),
		.time = opts->time_bucket || fg_collapse_wants_label(opts, "time"),
		.found = fg_calloc(opts->labels.count, sizeof(bool)),
	};
	return labeller->found ? NULL : fg_error_no_memory();
}

void fg_labeller_release(struct fg_labeller *labeller)
{
	free(labeller->found);
	fg_buf_release(&labeller->key);
	fg_buf_release(&labeller->labels);
}

static void add_text(struct fg_buf *labels, const char *start, struct fg_str value)
{
	if (!value.len)
		return;
	fg_buf_puts(labels, start);
	fg_field_add(labels, value);
	fg_buf_putc(labels, ';');
}

static void add_number(struct fg_buf *labels, const char *start, int64_t value)
{
	fg_buf_puts(labels, start);
	fg_buf_signed(labels, value);
	fg_buf_putc(labels, ';');
}

/* A tag's key as a valid one that is neither ours nor taken by another tag. */
static const char *tag_key(struct fg_buf *key, struct fg_str raw, struct fg_str labels)
{
	key->len = 0;
	fg_buf_puts(key, fg_label_is_standard(raw) ? "tag." : "");
	for (size_t i = 0; i < raw.len; i++) {
		char pair[] = { '_', raw.data[i] };
		bool valid = fg_label_is_key(fg_str_from(FG_KEY(pair), i == 0));
		fg_buf_putc(key, pair[valid]);
	}
	fg_buf_puts(key, raw.len ? "" : "_");
	struct fg_str value;
	while (fg_labels_get(labels, fg_buf_cstr(key), &value) && fg_buf_reserve(key, 4)) {
		memmove(key->data + 4, key->data, key->len);
		memcpy(key->data, "tag.", 4);
		key->len += 4;
	}
	return fg_buf_cstr(key);
}

static void add_tags(struct fg_labeller *labeller, const struct fg_sample *sample,
		     struct fg_buf *labels)
{
	for (size_t i = 0; i < sample->tag_count; i++) {
		const char *key = tag_key(&labeller->key, sample->tags[i].key, fg_buf_str(labels));
		uint32_t id = fg_intern_find(&labeller->opts->labels, fg_str(key));
		if (id != FG_NONE)
			labeller->found[id] = true;
		if (labeller->key.failed)
			labels->failed = true;
		else if (id != FG_NONE || labeller->opts->all_labels)
			fg_labels_set(labels, key, sample->tags[i].value);
	}
}

static struct fg_error *finish(struct fg_labeller *labeller, struct fg_str extra)
{
	struct fg_buf *labels = &labeller->labels;
	if (labeller->opts->per_frame.frames &&
	    (labeller->metric || fg_labels_series(fg_buf_str(labels)).len))
		fg_labels_set(labels, "unit", fg_str("ms"));
	for (struct fg_label label; fg_labels_next(&extra, &label);) {
		labeller->key.len = 0;
		fg_buf_add(&labeller->key, label.key);
		fg_labels_set(labels, fg_buf_cstr(&labeller->key), label.value);
	}
	return labels->failed ? fg_error_no_memory() : fg_buf_error(&labeller->key);
}

struct fg_error *fg_labeller_write(struct fg_labeller *labeller, const struct fg_sample *sample,
				   const struct fg_metric *metric, struct fg_str extra)
{
	struct fg_buf *labels = &labeller->labels;
	labels->len = 0;
	labeller->used = true;
	labeller->had |= sample->has;
	labeller->had_comm |= sample->comm.len > 0;
	if (labeller->metric) {
		add_text(labels, "@metric=", metric->name);
		if (!labeller->opts->count_samples)
			add_text(labels, "@unit=", metric->unit);
	}
	if (labeller->comm)
		add_text(labels, "@comm=", sample->comm);
	if (labeller->pid && (sample->has & FG_HAS_PID))
		add_number(labels, "@pid=", sample->pid);
	if (labeller->tid && (sample->has & FG_HAS_TID))
		add_number(labels, "@tid=", sample->tid);
	if (labeller->cpu && (sample->has & FG_HAS_CPU))
		add_number(labels, "@cpu=", sample->cpu);
	if (labeller->time && (sample->has & FG_HAS_TIME)) {
		fg_buf_puts(labels, "@time=");
		fg_time_format(labels, sample->time);
		fg_buf_putc(labels, ';');
	}
	if (sample->state) {
		add_text(labels, "@" FG_STATE_KEY "=", fg_str(fg_thread_state_name(sample->state)));
		labeller->had_state = true;
	}
	if (labeller->opts->all_labels || labeller->opts->labels.count)
		add_tags(labeller, sample, labels);
	return finish(labeller, extra);
}

struct fg_error *fg_labeller_rewrite(struct fg_labeller *labeller, struct fg_str own,
				     const int64_t *time, struct fg_str extra)
{
	struct fg_buf *labels = &labeller->labels;
	labels->len = labeller->key.len = 0;
	fg_buf_add(labels, own);
	if (labeller->opts->meta.tids.count)
		fg_meta_label_thread(&labeller->opts->meta, labels);
	if (time) {
		fg_time_format_exact(&labeller->key, *time);
		fg_labels_set(labels, "time", fg_buf_str(&labeller->key));
	}
	return finish(labeller, extra);
}

static bool was_found(const struct fg_labeller *labeller, uint32_t id)
{
	struct fg_str key = labeller->opts->labels.items[id];
	unsigned bit = fg_str_is(key, "pid")	? FG_HAS_PID
		       : fg_str_is(key, "tid")	? FG_HAS_TID
		       : fg_str_is(key, "cpu")	? FG_HAS_CPU
		       : fg_str_is(key, "time") ? FG_HAS_TIME
						: 0;
	return labeller->found[id] || (labeller->had & bit) || fg_str_is(key, "metric") ||
	       fg_str_is(key, "unit") || (fg_str_is(key, "comm") && labeller->had_comm) ||
	       (fg_str_is(key, FG_STATE_KEY) && labeller->had_state);
}

void fg_labeller_report(const struct fg_labeller *labeller)
{
	const struct fg_collapse_opts *opts = labeller->opts;
	if (!labeller->used)
		return;
	for (uint32_t id = 0; id < opts->labels.count; id++)
		if (!was_found(labeller, id))
			fg_warn(opts->log,
				"no sample has the label '%s'; --labels all shows those it has%s",
				opts->labels.items[id].data,
				fg_label_is_standard(opts->labels.items[id])
					? ", and perf script -F chooses those in its text"
					: "");
	if ((opts->pid_in_root || opts->tid_in_root) && !(labeller->had & FG_HAS_PID))
		fg_warn(opts->log, "no sample has a process id, so '?' stands for it; perf script "
				   "-F +pid prints it");
}
