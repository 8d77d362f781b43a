/* Workers turn blocks of text into records with frame ids of their own. The commit, in order,
 * turns those into the shared ids, so `names` and the consumer need no lock. */
#include "stack/folded/reader.h"

#include <inttypes.h>

#include "base/workers.h"
#include "io/blocks.h"
#include "stack/folded/line.h"
#include "stack/folded/own-names.h"
#include "stack/frame.h"
#include "stack/labels.h"

enum {
	LINES_THAT_DECIDE = 1000,
	LINES_THAT_SUGGEST = 10,
	MAX_LOOKAHEAD = 256 << 20,
};

enum fault {
	SOUND,
	NO_WEIGHT,
	NEGATIVE_WEIGHT,
	ONE_WEIGHT,
	REPEATED_KEY,
	/* These end the reading. */
	TOO_HEAVY,
	TOO_DEEP,
	NO_MEMORY,
};

struct record {
	fg_weight weight, before;
	uint32_t line;	     /* in the block, from 0 */
	uint32_t labels_end; /* in the worker's `labels` */
	uint32_t shared;     /* frames in common with the sound record before */
	uint32_t depth;
	enum fault fault;
};

struct worker {
	struct fg_own_names own;
	struct fg_intern *names; /* those, or the shared ones if there is no other worker */

	FG_ARRAY(struct record) records;
	struct fg_buf labels;
	struct fg_ids frames; /* of all records, less what each shares */

	struct fg_str previous; /* the frames of the last sound line, and where each ends */
	struct fg_ids ends;
	struct fg_str
		repeated; /* the start of the current line, as far as it is `previous` again */
};

struct reading {
	struct fg_intern *names;
	const struct fg_consumer *consumer;
	bool differential, one_worker;
	struct fg_skips skips;
	uint64_t good_lines;
	struct fg_ids frames;
};

static size_t repeated_length(const struct worker *worker, struct fg_str text)
{
	return fg_common_prefix(text.data, worker->previous.data,
				FG_MIN(text.len, worker->previous.len));
}

/* What repeats the last line's frames holds no newline, so each byte is looked at only once. */
static struct fg_str take_line(struct worker *worker, struct fg_str *rest)
{
	worker->repeated = (struct fg_str){ rest->data, repeated_length(worker, *rest) };
	*rest = fg_str_from(*rest, worker->repeated.len);
	struct fg_str tail = { 0 };
	fg_str_next(rest, '\n', &tail);
	return fg_line_content(
		(struct fg_str){ worker->repeated.data, worker->repeated.len + tail.len });
}

/* Sorted lines share most of their text with the line before, and that part is not parsed again. */
static size_t count_shared(const struct worker *worker, struct fg_str text)
{
	size_t same = text.data == worker->repeated.data ? FG_MIN(worker->repeated.len, text.len)
							 : repeated_length(worker, text);
	size_t low = 0, high = worker->ends.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (worker->ends.items[middle] < same)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static enum fault parse_frames(struct worker *worker, struct fg_str text, struct record *record)
{
	while (fg_str_drop_prefix(&text, ";"))
		;
	if (!text.len)
		text = fg_str(FG_UNKNOWN);
	struct fg_ids *ends = &worker->ends;
	ends->count = record->shared = count_shared(worker, text);
	worker->previous = text;

	struct fg_str rest = fg_str_from(text, ends->count ? ends->items[ends->count - 1] + 1 : 0);
	for (struct fg_str name; fg_str_next(&rest, ';', &name);) {
		if (!name.len)
			continue;
		if (ends->count == FG_MAX_DEPTH)
			return TOO_DEEP;
		uint32_t id = fg_intern(worker->names, name);
		if (id == FG_NONE || !FG_PUSH(&worker->frames, id) ||
		    !FG_PUSH(ends, fg_str_end(name) - text.data))
			return NO_MEMORY;
	}
	record->depth = ends->count;
	return SOUND;
}

static enum fault parse_line(struct worker *worker, struct fg_str line, bool differential,
			     struct record *record)
{
	if (!fg_line_take_weight(&line, &record->weight)) {
		struct fg_str word = fg_str_last_word(line);
		return fg_str_drop_prefix(&word, "-") && fg_weight_is_number(word) ? NEGATIVE_WEIGHT
										   : NO_WEIGHT;
	}
	if (differential && !fg_line_take_before(&line, &record->before))
		return ONE_WEIGHT;
	if (record->weight >= FG_WEIGHT_LIMIT || record->before >= FG_WEIGHT_LIMIT)
		return TOO_HEAVY;
	if (fg_str_starts(line, "@") && !fg_labels_read(&line, &worker->labels))
		return REPEATED_KEY;
	return worker->labels.failed ? NO_MEMORY : parse_frames(worker, line, record);
}

static struct fg_error *parse_block(const void *context, void *local, struct fg_block *block)
{
	const struct reading *reading = context;
	struct worker *worker = local;
	fg_own_names_trim(&worker->own);
	worker->names = reading->one_worker ? reading->names : &worker->own.names;
	worker->records.count = worker->labels.len = worker->frames.count = worker->ends.count = 0;
	worker->previous.len = 0;

	for (struct fg_str rest = block->text; rest.len; block->line_count++) {
		struct fg_str line = take_line(worker, &rest);
		if (!line.len)
			continue;
		struct record record = { .line = block->line_count };
		record.fault = parse_line(worker, line, reading->differential, &record);
		record.labels_end = worker->labels.len;
		if (!FG_PUSH(&worker->records, record))
			return fg_error_no_memory();
		if (record.fault >= TOO_HEAVY)
			break;
	}
	return NULL;
}

static struct fg_error *report(struct fg_skips *skips, uint64_t line, enum fault fault)
{
	static const char *const causes[] = {
		[NO_WEIGHT] = "no weight at the end of the line",
		[NEGATIVE_WEIGHT] = "the weight is negative",
		[ONE_WEIGHT] = "one weight where differential lines have two",
		[REPEATED_KEY] = "a label's key is repeated",
	};
	if (fault < TOO_HEAVY)
		return fg_skips_add(skips, line, causes[fault]);
	struct fg_error *cause = fault == TOO_HEAVY  ? fg_weight_too_large()
				 : fault == TOO_DEEP ? fg_stack_too_deep()
						     : fg_error_no_memory();
	return fg_error_at(cause, "%s:%" PRIu64, skips->file, line);
}

/* Brings reading->frames up to this record, whose own frames start at `*next`. */
static bool share_frames(struct reading *reading, struct worker *worker,
			 const struct record *record, size_t *next)
{
	if (!FG_RESERVE(&reading->frames, record->depth))
		return false;
	size_t count = record->depth - record->shared;
	const uint32_t *own = worker->frames.items + *next;
	uint32_t *shared = reading->frames.items + record->shared;
	*next += count;
	if (!reading->one_worker)
		return fg_own_names_share(&worker->own, reading->names, own, count, shared);
	memcpy(shared, own, count * sizeof(*own));
	return true;
}

static struct fg_error *commit_block(void *context, void *local, const struct fg_block *block)
{
	struct reading *reading = context;
	struct worker *worker = local;
	struct fg_error *err = NULL;
	size_t next_frame = 0, labels_start = 0;
	for (size_t i = 0; !err && i < worker->records.count; i++) {
		const struct record *record = &worker->records.items[i];
		struct fg_str labels = fg_str_from(
			(struct fg_str){ worker->labels.data, record->labels_end }, labels_start);
		labels_start = record->labels_end;
		if (record->fault) {
			err = report(&reading->skips, block->first_line + record->line,
				     record->fault);
			continue;
		}
		if (!share_frames(reading, worker, record, &next_frame))
			return fg_error_no_memory();
		struct fg_stack stack = {
			.labels = labels,
			.frames = reading->frames.items,
			.depth = record->depth,
			.differential = reading->differential,
			.weight = record->weight,
			.before = record->before,
		};
		reading->good_lines++;
		err = reading->consumer->add(reading->consumer->context, &stack);
		if (err)
			err = fg_error_at(err, "%s:%" PRIu64, reading->skips.file,
					  block->first_line + record->line);
	}
	return !err && block->idle ? fg_consumer_idle(reading->consumer) : err;
}

static void release_worker(void *local)
{
	struct worker *worker = local;
	fg_own_names_release(&worker->own);
	free(worker->records.items);
	fg_buf_release(&worker->labels);
	free(worker->frames.items);
	free(worker->ends.items);
}

/* Extends `*head` until it holds the end of the line that starts at `start`, or of the input. */
static struct fg_error *peek_line(struct fg_source *source, size_t start, struct fg_str *head)
{
	size_t searched = start;
	struct fg_error *err = NULL;
	while (!err && !fg_str_find(fg_str_from(*head, searched), '\n') &&
	       head->len - start <= FG_MAX_LINE) {
		searched = head->len;
		err = fg_source_peek(source, searched + 1, head);
		if (head->len == searched)
			break;
	}
	return err;
}

/* Else a differential file with a cut line would be drawn as a plain one, with numbers in names. */
static void warn_of_lone_weight(const struct fg_source *source, size_t number, size_t pairs)
{
	fg_warn(fg_source_log(source),
		"%s:%zu: one weight after %zu lines with two, so the first of each is taken for "
		"part of a name; if the file is differential, use --counts 2",
		fg_source_name(source), number, pairs);
}

/* The first line of a plain file nearly always settles it, so a live stream is not held up. */
struct fg_error *fg_folded_counts(struct fg_source *source, unsigned *counts)
{
	struct fg_buf labels = { 0 };
	struct fg_str head, line;
	struct fg_error *err = fg_source_peek(source, 0, &head);
	*counts = 0;
	for (size_t start = 0, seen = 0, number = 1;
	     !err && *counts != 1 && seen < LINES_THAT_DECIDE && start < MAX_LOOKAHEAD; number++) {
		err = peek_line(source, start, &head);
		struct fg_str rest = fg_str_from(head, start);
		if (err || !fg_str_next(&rest, '\n', &line) || line.len > FG_MAX_LINE)
			break;
		line = fg_line_content(line);
		start = head.len - rest.len;
		fg_weight weight;
		if (!fg_line_take_weight(&line, &weight))
			continue;
		bool two = fg_line_take_before(&line, &weight);
		labels.len = 0;
		if (fg_labels_read(&line, &labels)) {
			if (!two && seen >= LINES_THAT_SUGGEST)
				warn_of_lone_weight(source, number, seen);
			*counts = two ? 2 : 1;
			seen++;
		}
	}
	fg_buf_release(&labels);
	return err;
}

struct fg_error *fg_folded_read(struct fg_source *source, unsigned threads, unsigned counts,
				struct fg_intern *names, const struct fg_consumer *consumer)
{
	struct fg_error *err = counts ? NULL : fg_folded_counts(source, &counts);
	if (err)
		return err;
	struct reading reading = {
		.names = names,
		.consumer = consumer,
		.differential = counts == 2,
		.one_worker = fg_workers_count(threads) == 1,
		.skips = { fg_source_log(source), fg_source_name(source), 0 },
	};
	struct fg_block_parser parser = {
		.context = &reading,
		.local_size = sizeof(struct worker),
		.parse = parse_block,
		.commit = commit_block,
		.release = release_worker,
		.prefers_mapping = true,
	};
	err = fg_blocks_read(source, &parser, threads);
	free(reading.frames.items);
	return err ? err : fg_skips_finish(&reading.skips, reading.good_lines);
}
