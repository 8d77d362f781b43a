#include "format/perf-data/events.h"

struct fg_error *fg_perf_events_add_id(struct fg_perf_events *events, uint32_t index, uint64_t id)
{
	uint32_t number = fg_intern(&events->ids, FG_KEY(id));
	if (number == FG_NONE || !FG_EXTEND(&events->owners, (size_t)number + 1))
		return fg_error_no_memory();
	events->owners.items[number] = index;
	return NULL;
}

struct fg_error *fg_perf_events_add(struct fg_perf_events *events, struct fg_str attr,
				    struct fg_str ids)
{
	if (attr.len < PERF_ATTR_SIZE_VER0)
		return fg_error_new("an event's description is too short");
	struct fg_perf_event *event = fg_arena_alloc(&events->arena, sizeof(*event));
	if (!event || !FG_PUSH(events, event))
		return fg_error_no_memory();
	*event = (struct fg_perf_event){ 0 };
	memcpy(&event->attr, attr.data, FG_MIN(attr.len, sizeof(event->attr)));
	if (events->count > 1)
		events->items[events->count - 2]->next = event;

	struct fg_error *err = NULL;
	for (struct fg_cursor list = { .rest = ids }; !err && list.rest.len >= sizeof(uint64_t);)
		err = fg_perf_events_add_id(events, events->count - 1, fg_take_u64(&list));
	return err;
}

struct fg_perf_event *fg_perf_events_find(const struct fg_perf_events *events, uint64_t id)
{
	uint32_t number = fg_intern_find(&events->ids, FG_KEY(id));
	return number == FG_NONE ? NULL : events->items[events->owners.items[number]];
}

/* Layouts may differ between events, but perf keeps the id at one place in all of them. */
static uint64_t id_of(uint64_t fields, const struct fg_perf_record *record)
{
	const uint64_t before =
		PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
	const uint64_t after = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
	bool is_sample = record->type == PERF_RECORD_SAMPLE;
	size_t words = fields & PERF_SAMPLE_IDENTIFIER
			       ? 0
			       : __builtin_popcountll(fields & (is_sample ? before : after));
	size_t reach = (words + 1) * sizeof(uint64_t);
	if (!(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) || reach > record->body.len)
		return 0;
	return fg_load_u64(record->body.data +
			   (is_sample ? reach - sizeof(uint64_t) : record->body.len - reach));
}

struct fg_perf_event *fg_perf_events_owner(const struct fg_perf_events *events,
					   const struct fg_perf_record *record)
{
	if (!events->count)
		return NULL;
	struct fg_perf_event *first = events->items[0];
	if (events->count == 1 ||
	    (record->type != PERF_RECORD_SAMPLE && !first->attr.sample_id_all))
		return first;
	/* What perf makes up has the id 0. */
	uint64_t id = id_of(first->attr.sample_type, record);
	return id ? fg_perf_events_find(events, id) : first;
}

void fg_perf_events_release(struct fg_perf_events *events)
{
	free(events->items);
	fg_intern_release(&events->ids);
	free(events->owners.items);
	free(events->declared_names.items);
	fg_intern_release(&events->tracepoints);
	free(events->tracepoint_names.items);
	fg_arena_release(&events->arena);
}
