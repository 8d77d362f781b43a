/* Java Flight Recorder: chunks end to end, each with types and constants of its own. Of a chunk,
 * only the bytes up to its metadata and its constants are held; the other events stream by. */
#include <endian.h>
#include <inttypes.h>

#include "format/format.h"
#include "format/jfr/samples.h"
#include "io/sniff.h"

#define MAGIC "FLR\0"

enum {
	HEADER_SIZE = 68,
	LONGEST_EVENT_HEAD = 2 * FG_JFR_LONGEST_NUMBER,
	METADATA_EVENT = 0,
	POOL_EVENT = 1,
};

struct header {
	uint16_t major, minor;
	uint64_t size, last_pool, metadata;
	struct fg_jfr_clock clock;
	int64_t duration, ticks_per_second;
	bool is_finished;
};

struct chunk {
	struct header header;
	uint64_t position; /* of the next event */
	bool is_cut;
	struct fg_jfr_types types;
	struct fg_jfr_pools pools;
	struct fg_arena pool_bytes;
	struct fg_jfr_events events;
};

struct recording {
	struct fg_source *source;
	struct fg_emitter *emitter;
	uint64_t offset; /* of the chunk being read */
	size_t whole_chunks;
	bool is_finished;
	int64_t start, end, pid;
	uint64_t lost_bytes;
};

static struct fg_error *place(const struct recording *recording, uint64_t position,
			      struct fg_error *err)
{
	return err ? fg_error_at(err, "%s: byte %" PRIu64, fg_source_name(recording->source),
				 recording->offset + position)
		   : NULL;
}

static struct header parse_header(struct fg_str bytes)
{
	struct fg_cursor cursor = { .rest = fg_str_from(bytes, sizeof(MAGIC) - 1) };
	uint32_t version = be32toh(fg_take_u32(&cursor));
	struct header header = { .major = version >> 16, .minor = version };
	header.size = be64toh(fg_take_u64(&cursor));
	header.last_pool = be64toh(fg_take_u64(&cursor));
	header.metadata = be64toh(fg_take_u64(&cursor));
	header.clock.start = (int64_t)be64toh(fg_take_u64(&cursor));
	header.duration = (int64_t)be64toh(fg_take_u64(&cursor));
	header.clock.start_ticks = (int64_t)be64toh(fg_take_u64(&cursor));
	header.ticks_per_second = (int64_t)be64toh(fg_take_u64(&cursor));
	header.is_finished = !fg_jfr_take_byte(&cursor);
	return header;
}

static struct fg_error *check_header(const struct header *header)
{
	if (header->metadata < HEADER_SIZE || header->metadata >= header->size ||
	    header->ticks_per_second <= 0 || header->clock.start < 0 || header->duration < 0 ||
	    header->duration > FG_LATEST_TIME - header->clock.start)
		return fg_error_new("the header of a chunk is damaged");
	return NULL;
}

/* Lends the event that lies `ahead` bytes on, past its size and type, or finds the chunk cut. */
static struct fg_error *peek_event(struct recording *recording, struct chunk *chunk, size_t ahead,
				   uint64_t *size, uint64_t *type, struct fg_cursor *body)
{
	uint64_t position = chunk->position + ahead, left = chunk->header.size - position;
	struct fg_str bytes;
	struct fg_error *err =
		fg_source_peek(recording->source, ahead + FG_MIN(left, LONGEST_EVENT_HEAD), &bytes);
	if (err || (chunk->is_cut = bytes.len < ahead + FG_MIN(left, LONGEST_EVENT_HEAD)))
		return err;
	struct fg_cursor head = { .rest = fg_str_from(bytes, ahead) };
	*size = fg_jfr_take_number(&head);
	*type = fg_jfr_take_number(&head);
	size_t head_size = bytes.len - ahead - head.rest.len;
	if (head.overran || *size < head_size || *size > left)
		return place(recording, position, fg_error_new("an event's size is damaged"));
	if (ahead + *size > FG_MAX_DOCUMENT)
		return fg_source_too_large(recording->source);
	if (bytes.len < ahead + *size)
		err = fg_source_peek(recording->source, ahead + *size, &bytes);
	if (!err && !(chunk->is_cut = bytes.len < ahead + *size))
		*body = (struct fg_cursor){ .rest = { bytes.data + ahead + head_size,
						      *size - head_size } };
	return err;
}

static struct fg_error *read_types(struct recording *recording, struct chunk *chunk)
{
	const struct header *header = &chunk->header;
	if (header->metadata > FG_MAX_DOCUMENT)
		return fg_source_too_large(recording->source);
	uint64_t size, type;
	struct fg_cursor body;
	struct fg_error *err = peek_event(recording, chunk, header->metadata - chunk->position,
					  &size, &type, &body);
	if (err || chunk->is_cut)
		return err;
	err = type == METADATA_EVENT ? fg_jfr_types_read(&chunk->types, body)
				     : fg_error_new("the metadata is not where the header says");
	if (!err)
		err = fg_jfr_events_start(&chunk->events, &chunk->types, header->ticks_per_second);
	return place(recording, header->metadata, err);
}

/* The last event stays in the source's buffer, and async-profiler puts all its constants there. */
static struct fg_error *add_pools(struct chunk *chunk, struct fg_cursor body, bool is_last)
{
	if (!is_last && !(body.rest.data = fg_arena_copy(&chunk->pool_bytes, body.rest)))
		return fg_error_no_memory();
	return fg_jfr_pools_add(&chunk->pools, &chunk->types, body);
}

static struct fg_error *read_events(struct recording *recording, struct chunk *chunk)
{
	const struct fg_jfr_type *type = NULL;
	for (uint64_t size, id, last_id = METADATA_EVENT; chunk->position < chunk->header.size;
	     last_id = id) {
		struct fg_cursor body;
		struct fg_error *err = peek_event(recording, chunk, 0, &size, &id, &body);
		if (err || chunk->is_cut)
			return err;
		if (id != last_id)
			type = id > POOL_EVENT ? fg_jfr_type_with_id(&chunk->types, id) : NULL;
		if (id == POOL_EVENT)
			err = add_pools(chunk, body, chunk->position + size == chunk->header.size);
		else if (type)
			err = fg_jfr_events_add(&chunk->events, &chunk->types, type, body);
		if (err)
			return place(recording, chunk->position, err);
		fg_source_skip(recording->source, size);
		chunk->position += size;
	}
	return NULL;
}

static struct fg_error *commit(struct recording *recording, struct chunk *chunk)
{
	const struct header *header = &chunk->header;
	struct fg_emitter *emitter = recording->emitter;
	if (!recording->whole_chunks++ || header->clock.start < recording->start)
		recording->start = header->clock.start;
	recording->end = FG_MAX(recording->end, header->clock.start + header->duration);
	recording->is_finished = header->is_finished;
	recording->pid = chunk->events.pid ? chunk->events.pid : recording->pid;
	recording->lost_bytes += chunk->events.lost_bytes;
	emitter->notes.lost += chunk->events.lost_samples;
	if (chunk->events.command.len)
		fg_emitter_fact(emitter, FG_FACT_COMMAND, fg_buf_str(&chunk->events.command));
	struct fg_error *err = place(
		recording, 0,
		fg_jfr_emit(&chunk->events, &chunk->pools, header->clock, recording->pid, emitter));
	recording->offset += header->size;
	return err ? err : fg_emitter_idle(emitter);
}

static struct fg_error *read_chunk(struct recording *recording, struct fg_str start, bool *is_cut)
{
	struct chunk chunk = {
		.header = parse_header(start),
		.position = HEADER_SIZE,
		.events.wants = &recording->emitter->wants,
	};
	if (start.len >= HEADER_SIZE && chunk.header.major != 1 && chunk.header.major != 2)
		return place(
			recording, 0,
			fg_error_new("JFR %u.%u is not read, only that of JDK 9 and later, "
				     "OpenJDK 8u262 and async-profiler; open it in JDK Mission "
				     "Control, and copy the stacks from there",
				     chunk.header.major, chunk.header.minor));
	/* A writer fills in the header when it has written what that points to. */
	*is_cut = start.len < HEADER_SIZE || !chunk.header.last_pool || !chunk.header.metadata;
	struct fg_error *err = *is_cut ? NULL : place(recording, 0, check_header(&chunk.header));
	if (err || *is_cut)
		return err;
	fg_source_skip(recording->source, HEADER_SIZE);
	err = read_types(recording, &chunk);
	if (!err && !chunk.is_cut)
		err = read_events(recording, &chunk);
	if (!err && !chunk.is_cut)
		err = commit(recording, &chunk);
	*is_cut = chunk.is_cut;
	fg_jfr_types_release(&chunk.types);
	fg_jfr_pools_release(&chunk.pools);
	fg_arena_release(&chunk.pool_bytes);
	fg_jfr_events_release(&chunk.events);
	return err;
}

/* Events are of no use without the constants at the end of their chunk. */
static struct fg_error *report_cut(const struct recording *recording)
{
	const struct fg_log *log = recording->emitter->log;
	struct fg_error *cut =
		place(recording, 0, fg_error_new("the recording is cut short, as by a crash"));
	if (!recording->whole_chunks) {
		fg_error_free(cut);
		return place(recording, 0,
			     fg_error_new("the recording is cut short, and has no whole chunk"));
	}
	if (log && log->strict)
		return cut;
	fg_warn(log, "%s; its %zu chunk%s up to there, of %.1f s, %s read", fg_error_message(cut),
		recording->whole_chunks, fg_plural(recording->whole_chunks),
		(double)(recording->end - recording->start) / FG_SECOND,
		recording->whole_chunks == 1 ? "was" : "were");
	return fg_error_forgive(cut);
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct recording recording = { .source = source, .emitter = emitter };
	struct fg_error *err = NULL;
	bool is_cut = false;
	for (struct fg_str start; !err && !is_cut;) {
		err = fg_source_peek(source, HEADER_SIZE, &start);
		if (err || !start.len)
			break;
		if (FG_HAS_AT(start, 0, MAGIC))
			err = read_chunk(&recording, start, &is_cut);
		/* The JDK goes on writing past the size that it last put in the header. */
		else if (recording.whole_chunks &&
			 (!recording.is_finished || start.len < HEADER_SIZE))
			is_cut = true;
		else
			err = place(&recording, 0, fg_error_new("no chunk of JFR starts here"));
	}
	if (!err && (is_cut || !recording.is_finished))
		err = report_cut(&recording);
	if (err)
		return err;
	fg_emitter_date(emitter, recording.start);
	fg_emitter_duration(emitter, recording.end - recording.start);
	if (recording.lost_bytes)
		fg_warn(emitter->log,
			"%s: the JVM lost %" PRIu64
			" bytes of events: record fewer, or with a larger "
			"-XX:FlightRecorderOptions:memorysize",
			fg_source_name(source), recording.lost_bytes);
	return NULL;
}

static bool probe(const struct fg_head *head)
{
	return FG_HAS_AT(head->bytes, 0, MAGIC);
}

static const struct fg_advice advice = {
	.lost = "a longer jdk.CPUTimeSample#throttle",
	.no_symbols = "install its debug symbols, and record again",
	.truncated =
		(const char *const[FG_TRUNCATION_COUNT]){
			[FG_TRUNCATED_MAX_STACK] = "the JVM truncated them; record with "
						   "-XX:FlightRecorderOptions:stackdepth=2048" },
	.knows_truncation = true,
};

const struct fg_format fg_format_jfr = { "jfr", probe, read_file, &advice };
