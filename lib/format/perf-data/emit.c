#include "format/perf-data/emit.h"

#include "format/perf-data/ending.h"
#include "format/shared/perf-names.h"

/* Decides where the time of --off-cpu comes from. */
static struct fg_error *prepare_off_cpu(struct fg_perf_output *output,
					const struct fg_perf_batch *batch)
{
	bool has_sums = false, has_switch_ins = false;
	const struct fg_perf_event *event = batch->first_event, *switch_out = NULL;
	for (size_t left = batch->event_count; left--; event = left ? event->next : NULL) {
		has_sums |= event->role == FG_PERF_OFF_CPU;
		has_switch_ins |= event->attr.context_switch && event->attr.sample_id_all &&
				  (event->attr.sample_type & PERF_SAMPLE_TIME);
		if (event->role == FG_PERF_SWITCH_OUT && !switch_out)
			switch_out = event;
	}
	const struct fg_simpleperf *simpleperf = fg_perf_simpleperf(output->places);
	has_switch_ins |= simpleperf->traced_off_cpu;
	if (simpleperf->recorded && !(switch_out && has_switch_ins))
		return fg_error_new("--off-cpu needs the stack of every thread that leaves a CPU: "
				    "record with simpleperf record --trace-offcpu -e cpu-clock -g");
	if (!has_sums && !switch_out)
		return fg_error_new(
			"--off-cpu needs the stack of every thread that leaves a CPU: "
			"record with -e sched:sched_switch --switch-events -g and no -F "
			"or -c, or with --off-cpu");
	if (!has_sums && !has_switch_ins)
		return fg_error_new("--off-cpu needs to know when each thread runs again, and a "
				    "count of switches does not tell: add --switch-events to perf "
				    "record");
	output->wait_event = has_sums ? NULL : switch_out;
	output->waits.emitter = output->emitter;
	struct fg_str name = fg_str(FG_OFF_CPU_METRIC);
	return fg_emitter_metric(output->emitter, name, fg_perf_event_unit(name),
				 &output->waits.metric);
}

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
	const struct fg_format_wants *wants = &output->emitter->wants;
	struct fg_error *err = NULL;
	if (wants->waits && !output->event_count && batch->event_count)
		err = prepare_off_cpu(output, batch);
	for (; !err && output->event_count < batch->event_count; output->event_count++) {
		struct fg_perf_event *event =
			output->last_event ? output->last_event->next : batch->first_event;
		output->last_event = event;
		event->metric = FG_NONE;
		if (event->role != FG_PERF_DUMMY && event != output->wait_event)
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
	}
}

static void count_guess(struct fg_perf_output *output, struct fg_perf_module *module)
{
	module->guessed_stacks += module->last_guess != output->stacks;
	module->last_guess = output->stacks;
}

/* Sets what a sample has from its stack, and resets the rest. */
static struct fg_error *set_stack(struct fg_perf_output *output, const struct fg_perf_item *item,
				  struct fg_perf_place *const *frames, struct fg_sample *sample)
{
	if (!FG_RESERVE(&output->sites, item->depth))
		return fg_error_no_memory();
	output->stacks++;
	for (size_t i = 0; i < item->depth; i++) {
		struct fg_perf_place *place = frames[i];
		if (!place->has_site) {
			struct fg_error *err =
				fg_perf_places_name(output->places, place, output->emitter);
			if (err)
				return err;
		}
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
	fg_perf_judge_ending(frames, item->depth, item->limit, sample);
	return NULL;
}

static struct fg_error *emit_sample(struct fg_perf_output *output, const struct fg_perf_item *item,
				    struct fg_sample *sample)
{
	const struct fg_perf_fields *fields = &item->fields;
	sample->metric = fields->event->metric;
	sample->weight = fg_weight_of(fields->period);
	sample->count = !fields->summed;
	sample->has = fields->has;
	sample->pid = fields->pid;
	sample->tid = fields->tid;
	sample->cpu = fields->cpu;
	sample->time = fields->has & FG_HAS_TIME ? (int64_t)fields->time : 0;
	if (fields->has & FG_HAS_TIME)
		fg_emitter_start_time(output->emitter, sample->time);
	/* Older Android kernels do not say when a thread runs again, but its next sample does. */
	if (output->wait_event && fg_perf_simpleperf(output->places)->traced_off_cpu) {
		struct fg_error *err = fg_perf_waits_end(&output->waits, sample->tid, sample->time);
		if (err)
			return err;
	}
	if (fields->event != output->wait_event)
		return sample->metric == FG_NONE ? NULL : fg_emitter_add(output->emitter, sample);
	/* An idle CPU is not a thread that waits, and one that has exited never runs again. */
	return fields->tid > 0 && !item->context.exited
		       ? fg_perf_waits_begin(&output->waits, sample)
		       : NULL;
}

static struct fg_error *emit_items(struct fg_perf_output *output, const struct fg_perf_batch *batch,
				   struct fg_perf_place *const *frames)
{
	struct fg_error *err = NULL;
	struct fg_sample sample = { 0 };
	for (size_t i = 0; !err && i < batch->count; i++) {
		const struct fg_perf_item *item = &batch->items[i];
		if (item->kind == FG_PERF_ITEM_SWITCH_IN) {
			err = fg_perf_waits_end(&output->waits, item->fields.tid,
						(int64_t)item->fields.time);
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

struct fg_error *fg_perf_emit(struct fg_perf_output *output, const struct fg_perf_batch *batch,
			      struct fg_perf_place *const *frames)
{
	struct fg_error *err = declare_events(output, batch);
	if (!err)
		err = emit_items(output, batch, frames);
	if (err)
		return fg_error_at(err, "%s", output->name);
	return batch->idle ? fg_emitter_idle(output->emitter) : NULL;
}

void fg_perf_output_release(struct fg_perf_output *output)
{
	fg_perf_waits_release(&output->waits);
	free(output->sites.items);
}
