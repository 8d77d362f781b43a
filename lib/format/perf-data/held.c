#include "format/perf-data/held.h"

#include "io/protobuf.h"

enum {
	TAKEN_AT_ONCE = 512,
};

/* Stacks that differ only in the addresses within their functions are one. */
static struct fg_perf_place *stand_in(struct fg_perf_held *held, struct fg_perf_place *place)
{
	if (!place->has_site || !FG_EXTEND(&held->by_site, (size_t)place->site + 1))
		return place;
	struct fg_perf_place **first = &held->by_site.items[place->site];
	if (!*first)
		*first = place;
	bool alike = (*first)->key.module == place->key.module &&
		     (*first)->key.in_kernel == place->key.in_kernel;
	return alike ? *first : place;
}

static const struct fg_perf_call *call_at(const struct fg_perf_held *held, uint32_t id)
{
	return (const void *)held->calls.items[id].data;
}

/* Sets `*stack` as a call's `caller`. Most of a stack is as in the one before. */
static bool add_stack(struct fg_perf_held *held, struct fg_perf_place *const *frames, size_t depth,
		      uint64_t *stack)
{
	struct fg_ids *path = &held->path;
	if (!FG_RESERVE(path, depth))
		return false;
	*stack = 0;
	for (size_t level = 0; level < depth; level++) {
		struct fg_perf_call call = { stand_in(held, frames[depth - 1 - level]), *stack };
		if (level == path->count ||
		    call_at(held, path->items[level])->place != call.place) {
			path->items[level] = fg_intern(&held->calls, FG_KEY(call));
			path->count = level + 1;
		}
		if (path->items[level] == FG_NONE)
			return false;
		*stack = path->items[level] + 1;
	}
	return true;
}

static uint32_t add_shape(struct fg_perf_held *held, const struct fg_perf_item *item)
{
	struct fg_perf_item shape;
	memcpy(&shape, item, sizeof(shape));
	struct fg_perf_fields *fields = &shape.fields;
	fields->ip = fields->time = fields->period = 0;
	fields->counters = fields->chain = fields->calls = (struct fg_str){ 0 };
	fields->registers = fields->stack = (struct fg_str){ 0 };
	shape.first_frame = shape.depth = 0;
	return fg_intern(&held->shapes, FG_KEY(shape));
}

/* The sign goes in the lowest bit, so that a small step back is short too. */
static void put_step(struct fg_buf *log, uint64_t *last, uint64_t value)
{
	uint64_t step = value - *last;
	fg_pb_put_varint(log, step << 1 ^ -(step >> 63));
	*last = value;
}

static uint64_t take_number(struct fg_str *log)
{
	uint64_t number = 0;
	fg_pb_varint(log, &number);
	return number;
}

static uint64_t take_step(struct fg_str *log, uint64_t *last)
{
	uint64_t step = take_number(log);
	return *last += step >> 1 ^ -(step & 1);
}

bool fg_perf_held_add(struct fg_perf_held *held, const struct fg_perf_item *item,
		      struct fg_perf_place *const *frames)
{
	uint64_t stack;
	uint32_t shape = add_shape(held, item);
	if (shape == FG_NONE || !add_stack(held, frames, item->depth, &stack))
		return false;
	fg_pb_put_varint(&held->log, shape);
	fg_pb_put_varint(&held->log, stack);
	put_step(&held->log, &held->last_added.time, item->fields.time);
	put_step(&held->log, &held->last_added.period, item->fields.period);
	return !held->log.failed;
}

bool fg_perf_held_take(struct fg_perf_held *held, struct fg_perf_batch *batch)
{
	if (!FG_RESERVE(batch, TAKEN_AT_ONCE))
		return false;
	struct fg_str log = fg_str_from(fg_buf_str(&held->log), held->taken);
	held->frames.count = 0;
	for (batch->count = 0; log.len && batch->count < TAKEN_AT_ONCE;) {
		struct fg_perf_item *item = &batch->items[batch->count++];
		memcpy(item, held->shapes.items[take_number(&log)].data, sizeof(*item));
		item->first_frame = held->frames.count;
		for (uint64_t stack = take_number(&log); stack; item->depth++) {
			const struct fg_perf_call *call = call_at(held, stack - 1);
			if (!FG_PUSH(&held->frames, call->place))
				return false;
			stack = call->caller;
		}
		item->fields.time = take_step(&log, &held->last_taken.time);
		item->fields.period = take_step(&log, &held->last_taken.period);
	}
	held->taken = held->log.len - log.len;
	return true;
}

void fg_perf_held_release(struct fg_perf_held *held)
{
	fg_intern_release(&held->calls);
	fg_intern_release(&held->shapes);
	free(held->by_site.items);
	free(held->path.items);
	free(held->frames.items);
	fg_buf_release(&held->log);
	*held = (struct fg_perf_held){ 0 };
}
