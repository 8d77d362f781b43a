#include "read/delivery.h"

#include "read/per-frame.h"
#include "stack/span.h"

enum {
	MOST_HELD = 10000,
};

static struct fg_error *from_consumer(struct fg_delivery *delivery, struct fg_error *err)
{
	delivery->consumer_failed |= err != NULL;
	return err;
}

static struct fg_error *scale_per_frame(struct fg_delivery *delivery, struct fg_stack *line)
{
	int64_t time;
	if (!delivery->scaled_spans && fg_labels_span_unit(line->labels) &&
	    fg_labels_time(line->labels, &time)) {
		delivery->scaled_spans = true;
		fg_warn(delivery->opts->log,
			"--per-frame shortens the spans that it divides, so a later selection by "
			"time would cut them wrongly; give --time or --time-bucket here");
	}
	return fg_per_frame_scale(&delivery->opts->per_frame, line);
}

static struct fg_error *pass_on(void *context, const struct fg_stack *line)
{
	struct fg_delivery *delivery = context;
	if (delivery->count++ && delivery->differential != line->differential)
		return fg_stack_kinds_mixed();
	delivery->differential = line->differential;
	struct fg_stack scaled = *line;
	struct fg_error *err =
		delivery->opts->per_frame.frames ? scale_per_frame(delivery, &scaled) : NULL;
	return err ? err
		   : from_consumer(delivery,
				   delivery->consumer.add(delivery->consumer.context, &scaled));
}

struct fg_error *fg_delivery_idle(struct fg_delivery *delivery)
{
	return from_consumer(delivery, fg_consumer_idle(&delivery->consumer));
}

/* Refuses to add the file's chosen metric to another of an earlier file. */
static struct fg_error *check_metric(struct fg_delivery *delivery,
				     const struct fg_delivery_file *file)
{
	const struct fg_metric *metric = fg_metrics_chosen(&file->metrics);
	if (!metric || file->folded || fg_collapse_labels_metric(delivery->opts))
		return NULL;
	struct fg_buf name = { 0 };
	fg_buf_add(&name, metric->name);
	if (metric->unit.len && !delivery->opts->count_samples)
		fg_buf_printf(&name, " in %.*s", FG_SHOW(metric->unit));
	if (!delivery->metric_file.len) {
		fg_buf_add(&delivery->metric, fg_buf_str(&name));
		fg_buf_puts(&delivery->metric_file, file->name);
	}
	struct fg_error *err = NULL;
	if (name.failed || delivery->metric.failed)
		err = fg_error_no_memory();
	else if (!fg_str_equal(fg_buf_str(&name), fg_buf_str(&delivery->metric)))
		err = fg_error_new(
			"its metric, %s, cannot be added to the %s of %s; choose one with "
			"--metric, or keep them apart with --labels metric",
			fg_buf_cstr(&name), fg_buf_cstr(&delivery->metric),
			fg_buf_cstr(&delivery->metric_file));
	fg_buf_release(&name);
	return err;
}

static struct fg_error *hold(struct fg_delivery *delivery, struct fg_stack line)
{
	size_t size = line.depth * sizeof(*line.frames);
	uint32_t *frames = fg_arena_alloc(&delivery->held_parts, size);
	line.labels.data = fg_arena_copy(&delivery->held_parts, line.labels);
	if (!frames || !line.labels.data)
		return fg_error_no_memory();
	line.frames = memcpy(frames, line.frames, size);
	return FG_PUSH(&delivery->held, line) ? NULL : fg_error_no_memory();
}

static struct fg_error *settle(struct fg_delivery *delivery, struct fg_delivery_file *file)
{
	struct fg_error *err = check_metric(delivery, file);
	file->metrics.settled = true;
	for (size_t i = 0; !err && i < delivery->held.count; i++)
		err = pass_on(delivery, &delivery->held.items[i]);
	delivery->held.count = 0;
	return err;
}

struct fg_error *fg_delivery_add(struct fg_delivery *delivery, struct fg_delivery_file *file,
				 const struct fg_stack *line, bool timed)
{
	const struct fg_collapse_opts *opts = delivery->opts;
	bool at_once = (opts->input && opts->input->wants.one_program) || opts->keep_order ||
		       (timed && delivery->streams);
	if (!at_once)
		return fg_profile_add(&delivery->pending, line);
	if (file->metrics.settled)
		return pass_on(delivery, line);
	if (delivery->held.count < MOST_HELD && fg_metrics_may_change(&file->metrics))
		return hold(delivery, *line);
	struct fg_error *err = settle(delivery, file);
	return err ? err : pass_on(delivery, line);
}

struct fg_error *fg_delivery_commit(struct fg_delivery *delivery, struct fg_delivery_file *file)
{
	struct fg_error *err = settle(delivery, file);
	return err ? err : fg_profile_absorb(&delivery->merged, &delivery->pending);
}

void fg_delivery_discard(struct fg_delivery *delivery)
{
	fg_profile_release(&delivery->pending);
	delivery->held.count = 0;
	fg_arena_release(&delivery->held_parts);
}

struct fg_error *fg_delivery_flush(struct fg_delivery *delivery, struct fg_sink *sink)
{
	struct fg_consumer onward = { pass_on, NULL, delivery };
	struct fg_error *err = fg_profile_each_sorted(&delivery->merged, &onward, sink);
	fg_profile_release(&delivery->merged);
	return err;
}

void fg_delivery_release(struct fg_delivery *delivery)
{
	fg_delivery_discard(delivery);
	fg_profile_release(&delivery->merged);
	free(delivery->held.items);
	fg_buf_release(&delivery->metric);
	fg_buf_release(&delivery->metric_file);
}
