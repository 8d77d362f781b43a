#include "format/perf-data/batch.h"

#include "format/perf-data/switches.h"

enum {
	BATCH_ITEMS = 512,
	BATCH_BYTES = 4 << 20,
};

static struct fg_error *too_short(void)
{
	return fg_error_new("a damaged record: it is too short for its event's fields");
}

/* What a counter has counted since its last sample. An inherited one counts for each thread. */
static struct fg_error *advance_counter(struct fg_perf_batcher *batcher,
					const struct fg_perf_fields *sample, uint64_t id,
					uint64_t *value)
{
	uint64_t key[] = { id, sample->event->attr.inherit ? sample->tid : 0 };
	uint32_t number = fg_intern(&batcher->counters, FG_KEY(key));
	if (number == FG_NONE || !FG_EXTEND(&batcher->counter_values, (size_t)number + 1))
		return fg_error_no_memory();
	uint64_t before = batcher->counter_values.items[number];
	batcher->counter_values.items[number] = *value;
	*value -= before <= *value ? before : 0;
	return NULL;
}

/* Turns the last item, a sample that read counters, into an item for each that has advanced. */
static struct fg_error *add_members(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch)
{
	struct fg_perf_recording *recording = batcher->order.recording;
	struct fg_perf_item *leader = &batch->items[batch->count - 1];
	struct fg_perf_item member = {
		.kind = FG_PERF_ITEM_MEMBER,
		.fields = leader->fields,
		.context = { .comm = leader->context.comm, .exited = leader->context.exited },
	};
	const struct fg_perf_fields sample = leader->fields;
	bool by_period = recording->simpleperf.recorded; /* its other events only count */
	leader->kind = by_period ? FG_PERF_ITEM_SAMPLE : FG_PERF_ITEM_LEADER;
	uint64_t id;
	while (fg_perf_next_counter(sample.event, &member.fields.counters, &id,
				    &member.fields.period)) {
		struct fg_error *err = advance_counter(batcher, &sample, id, &member.fields.period);
		if (err)
			return err;
		member.fields.event = fg_perf_events_find(&recording->events, id);
		recording->ownerless_samples += !member.fields.event;
		if (by_period && member.fields.event == sample.event)
			continue;
		if (member.fields.event && member.fields.period && !FG_PUSH(batch, member))
			return fg_error_no_memory();
	}
	return NULL;
}

static struct fg_error *add_sample(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch,
				   const struct fg_perf_timed *timed)
{
	if (!FG_RESERVE(batch, batch->count + 1))
		return fg_error_no_memory();
	struct fg_perf_item *item = &batch->items[batch->count];
	*item = (struct fg_perf_item){ .kind = FG_PERF_ITEM_SAMPLE, .chunk = timed->record.chunk };
	if (!fg_perf_sample_parse(timed->event, &timed->record, &item->fields))
		return too_short();
	if (timed->event->role == FG_PERF_OFF_CPU)
		fg_perf_tasks_order_ids(&batcher->tasks, &item->fields);
	struct fg_error *err =
		fg_perf_tasks_context(&batcher->tasks, &item->fields, &item->context);
	if (err)
		return err;
	fg_perf_chunk_hold(item->chunk);
	batch->count++;
	return item->fields.counters.len ? add_members(batcher, batch) : NULL;
}

static bool follows_threads(struct fg_perf_batcher *batcher)
{
	const struct fg_perf_events *events = &batcher->order.recording->events;
	while (batcher->events_seen < events->count)
		batcher->wall |=
			fg_perf_wants_wall(batcher->wants, events->items[batcher->events_seen++]);
	return batcher->wall || batcher->wants->waits;
}

/* `fields` are the record's trailer, and get the thread that it is about, if that is another. */
static enum fg_perf_change change_of(const struct fg_perf_record *record,
				     struct fg_perf_fields *fields)
{
	struct fg_cursor body = { .rest = record->body };
	switch (record->type) {
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
			return FG_PERF_SWITCHED_IN;
		return record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? FG_PERF_PREEMPTED
									  : FG_PERF_BLOCKED;
	case PERF_RECORD_COMM:
		fields->pid = (int32_t)fg_take_u32(&body);
		fields->tid = (int32_t)fg_take_u32(&body);
		return fields->time && (record->misc & PERF_RECORD_MISC_COMM_EXEC)
			       ? FG_PERF_EXECUTED
			       : FG_PERF_NAMED;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		fields->pid = (int32_t)fg_take_u32(&body);
		fg_take_u32(&body);
		fields->tid = (int32_t)fg_take_u32(&body);
		if (!fields->time)
			return FG_PERF_NAMED;
		if (record->type == PERF_RECORD_EXIT)
			return FG_PERF_EXITED;
		return record->misc & PERF_RECORD_MISC_FORK_EXEC ? FG_PERF_NAMED : FG_PERF_FORKED;
	case PERF_RECORD_LOST:
		fg_take_u64(&body);
		return fg_take_u64(&body) ? FG_PERF_RECORDS_LOST : FG_PERF_TIME_PASSED;
	default:
		return FG_PERF_TIME_PASSED;
	}
}

static struct fg_error *add_change(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch,
				   const struct fg_perf_timed *timed)
{
	uint32_t type = timed->record.type;
	if (!timed->event || type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 ||
	    type == PERF_RECORD_KSYMBOL || !follows_threads(batcher))
		return NULL;
	struct fg_perf_item item = { .kind = FG_PERF_ITEM_CHANGE };
	bool whole = fg_perf_trailer_parse(timed->event, &timed->record, &item.fields);
	item.change = change_of(&timed->record, &item.fields);
	if (!whole && item.change == FG_PERF_SWITCHED_IN)
		return too_short();
	if ((!batcher->wall && item.change != FG_PERF_SWITCHED_IN) ||
	    (!item.fields.time && item.change != FG_PERF_NAMED))
		return NULL;
	struct fg_error *err =
		fg_perf_tasks_comm(&batcher->tasks, item.fields.tid, &item.context.comm);
	return err || FG_PUSH(batch, item) ? err : fg_error_no_memory();
}

static struct fg_error *settle_events(struct fg_perf_batcher *batcher)
{
	struct fg_perf_events *events = &batcher->order.recording->events;
	size_t named = events->named;
	struct fg_error *err = named < events->count ? fg_perf_events_settle(events) : NULL;
	for (; named < events->named; named++)
		batcher->tasks.keep_exited |= events->items[named]->role == FG_PERF_OFF_CPU;
	return err;
}

static struct fg_error *add_record(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch,
				   const struct fg_perf_timed *timed)
{
	uint32_t type = timed->record.type;
	/* Only what the kernel wrote is sure to come after all that names the events. */
	struct fg_error *err =
		type == PERF_RECORD_SAMPLE || timed->time ? settle_events(batcher) : NULL;
	if (err)
		return err;
	if (type == FG_PERF_RECORD_DEFERRED_CHAIN)
		return fg_perf_deferred_join(&batcher->deferred, batch, timed);
	size_t first = batch->count;
	if (type == PERF_RECORD_SAMPLE)
		err = add_sample(batcher, batch, timed);
	else if (!(err = fg_perf_tasks_apply(&batcher->tasks, &timed->record)))
		err = add_change(batcher, batch, timed);
	return err ? err : fg_perf_deferred_hold(&batcher->deferred, batch, first);
}

static struct fg_error *gather(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch,
			       const atomic_bool *stop)
{
	struct fg_perf_order *order = &batcher->order;
	for (size_t bytes = 0; batch->count < BATCH_ITEMS && bytes < BATCH_BYTES && !*stop;) {
		struct fg_perf_timed timed;
		bool got;
		struct fg_error *err = fg_perf_order_next(order, &timed, &got);
		if (!err && order->ended)
			err = fg_perf_deferred_finish(&batcher->deferred, batch);
		if (err || order->ended)
			return err ? err : settle_events(batcher);
		batch->idle = !got;
		if (!got && (batch->count || batcher->unflushed))
			break;
		if (!got)
			continue;
		bytes += timed.record.body.len;
		err = add_record(batcher, batch, &timed);
		fg_perf_chunk_drop(timed.record.chunk);
		if (err)
			return fg_perf_input_blame(order->input, &timed.record, err);
	}
	return NULL;
}

struct fg_error *fg_perf_batch_fill(struct fg_perf_batcher *batcher, struct fg_perf_batch *batch,
				    const atomic_bool *stop, bool *last)
{
	const struct fg_perf_recording *recording = batcher->order.recording;
	batch->count = batch->arch.len = 0;
	struct fg_error *err = gather(batcher, batch, stop);
	batcher->unflushed = !batch->idle;
	batch->event_count = recording->events.named;
	batch->first_event = batch->event_count ? recording->events.items[0] : NULL;
	fg_buf_add(&batch->arch, fg_buf_str(&recording->arch));
	*last = batcher->order.ended;
	return err ? err : fg_buf_error(&batch->arch);
}

void fg_perf_batcher_release(struct fg_perf_batcher *batcher)
{
	fg_perf_deferred_release(&batcher->deferred);
	fg_perf_order_release(&batcher->order);
	fg_perf_tasks_release(&batcher->tasks);
	fg_intern_release(&batcher->counters);
	free(batcher->counter_values.items);
}
