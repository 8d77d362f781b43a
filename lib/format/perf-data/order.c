#include "format/perf-data/order.h"

#include <time.h>

#include "base/os.h"
#include "format/perf-data/fields.h"
#include "format/simpleperf/simpleperf.h"

/* How much may wait. perf's own round marks are trusted further, as its buffers may be huge. */
#define WAITING_LIMIT ((size_t)96 << 20)
#define WAITING_LIMIT_WITH_ROUNDS ((size_t)2 << 30)

enum {
	SLICE_SIZE = 256 << 10,
	ASLEEP_AFTER_MS = 200,
};

static bool needs_ordering(uint32_t type)
{
	const uint32_t types = 1 << PERF_RECORD_SAMPLE | 1 << PERF_RECORD_MMAP |
			       1 << PERF_RECORD_MMAP2 | 1 << PERF_RECORD_COMM |
			       1 << PERF_RECORD_FORK | 1 << PERF_RECORD_EXIT |
			       1 << PERF_RECORD_SWITCH | 1 << PERF_RECORD_SWITCH_CPU_WIDE |
			       1 << PERF_RECORD_KSYMBOL | 1 << PERF_RECORD_LOST |
			       1 << PERF_RECORD_LOST_SAMPLES | 1 << FG_PERF_RECORD_DEFERRED_CHAIN;
	return type < 32 && (types >> type & 1);
}

static bool is_loss(uint32_t type)
{
	return type == PERF_RECORD_LOST || type == PERF_RECORD_LOST_SAMPLES;
}

static size_t heap_size(const struct fg_perf_record *record)
{
	return record->chunk->mapped ? 0 : record->body.len;
}

static struct fg_error *preview(struct fg_perf_order *order, const struct fg_perf_timed *timed)
{
	const struct perf_event_attr *attr = timed->event ? &timed->event->attr : NULL;
	bool monotonic = attr && attr->use_clockid && attr->clockid == CLOCK_MONOTONIC;
	return fg_perf_preview(&order->preview, &timed->record, monotonic ? timed->time : 0,
			       order->input->files.items[0].stream.pipe_mode);
}

static struct fg_error *enqueue(struct fg_perf_order *order, const struct fg_perf_record *record)
{
	const struct fg_perf_event *event = fg_perf_events_owner(&order->recording->events, record);
	if (!event && record->type == PERF_RECORD_SAMPLE) {
		order->recording->ownerless_samples++;
		return NULL;
	}
	struct fg_perf_progress *file = &order->files.items[record->file];
	uint64_t time = event ? fg_perf_record_time(event, record) : file->latest;
	/* simpleperf makes up a process's maps when it first meets it, not only at the start. */
	if (!time && order->recording->simpleperf.recorded)
		time = file->latest;
	if (time < FG_PERF_DUMMY_TIME)
		file->latest = FG_MAX(file->latest, time);
	order->late += time && time < order->forced_until;
	if (!FG_PUSH(&order->queue, (struct fg_perf_timed){ time, event, *record }))
		return fg_error_no_memory();
	fg_perf_chunk_hold(record->chunk);
	order->bytes += heap_size(record);
	return record->type == PERF_RECORD_SAMPLE
		       ? NULL
		       : preview(order, &order->queue.items[order->queue.count - 1]);
}

static void mark(struct fg_perf_progress *file)
{
	file->safe = file->before_last;
	file->before_last = file->latest;
}

/* Reads to the end of a round, or else some way. The files of a folder have no rounds, but each
 * is one CPU's and all but sorted, so there a slice is as good as one. */
static struct fg_error *read_slice(struct fg_perf_order *order, size_t index)
{
	struct fg_perf_stream *stream = &order->input->files.items[index].stream;
	bool in_folder = order->files.count > 1, got = true;
	struct fg_perf_record record;
	for (size_t size = 0; size < SLICE_SIZE; size += record.body.len + 1) {
		struct fg_error *err = fg_perf_stream_next(stream, &record, &got);
		if (err)
			return err;
		if (!got)
			break;
		order->round_ended = 0;
		if (record.type == FG_PERF_RECORD_FINISHED_ROUND && !in_folder) {
			order->round_ended = stream->pipe ? fg_clock_ms() : 0;
			order->has_rounds = true;
			mark(&order->files.items[index]);
			break;
		}
		/* Losses are counted at once, and ordered too, as wall time needs their moment. */
		if (!needs_ordering(record.type) || is_loss(record.type))
			err = fg_simpleperf_add_record(order->recording, &record);
		if (!err && needs_ordering(record.type))
			err = enqueue(order, &record);
		if (err)
			return fg_perf_input_blame(order->input, &record, err);
	}
	if (in_folder)
		mark(&order->files.items[index]);
	order->paused = !got && !stream->ended;
	return NULL;
}

/* The file that holds the others back, or SIZE_MAX if all have ended. */
static size_t find_laggard(const struct fg_perf_order *order)
{
	size_t laggard = SIZE_MAX;
	for (size_t i = 0; i < order->files.count; i++)
		if (!order->input->files.items[i].stream.ended &&
		    (laggard == SIZE_MAX ||
		     order->files.items[i].safe < order->files.items[laggard].safe))
			laggard = i;
	return laggard;
}

static size_t run_end(const struct fg_perf_timed *items, size_t start, size_t count)
{
	size_t end = FG_MIN(start + 1, count);
	while (end < count && items[end - 1].time <= items[end].time)
		end++;
	return end;
}

/* Stable. There are only as many sorted runs as CPUs, so merging them beats a general sort. */
static bool sort_queue(struct fg_perf_order *order)
{
	size_t count = order->queue.count;
	while (run_end(order->queue.items, 0, count) < count) {
		if (!FG_RESERVE(&order->spare, count))
			return false;
		struct fg_perf_timed *from = order->queue.items, *to = order->spare.items;
		for (size_t out = 0; out < count;) {
			size_t left = out, middle = run_end(from, left, count);
			size_t right = middle, end = run_end(from, middle, count);
			while (out < end) {
				bool from_left =
					right == end ||
					(left < middle && from[left].time <= from[right].time);
				to[out++] = from[from_left ? left++ : right++];
			}
		}
		__typeof__(order->queue) sorted = order->spare;
		order->spare = order->queue;
		order->queue = sorted;
		order->queue.count = count;
	}
	return true;
}

static bool is_overfull(const struct fg_perf_order *order)
{
	size_t waiting = order->queue.count * 2 * sizeof(*order->queue.items) + order->bytes;
	return waiting > (order->has_rounds ? WAITING_LIMIT_WITH_ROUNDS : WAITING_LIMIT);
}

/* perf marks no empty round, so the last samples of a program that goes idle would wait for its
 * next. But perf sleeps only when it has found all buffers empty, and then nothing earlier is to
 * come. Silence is a sign of that, and is trusted if the user has asked for --no-buffering. */
static bool is_perf_asleep(const struct fg_perf_order *order)
{
	const struct fg_perf_events *events = &order->recording->events;
	const struct perf_event_attr *attr = events->count ? &events->items[0]->attr : NULL;
	return order->paused && attr && !attr->watermark && attr->wakeup_events == 1 &&
	       order->round_ended && fg_clock_ms() - order->round_ended >= ASLEEP_AFTER_MS;
}

static void forget_given(struct fg_perf_order *order)
{
	order->queue.count -= order->ready;
	if (order->ready)
		memmove(order->queue.items, order->queue.items + order->ready,
			order->queue.count * sizeof(*order->queue.items));
	order->next = order->ready = 0;
}

/* Reads on, sorts, and finds what is safe to give out. */
static struct fg_error *advance(struct fg_perf_order *order)
{
	if (!FG_EXTEND(&order->files, order->input->files.count))
		return fg_error_no_memory();
	forget_given(order);
	/* Sorting costs as much as the queue is long, so let it grow by a share of that first. */
	size_t enough = order->queue.count + order->queue.count / 4, laggard = find_laggard(order);
	while (laggard != SIZE_MAX && !order->paused && !is_overfull(order) &&
	       order->queue.count <= enough) {
		struct fg_error *err = read_slice(order, laggard);
		if (err)
			return err;
		laggard = find_laggard(order);
	}
	if (!sort_queue(order))
		return fg_error_no_memory();

	const struct fg_perf_timed *items = order->queue.items;
	uint64_t safe = laggard == SIZE_MAX ? UINT64_MAX : order->files.items[laggard].safe;
	if (is_overfull(order) && safe < items[order->queue.count / 2].time) {
		safe = order->forced_until = items[order->queue.count / 2].time;
		order->overflowed = true;
	} else if (is_perf_asleep(order)) {
		safe = order->forced_until = order->files.items[0].latest;
	}
	while (order->ready < order->queue.count && items[order->ready].time <= safe)
		order->ready++;
	order->ended = laggard == SIZE_MAX && !order->ready;
	return NULL;
}

struct fg_error *fg_perf_order_next(struct fg_perf_order *order, struct fg_perf_timed *timed,
				    bool *got)
{
	while (order->next == order->ready && !order->paused && !order->ended) {
		struct fg_error *err = advance(order);
		if (err)
			return err;
	}
	*got = order->next < order->ready;
	if (*got) {
		*timed = order->queue.items[order->next++];
		order->bytes -= heap_size(&timed->record);
	} else {
		order->paused = false;
	}
	return NULL;
}

void fg_perf_order_release(struct fg_perf_order *order)
{
	for (size_t i = order->next; i < order->queue.count; i++)
		fg_perf_chunk_drop(order->queue.items[i].record.chunk);
	free(order->queue.items);
	free(order->spare.items);
	free(order->files.items);
	fg_perf_preview_release(&order->preview);
}
