#include "format/jfr/chunk.h"

#include <endian.h>
#include <inttypes.h>

enum {
	LONGEST_EVENT_HEAD = 2 * FG_JFR_LONGEST_NUMBER,
	LEAST_READ = 64 << 10,
};

struct event {
	uint64_t size, type;
	size_t head_size;
	struct fg_str bytes; /* as far as they have been peeked at */
};

struct fg_error *fg_jfr_place(const struct fg_jfr_chunk *chunk, uint64_t position,
			      struct fg_error *err)
{
	return err ? fg_error_at(err, "%s: byte %" PRIu64, fg_source_name(chunk->source),
				 chunk->offset + position)
		   : NULL;
}

static struct fg_jfr_header parse_header(struct fg_str bytes)
{
	struct fg_cursor cursor = { .rest = fg_str_from(bytes, sizeof(FG_JFR_MAGIC) - 1) };
	uint32_t version = be32toh(fg_take_u32(&cursor));
	struct fg_jfr_header header = { .major = version >> 16, .minor = version };
	header.size = be64toh(fg_take_u64(&cursor));
	header.last_pool = be64toh(fg_take_u64(&cursor));
	header.metadata = be64toh(fg_take_u64(&cursor));
	header.start = (int64_t)be64toh(fg_take_u64(&cursor));
	header.duration = (int64_t)be64toh(fg_take_u64(&cursor));
	header.start_ticks = (int64_t)be64toh(fg_take_u64(&cursor));
	header.ticks_per_second = (int64_t)be64toh(fg_take_u64(&cursor));
	header.is_finished = !fg_take_byte(&cursor);
	return header;
}

static struct fg_error *read_header(struct fg_jfr_chunk *chunk, struct fg_str start)
{
	const struct fg_jfr_header *header = &chunk->header;
	chunk->header = parse_header(start);
	if (start.len >= FG_JFR_HEADER_SIZE && header->major != 1 && header->major != 2)
		return fg_error_new(
			"JFR %u.%u is not read, only that of JDK 9 and later, OpenJDK 8u262 "
			"and async-profiler; open it in JDK Mission Control",
			header->major, header->minor);
	/* A writer fills in the header when it has written what that points to. */
	chunk->is_cut = start.len < FG_JFR_HEADER_SIZE || !header->last_pool || !header->metadata;
	if (chunk->is_cut)
		return NULL;
	if (header->metadata < FG_JFR_HEADER_SIZE || header->metadata >= header->size ||
	    header->ticks_per_second <= 0 || header->start < 0 || header->duration < 0 ||
	    header->duration > FG_LATEST_TIME - header->start)
		return fg_error_new("the header of a chunk is damaged");
	fg_source_skip(chunk->source, FG_JFR_HEADER_SIZE);
	chunk->position = FG_JFR_HEADER_SIZE;
	return NULL;
}

/* Lends `size` bytes or more from `ahead` on, or finds the chunk cut. */
static struct fg_error *peek(struct fg_jfr_chunk *chunk, size_t ahead, size_t size,
			     struct fg_str *bytes)
{
	*bytes = fg_str("");
	if (ahead > FG_MAX_DOCUMENT || size > FG_MAX_DOCUMENT - ahead)
		return fg_source_too_large(chunk->source);
	struct fg_error *err = fg_source_peek(chunk->source, ahead + size, bytes);
	chunk->is_cut = !err && bytes->len < ahead + size;
	*bytes = err || chunk->is_cut ? fg_str("") : fg_str_from(*bytes, ahead);
	return err;
}

static struct fg_error *peek_head(struct fg_jfr_chunk *chunk, size_t ahead, struct event *event)
{
	uint64_t position = chunk->position + ahead, left = chunk->header.size - position;
	struct fg_error *err = peek(chunk, ahead, FG_MIN(left, LONGEST_EVENT_HEAD), &event->bytes);
	struct fg_cursor head = { .rest = event->bytes };
	event->size = fg_jfr_take_number(&head);
	event->type = fg_jfr_take_number(&head);
	event->head_size = event->bytes.len - head.rest.len;
	if (!err && !chunk->is_cut &&
	    (head.overran || event->size < event->head_size || event->size > left))
		return fg_jfr_place(chunk, position, fg_error_new("an event's size is damaged"));
	return err;
}

static struct fg_error *peek_body(struct fg_jfr_chunk *chunk, size_t ahead, struct event *event,
				  struct fg_cursor *body)
{
	struct fg_error *err = event->bytes.len < event->size
				       ? peek(chunk, ahead, event->size, &event->bytes)
				       : NULL;
	if (!err && !chunk->is_cut)
		*body = (struct fg_cursor){ .rest = { event->bytes.data + event->head_size,
						      event->size - event->head_size } };
	return err;
}

static struct fg_error *read_types(struct fg_jfr_chunk *chunk)
{
	const struct fg_jfr_header *header = &chunk->header;
	size_t ahead = header->metadata - chunk->position;
	struct event event;
	struct fg_cursor body = { 0 };
	struct fg_error *err = peek_head(chunk, ahead, &event);
	if (!err && !chunk->is_cut)
		err = peek_body(chunk, ahead, &event, &body);
	if (err || chunk->is_cut)
		return err;
	err = event.type == FG_JFR_METADATA_EVENT
		      ? fg_jfr_types_read(&chunk->types, body)
		      : fg_error_new("the metadata is not where the header says");
	if (!err)
		err = fg_jfr_events_start(&chunk->events, &chunk->types, header->ticks_per_second);
	return fg_jfr_place(chunk, header->metadata, err);
}

/* It may be most of the chunk, so it is not peeked at first, and its size may be a lie. */
static struct fg_error *keep_pool_event(struct fg_jfr_chunk *chunk, const struct event *event)
{
	if (event->size > FG_MAX_DOCUMENT)
		return fg_source_too_large(chunk->source);
	if (!FG_PUSH(&chunk->pool_events,
		     (struct fg_jfr_pool_event){ .position = chunk->position }))
		return fg_error_no_memory();
	struct fg_buf *body = &chunk->pool_events.items[chunk->pool_events.count - 1].body;
	fg_source_skip(chunk->source, event->head_size);
	for (size_t left = event->size - event->head_size, got; left && !chunk->is_cut;
	     left -= got) {
		size_t room = FG_MIN(left, FG_MAX(body->len, LEAST_READ));
		struct fg_error *err =
			fg_buf_reserve(body, room)
				? fg_source_read(chunk->source, body->data + body->len, room, &got)
				: fg_error_no_memory();
		if (err)
			return err;
		body->len += got;
		chunk->is_cut = !got;
	}
	return NULL;
}

static struct fg_error *take_event(struct fg_jfr_chunk *chunk, struct event *event)
{
	struct fg_cursor body = { 0 };
	struct fg_error *err = peek_body(chunk, 0, event, &body);
	if (err || chunk->is_cut)
		return err;
	const struct fg_jfr_type *type = fg_jfr_type_with_id(&chunk->types, event->type);
	if (type && event->type != FG_JFR_METADATA_EVENT)
		err = fg_jfr_events_add(&chunk->events, &chunk->types, type, body);
	fg_source_skip(chunk->source, event->size);
	return fg_jfr_place(chunk, chunk->position, err);
}

static struct fg_error *take_events(struct fg_jfr_chunk *chunk)
{
	struct event event;
	struct fg_error *err = peek_head(chunk, 0, &event);
	if (err || chunk->is_cut)
		return err;
	size_t offered = FG_MIN(event.bytes.len, chunk->header.size - chunk->position);
	struct fg_str rest = { event.bytes.data, offered };
	err = fg_jfr_events_add_run(&chunk->events, &chunk->types, &rest);
	if (err || rest.len < offered) {
		fg_source_skip(chunk->source, offered - rest.len);
		chunk->position += offered - rest.len;
		return fg_jfr_place(chunk, chunk->position, err);
	}
	err = event.type == FG_JFR_POOL_EVENT ? keep_pool_event(chunk, &event)
					      : take_event(chunk, &event);
	chunk->position += event.size;
	return err;
}

struct fg_error *fg_jfr_chunk_read(struct fg_jfr_chunk *chunk, struct fg_str start,
				   const struct fg_format_wants *wants)
{
	chunk->events.wants = chunk->stacks.wants = wants;
	chunk->stacks.pools = &chunk->pools;
	struct fg_error *err = fg_jfr_place(chunk, 0, read_header(chunk, start));
	if (!err && !chunk->is_cut)
		err = read_types(chunk);
	while (!err && !chunk->is_cut && chunk->position < chunk->header.size)
		err = take_events(chunk);
	return err;
}

struct fg_error *fg_jfr_chunk_prepare(struct fg_jfr_chunk *chunk, unsigned likely)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < chunk->pool_events.count; i++) {
		const struct fg_jfr_pool_event *event = &chunk->pool_events.items[i];
		err = fg_jfr_place(
			chunk, event->position,
			fg_jfr_pools_add(&chunk->pools, &chunk->types,
					 (struct fg_cursor){ .rest = fg_buf_str(&event->body) }));
	}
	fg_jfr_events_sort(&chunk->events);
	chunk->stacks.most_java_frames = chunk->events.most_java_frames;
	for (uint32_t i = 0, stack; !err && i < chunk->events.origins.count; i++) {
		const struct fg_jfr_origin *origin = fg_jfr_origin_at(&chunk->events, i);
		const struct fg_jfr_kind *kind = &chunk->events.kinds.items[origin->kind];
		if (likely & 1u << kind->metric)
			err = fg_jfr_place(chunk, 0,
					   fg_jfr_stacks_decode(&chunk->stacks, kind->stack,
								origin->stack, &stack));
	}
	return err;
}

void fg_jfr_chunk_release(struct fg_jfr_chunk *chunk)
{
	fg_jfr_types_release(&chunk->types);
	fg_jfr_events_release(&chunk->events);
	for (size_t i = 0; i < chunk->pool_events.count; i++)
		fg_buf_release(&chunk->pool_events.items[i].body);
	free(chunk->pool_events.items);
	fg_jfr_pools_release(&chunk->pools);
	fg_jfr_stacks_release(&chunk->stacks);
	*chunk = (struct fg_jfr_chunk){ 0 };
}
