#include "format/perf-data/stream.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/os.h"
#include "io/codec.h"
#include "io/mapped.h"

enum {
	HEAP_CHUNK_SIZE = 512 << 10,
	MAPPED_CHUNK_SIZE = 4 << 20,
	LEAST_ROOM = 4 << 10,
	TYPE_LIMIT = 1 << 16, /* far above any in use, and below any four bytes of text */
};

static const char too_long[] = "a record is over the limit of 64 MiB";

void fg_perf_chunk_drop(struct fg_perf_chunk *chunk)
{
	if (!chunk || --chunk->holders)
		return;
	if (chunk->mapped)
		fg_os_evict(chunk->bytes);
	free(chunk);
}

/* Lends the room after a tape's bytes, first moving them to a new chunk if there is too little. */
static char *make_room(struct fg_perf_tape *tape, size_t *room)
{
	if (!tape->chunk || fg_str_end(tape->chunk->bytes) - fg_str_end(tape->rest) < LEAST_ROOM) {
		size_t size = FG_MAX(HEAP_CHUNK_SIZE, tape->rest.len * 2);
		struct fg_perf_chunk *chunk = malloc(sizeof(*chunk) + size);
		if (!chunk)
			return NULL;
		*chunk = (struct fg_perf_chunk){ 1, false, { (char *)&chunk[1], size } };
		if (tape->rest.len)
			memcpy(&chunk[1], tape->rest.data, tape->rest.len);
		fg_perf_chunk_drop(tape->chunk);
		*tape = (struct fg_perf_tape){ chunk, { chunk->bytes.data, tape->rest.len } };
	}
	*room = fg_str_end(tape->chunk->bytes) - fg_str_end(tape->rest);
	return (char *)fg_str_end(tape->rest);
}

/* A mapped file has chunks only so that its pages are given back as reading moves on. */
static struct fg_error *follow_mapping(struct fg_perf_stream *stream)
{
	struct fg_perf_tape *tape = &stream->plain;
	if (tape->chunk && tape->rest.data < fg_str_end(tape->chunk->bytes))
		return NULL;
	struct fg_perf_chunk *chunk = malloc(sizeof(*chunk));
	if (!chunk)
		return fg_error_no_memory();
	*chunk = (struct fg_perf_chunk){
		1, true, { tape->rest.data, FG_MIN(tape->rest.len, MAPPED_CHUNK_SIZE) }
	};
	fg_perf_chunk_drop(tape->chunk);
	tape->chunk = chunk;
	if (stream->log && stream->log->progress)
		stream->log->progress(stream->log->context, stream->name, stream->offset,
				      stream->offset + tape->rest.len);
	return NULL;
}

static struct fg_error *damaged(const struct fg_perf_stream *stream, uint64_t offset,
				const char *cause)
{
	return fg_error_new("%s: byte %" PRIu64 ": %s", stream->name, offset, cause);
}

/* Takes a record off a tape if all of it is there. Returns why it is none, or NULL. */
static const char *cut_record(const struct fg_perf_stream *stream, struct fg_perf_tape *tape,
			      struct fg_perf_record *record, bool *got)
{
	struct perf_event_header header;
	if (tape->rest.len < sizeof(header))
		return NULL;
	memcpy(&header, tape->rest.data, sizeof(header));
	size_t size = header.size;
	if (header.type > FG_PERF_RECORD_SIMPLEPERF)
		size |= (size_t)header.misc << 16;
	if (size < sizeof(header))
		return "a damaged record: it is smaller than its header";
	if (header.type >= TYPE_LIMIT)
		return "this is not a record: the file is damaged, or text was written into it";

	struct fg_cursor body = { .rest = fg_str_from(tape->rest, sizeof(header)) };
	uint64_t len = size - sizeof(header);
	if (header.type == FG_PERF_RECORD_TRACING_DATA && stream->pipe_mode)
		len += fg_take_u32(&(struct fg_cursor){ .rest = body.rest });
	if (len > FG_MAX_LINE)
		return too_long;
	*record = (struct fg_perf_record){
		header.type, header.misc, stream->file, fg_take(&body, len), 0, tape->chunk,
	};
	*got = !body.overran;
	if (*got)
		tape->rest = body.rest;
	return NULL;
}

static struct fg_error *inflate(struct fg_perf_stream *stream)
{
	size_t room;
	char *into = make_room(&stream->inflated, &room);
	if (!stream->zstd)
		stream->zstd = fg_codec_zstd.open();
	if (!into || !stream->zstd)
		return fg_error_no_memory();
	size_t len = room;
	bool whole;
	struct fg_error *err =
		fg_codec_zstd.step(stream->zstd, &stream->deflated, into, &len, &whole);
	if (err)
		return fg_error_at(err, "%s: byte %" PRIu64, stream->name, stream->deflated_offset);
	stream->inflated.rest.len += len;
	stream->inflating = stream->deflated.len || len == room;
	return NULL;
}

/* Deals with the records that are about the stream itself. False for any other. */
static bool unwrap(struct fg_perf_stream *stream, const struct fg_perf_record *record)
{
	struct fg_cursor body = { .rest = record->body };
	if (record->type == FG_PERF_RECORD_AUXTRACE)
		stream->to_skip = fg_take_u64(&body);
	if (record->type == FG_PERF_RECORD_COMPRESSED2) {
		uint64_t len = fg_take_u64(&body);
		body.rest.len = FG_MIN(body.rest.len, len);
	} else if (record->type != FG_PERF_RECORD_COMPRESSED) {
		return false;
	}
	stream->deflated = body.rest;
	stream->deflated_offset = record->offset;
	stream->inflating = true;
	return true;
}

static void skip(struct fg_perf_stream *stream)
{
	size_t len = FG_MIN(stream->to_skip, stream->plain.rest.len);
	stream->plain.rest = fg_str_from(stream->plain.rest, len);
	stream->to_skip -= len;
	stream->offset += len;
}

/* With 2>&1, the last words of perf record follow its last record. */
static bool skip_message(struct fg_perf_stream *stream, bool *incomplete)
{
	static const char start[] = "[ perf record: ";
	struct fg_str rest = stream->plain.rest;
	struct fg_str front = { rest.data, FG_MIN(rest.len, strlen(start)) };
	if (!stream->pipe_mode || !rest.len ||
	    !fg_str_equal(front, (struct fg_str){ start, front.len }))
		return false;
	const char *newline = fg_str_find(rest, '\n');
	*incomplete = !newline;
	stream->to_skip = newline ? newline + 1 - rest.data : 0;
	return true;
}

static struct fg_error *next_plain(struct fg_perf_stream *stream, struct fg_perf_record *record,
				   bool *got)
{
	bool incomplete = false;
	do
		skip(stream);
	while (!incomplete && skip_message(stream, &incomplete));
	if (incomplete || !stream->plain.rest.len)
		return NULL;
	struct fg_error *err = stream->pipe ? NULL : follow_mapping(stream);
	if (err)
		return err;
	size_t before = stream->plain.rest.len;
	const char *fault = cut_record(stream, &stream->plain, record, got);
	record->offset = stream->offset;
	stream->offset += before - stream->plain.rest.len;
	return fault ? damaged(stream, record->offset, fault) : NULL;
}

static struct fg_error *read_more(struct fg_perf_stream *stream, size_t *got)
{
	*got = 0;
	if (stream->pipe) {
		if (!fg_source_buffered(stream->pipe) && fg_source_pauses(stream->pipe))
			return NULL;
		size_t room;
		char *into = make_room(&stream->plain, &room);
		struct fg_error *err =
			into ? fg_source_read(stream->pipe, into, room, got) : fg_error_no_memory();
		if (err)
			return err;
		stream->plain.rest.len += *got;
	}
	stream->ended = !*got;
	stream->cut |= stream->ended &&
		       (stream->plain.rest.len || stream->inflated.rest.len || stream->to_skip);
	return NULL;
}

static struct fg_error *next_piece(struct fg_perf_stream *stream, struct fg_perf_record *record,
				   bool *got)
{
	struct fg_error *err = NULL;
	for (size_t more = !stream->ended; !err && more;) {
		*got = false;
		const char *fault = cut_record(stream, &stream->inflated, record, got);
		record->offset = stream->deflated_offset;
		if (fault || *got)
			return fault ? damaged(stream, record->offset, fault) : NULL;
		if (stream->inflating) {
			err = inflate(stream);
			continue;
		}
		err = next_plain(stream, record, got);
		if (err || (*got && !unwrap(stream, record)))
			return err;
		if (!*got)
			err = read_more(stream, &more);
	}
	*got = false;
	return err;
}

static struct fg_error *join(struct fg_perf_tape *tape, struct fg_str piece)
{
	for (size_t room; piece.len; piece = fg_str_from(piece, room)) {
		char *into = make_room(tape, &room);
		if (!into)
			return fg_error_no_memory();
		room = FG_MIN(room, piece.len);
		memcpy(into, piece.data, room);
		tape->rest.len += room;
	}
	return NULL;
}

/* simpleperf splits a record that is too long for perf's header. */
struct fg_error *fg_perf_stream_next(struct fg_perf_stream *stream, struct fg_perf_record *record,
				     bool *got)
{
	struct fg_error *err = next_piece(stream, record, got);
	while (!err && *got && record->type == FG_PERF_RECORD_SPLIT) {
		if (stream->joined.rest.len + record->body.len > FG_MAX_LINE)
			return damaged(stream, record->offset, too_long);
		err = join(&stream->joined, record->body);
		if (!err)
			err = next_piece(stream, record, got);
	}
	stream->cut |= stream->ended && stream->joined.rest.len;
	if (err || !*got || record->type != FG_PERF_RECORD_SPLIT_END)
		return err;
	struct fg_cursor whole = { .rest = stream->joined.rest };
	stream->joined.rest = fg_str_from(whole.rest, whole.rest.len);
	record->type = fg_take_u32(&whole);
	record->misc = (uint16_t)fg_take_u32(&whole);
	record->body = whole.rest;
	record->chunk = stream->joined.chunk;
	return whole.overran ? damaged(stream, record->offset, "a split record lacks its start")
			     : NULL;
}

void fg_perf_stream_release(struct fg_perf_stream *stream)
{
	fg_perf_chunk_drop(stream->plain.chunk);
	fg_perf_chunk_drop(stream->inflated.chunk);
	fg_perf_chunk_drop(stream->joined.chunk);
	if (stream->zstd)
		fg_codec_zstd.close(stream->zstd);
}
