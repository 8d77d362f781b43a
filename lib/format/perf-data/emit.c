#include "format/perf-data/emit.h"

#include "base/os.h"
#include "format/perf-data/ending.h"
#include "format/shared/perf-names.h"

/* Sampled by frequency with --no-period, each sample weighs 1, of no unit. */
static struct fg_str unit_of(const struct fg_perf_event *event)
{
	bool weighed = !event->attr.freq || event->role == FG_PERF_OFF_CPU ||
		       (event->attr.sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ));
	return weighed ? fg_perf_event_unit(event->name) : fg_str("");
}

static struct fg_error *declare_events(struct fg_perf_output *output,
				       const struct fg_perf_batch *batch)
{
	struct fg_error *err = NULL;
	if (!output->event_count && batch->event_count)
		err = fg_perf_switches_start(&output->switches, output->emitter, batch->first_event,
					     batch->event_count, fg_perf_simpleperf(output->places),
					     output->streamed);
	for (; !err && output->event_count < batch->event_count; output->event_count++) {
		struct fg_perf_event *event =
			output->last_event ? output->last_event->next : batch->first_event;
		output->last_event = event;
		event->metric = FG_NONE;
		if (event->role != FG_PERF_DUMMY &&
		    !fg_perf_switches_consume(&output->switches, event))
			err = fg_emitter_metric(output->emitter, event->name, unit_of(event),
						&event->metric);
	}
	return err;
}

static void count_nameless(struct fg_perf_output *output, struct fg_perf_module *module)
{
	if (module && module->last_stack != output->stacks) {
		module->last_stack = output->stacks;
		module->nameless_stacks++;
		module->nameless_version = module->version;
	}
}

static void count_guess(struct fg_perf_output *output, struct fg_perf_module *module)
{
	module->guessed_stacks += module->last_guess != output->stacks;
	module->last_guess = output->stacks;
}

static struct fg_error *name(struct fg_perf_output *output, const struct fg_perf_item *item,
			     struct fg_perf_place **place)
{
	return fg_perf_place_is_open(*place)
		       ? fg_perf_jit_name(&output->jits, output->places, output->emitter, item,
					  place)
		       : fg_perf_places_name(output->places, *place, output->emitter);
}

/* Sets what a sample has from its stack, and resets the rest. */
static struct fg_error *set_stack(struct fg_perf_output *output, const struct fg_perf_item *item,
				  struct fg_perf_place **frames, struct fg_sample *sample)
{
	if (!FG_RESERVE(&output->sites, item->depth))
		return fg_error_no_memory();
	output->stacks++;
	for (size_t i = 0; i < item->depth; i++) {
		struct fg_error *err = fg_perf_place_is_named(frames[i], item)
					       ? NULL
					       : name(output, item, &frames[i]);
		if (err)
			return err;
		const struct fg_perf_place *place = frames[i];
		if (!place->has_symbol)
			count_nameless(output, place->key.module);
		if (place->is_guess)
			count_guess(output, place->key.module);
		output->sites.items[i] = place->site;
	}
	if (item->depth && frames[0]->key.module) {
		frames[0]->key.module->leaves++;
		frames[0]->key.module->nameless_leaves += !frames[0]->has_symbol;
	}
	*sample = (struct fg_sample){
		.sites = output->sites.items,
		.site_count = item->depth,
		.leaf_first = true,
		.comm = item->context.comm,
		.comm_is_root = true,
	};
	fg_perf_judge_ending(frames, item, sample);
	return NULL;
}

static void set_moment(struct fg_sample *sample, const struct fg_perf_fields *fields)
{
	sample->has = fields->has;
	sample->pid = fields->pid;
	sample->tid = fields->tid;
	sample->cpu = fields->cpu;
	sample->time = fields->has & FG_HAS_TIME ? (int64_t)fields->time : 0;
}

static struct fg_error *emit_sample(struct fg_perf_output *output, const struct fg_perf_item *item,
				    struct fg_sample *sample)
{
	const struct fg_perf_fields *fields = &item->fields;
	sample->metric = fields->event->metric;
	sample->weight = fg_weight_of(fields->period);
	sample->count = !fields->summed;
	set_moment(sample, fields);
	struct fg_error *err = NULL;
	/* A thread that has exited leaves its CPU once more, and never runs again. */
	if (fields->event != output->switches.wait_event || !item->context.exited)
		err = fg_perf_switches_sample(&output->switches, fields->event, sample);
	if (fields->has & FG_HAS_TIME)
		fg_emitter_start_time(output->emitter, sample->time);
	return err || sample->metric == FG_NONE ? err : fg_emitter_add(output->emitter, sample);
}

static struct fg_error *emit_change(struct fg_perf_output *output, const struct fg_perf_item *item)
{
	struct fg_sample moment = { .comm = item->context.comm };
	set_moment(&moment, &item->fields);
	return output->switches.sums_event
		       ? NULL
		       : fg_perf_waits_apply(&output->switches.waits, item->change, &moment);
}

static struct fg_error *emit_items(struct fg_perf_output *output, const struct fg_perf_batch *batch,
				   struct fg_perf_place **frames)
{
	struct fg_error *err = NULL;
	struct fg_sample sample = { 0 };
	for (size_t i = 0; !err && i < batch->count; i++) {
		const struct fg_perf_item *item = &batch->items[i];
		if (item->kind == FG_PERF_ITEM_CHANGE) {
			err = emit_change(output, item);
			continue;
		}
		if (item->kind != FG_PERF_ITEM_MEMBER)
			err = set_stack(output, item,
					item->depth ? frames + item->first_frame : NULL, &sample);
		if (!err && item->kind != FG_PERF_ITEM_LEADER)
			err = emit_sample(output, item, &sample);
	}
	return err;
}

/* Samples keep their order, so all wait from the first that is in a JIT. */
static bool must_hold(const struct fg_perf_output *output, const struct fg_perf_batch *batch,
		      struct fg_perf_place **frames)
{
	if (!output->places->modules->opts->ongoing || output->emitter->wants.watched)
		return false;
	for (size_t i = 0; !output->held.log.len && i < batch->count; i++)
		for (size_t j = 0; j < batch->items[i].depth; j++)
			if (fg_perf_place_is_open(frames[batch->items[i].first_frame + j]))
				return true;
	return output->held.log.len;
}

/* What can be named is named now, while the program still runs. */
static struct fg_error *hold_item(struct fg_perf_output *output, const struct fg_perf_item *item,
				  struct fg_perf_place **frames)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < item->depth; i++)
		if (fg_perf_place_is_open(frames[i]))
			err = fg_perf_jit_follow(&output->jits, item, frames[i]);
		else if (!frames[i]->has_site)
			err = fg_perf_places_name(output->places, frames[i], output->emitter);
	return err || fg_perf_held_add(&output->held, item, frames) ? err : fg_error_no_memory();
}

struct fg_error *fg_perf_emit_held(struct fg_perf_output *output)
{
	struct fg_perf_held *held = &output->held;
	struct fg_perf_batch batch = { 0 };
	struct fg_error *err = NULL;
	output->jits.since = UINT64_MAX;
	while (!err && held->taken < held->log.len)
		err = fg_perf_held_take(held, &batch)
			      ? emit_items(output, &batch, held->frames.items)
			      : fg_error_no_memory();
	free(batch.items);
	fg_perf_held_release(held);
	return err ? fg_error_at(err, "%s", output->name) : NULL;
}

struct fg_error *fg_perf_emit(struct fg_perf_output *output, const struct fg_perf_batch *batch,
			      struct fg_perf_place **frames)
{
	struct fg_error *err = declare_events(output, batch);
	output->jits.since = fg_clock_ns();
	if (must_hold(output, batch, frames))
		for (const struct fg_perf_item *item = batch->items;
		     !err && item < batch->items + batch->count; item++)
			err = hold_item(output, item,
					item->depth ? frames + item->first_frame : NULL);
	else if (!err)
		err = emit_items(output, batch, frames);
	if (err)
		return fg_error_at(err, "%s", output->name);
	return batch->idle ? fg_emitter_idle(output->emitter) : NULL;
}

void fg_perf_output_release(struct fg_perf_output *output)
{
	fg_perf_waits_release(&output->switches.waits);
	free(output->jits.answers);
	fg_perf_held_release(&output->held);
	free(output->sites.items);
}
