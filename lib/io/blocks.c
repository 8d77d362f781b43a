#include "io/blocks.h"

#include "base/memory.h"
#include "base/os.h"
#include "base/workers.h"
#include "io/mapped.h"

enum {
	BLOCK_SIZE = 256 << 10, /* stays in a core's cache from the read to the end of the parse */
	EVICTION_SIZE = 8 << 20,
	PATIENCE_MS = 30, /* how long a slow pipe may keep finished records waiting */
};

struct reading {
	struct fg_source *source;
	const struct fg_block_parser *parser;
	struct fg_buf carried; /* the start of a record that the last block could not hold */
	bool unflushed;
	uint64_t lines_committed;

	struct fg_mapped *mapped; /* or NULL */
	struct fg_str untaken;
	const char *resident; /* from here on */
};

struct worker {
	struct fg_buf bytes;
	struct fg_block block;
	bool too_long;
	_Alignas(16) char parser_local[];
};

static size_t whole_records(const struct fg_block_parser *parser, struct fg_str text)
{
	if (parser->cut)
		return parser->cut(parser->context, text);
	const char *newline = fg_str_find_last(text, '\n');
	return newline ? newline + 1 - text.data : 0;
}

/* Reads until `bytes` has `target`, the input ends, or PATIENCE_MS have passed. */
static struct fg_error *fill(struct fg_source *source, struct fg_buf *bytes, size_t target,
			     bool *ended)
{
	if (!fg_buf_reserve(bytes, target - bytes->len))
		return fg_error_at(fg_error_no_memory(), "%s", fg_source_name(source));
	int64_t deadline = fg_clock_ms() + PATIENCE_MS;
	for (int64_t left = PATIENCE_MS; bytes->len < target && left > 0;
	     left = deadline - fg_clock_ms()) {
		if (!fg_source_buffered(source) && !fg_source_wait(source, left))
			break;
		size_t got;
		struct fg_error *err =
			fg_source_read(source, bytes->data + bytes->len, target - bytes->len, &got);
		if (err)
			return err;
		bytes->len += got;
		*ended = !got;
		if (*ended)
			break;
	}
	return NULL;
}

/* Takes the next block of a mapped file, which needs no copy. */
static struct fg_error *take_mapped(void *context, void *local, const atomic_bool *stop, bool *last)
{
	(void)stop;
	struct reading *reading = context;
	struct worker *worker = local;
	struct fg_str *rest = &reading->untaken;
	size_t whole = 0;
	for (size_t size = BLOCK_SIZE; !whole && !*last; size *= 2) {
		struct fg_str text = { rest->data, FG_MIN(size, FG_MAX_LINE + 1) };
		*last = text.len > rest->len;
		whole = *last ? rest->len : whole_records(reading->parser, text);
		if (!whole && !*last && text.len > FG_MAX_LINE)
			worker->too_long = *last = true;
	}
	worker->block = (struct fg_block){ .text = { rest->data, whole } };
	*rest = fg_str_from(*rest, whole);
	return NULL;
}

/* Frees the pages before `block`, which would else swell our memory, and checks that the file has
 * not shrunk under it. */
static struct fg_error *pass_mapped(struct reading *reading, struct fg_str block)
{
	struct fg_str behind = fg_span(reading->resident, block.data);
	if (behind.len >= EVICTION_SIZE) {
		fg_os_evict(behind);
		reading->resident = block.data;
	}
	struct fg_str all = fg_mapped_bytes(reading->mapped);
	fg_progress(fg_source_log(reading->source), fg_source_name(reading->source),
		    block.data - all.data, all.len);
	return fg_mapped_check(reading->mapped);
}

static struct fg_error *take(void *context, void *local, const atomic_bool *stop, bool *last)
{
	struct reading *reading = context;
	struct worker *worker = local;
	struct fg_buf *bytes = &worker->bytes;
	bytes->len = 0;
	fg_buf_add(bytes, fg_buf_str(&reading->carried));

	size_t whole = 0, target = bytes->len;
	bool idle = false;
	while (!whole && !*last && !*stop && !(idle && reading->unflushed)) {
		if (bytes->len > FG_MAX_LINE) {
			worker->too_long = *last = true;
			break;
		}
		/* Doubling keeps the searches for the end of a long record linear. */
		if (bytes->len == target)
			target = FG_MIN(target + FG_MAX(target, BLOCK_SIZE), FG_MAX_LINE + 1);
		size_t before = bytes->len;
		struct fg_error *err = fill(reading->source, bytes, target, last);
		if (err)
			return err;
		idle = bytes->len < target;
		if (*last)
			whole = bytes->len;
		else if (bytes->len > before)
			whole = whole_records(reading->parser, fg_buf_str(bytes));
	}
	reading->unflushed = !idle;
	worker->block = (struct fg_block){ .text = { bytes->data, whole }, .idle = idle && !*last };
	reading->carried.len = 0;
	fg_buf_add(&reading->carried, fg_str_from(fg_buf_str(bytes), whole));
	return bytes->failed ? fg_error_no_memory() : fg_buf_error(&reading->carried);
}

static struct fg_error *work(void *context, void *local)
{
	const struct fg_block_parser *parser = ((struct reading *)context)->parser;
	struct worker *worker = local;
	return parser->parse(parser->context, worker->parser_local, &worker->block);
}

static struct fg_error *commit(void *context, void *local)
{
	struct reading *reading = context;
	struct worker *worker = local;
	struct fg_error *err = reading->mapped ? pass_mapped(reading, worker->block.text) : NULL;
	if (err)
		return err;
	worker->block.first_line = reading->lines_committed + 1;
	reading->lines_committed += worker->block.line_count;
	if (worker->too_long)
		return fg_source_line_too_long(reading->source, worker->block.first_line);
	return reading->parser->commit(reading->parser->context, worker->parser_local,
				       &worker->block);
}

static void release(void *context, void *local)
{
	struct worker *worker = local;
	((struct reading *)context)->parser->release(worker->parser_local);
	fg_buf_release(&worker->bytes);
}

struct fg_error *fg_blocks_read(struct fg_source *source, const struct fg_block_parser *parser,
				unsigned threads)
{
	struct reading reading = { .source = source, .parser = parser };
	struct fg_stages stages = {
		&reading, sizeof(struct worker) + parser->local_size, take, work, commit, release,
	};
	uint64_t size;
	if (parser->prefers_mapping && fg_source_file(source, &size) >= 0 && size > EVICTION_SIZE) {
		/* A file that cannot be mapped can still be read. */
		fg_error_free(fg_mapped_open(source, &reading.mapped));
	}
	if (reading.mapped) {
		reading.untaken = fg_mapped_bytes(reading.mapped);
		reading.resident = reading.untaken.data;
		stages.take = take_mapped;
	}
	struct fg_error *err = fg_workers_run(&stages, threads);
	fg_mapped_close(reading.mapped);
	fg_buf_release(&reading.carried);
	return err;
}
