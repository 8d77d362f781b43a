#include "record/drain.h"

#include "record/records.h"

#define LONGEST_TICK (FG_SECOND / 100)

enum {
	WORD = sizeof(uint64_t),
};

/* How all our samples begin. The call chain follows, then any fields, registers and stack. */
struct sample_start {
	struct perf_event_header header;
	uint64_t id, ip;
	int32_t pid, tid;
	uint64_t time;
	uint32_t cpu, reserved;
	uint64_t period, chain_len;
};

/* The kernel makes room for the whole copy of a stack, and then says how much there was. */
static void put_used_stack(struct fg_buf *out, const char *field)
{
	uint64_t room = fg_load_u64(field), used = room ? fg_load_u64(field + WORD + room) : 0;
	uint64_t kept = FG_MIN((used + WORD - 1) / WORD * WORD, room);
	fg_put_u64(out, kept);
	fg_buf_add(out, (struct fg_str){ field + WORD, kept });
	if (kept)
		fg_put_u64(out, used);
}

static void put_sample(struct fg_buf *out, struct fg_str record, const struct sample_start *start,
		       const struct perf_event_attr *attr)
{
	size_t place = out->len;
	const char *end = record.data + sizeof(*start) + start->chain_len * WORD;
	if (attr->sample_type & PERF_SAMPLE_RAW) {
		uint32_t len;
		memcpy(&len, end, sizeof(len));
		end += sizeof(len) + len;
	}
	if (attr->sample_regs_user) {
		bool has_registers = fg_load_u64(end) != PERF_SAMPLE_REGS_ABI_NONE;
		end += WORD +
		       (has_registers ? __builtin_popcountll(attr->sample_regs_user) * WORD : 0);
	}
	fg_buf_add(out, FG_KEY(*start));
	fg_buf_add(out, fg_span(record.data + sizeof(*start), end));
	if (attr->sample_stack_user)
		put_used_stack(out, end);
	fg_record_end(out, place);
}

static void take_sample(struct fg_drain *drain, struct fg_str record, struct fg_buf *out,
			size_t room)
{
	struct sample_start start;
	memcpy(&start, record.data, sizeof(start));
	uint32_t event;
	out->failed |= !fg_counters_identify(drain->counters, start.id, start.tid, &event);
	if (event == FG_NONE)
		return;
	if (out->len >= room) {
		drain->outcome.lost++;
		return;
	}
	drain->outcome.samples++;
	start.id = fg_event_id(event);
	put_sample(out, record, &start, &drain->counters->events->items[event].attr);
}

/* The kernel throttles until its next tick. A longer gap means that the thread did not run. */
static void note_throttle(struct fg_drain *drain, struct fg_ring *ring, uint32_t type,
			  uint64_t time)
{
	if (type == PERF_RECORD_UNTHROTTLE && ring->throttled_at) {
		uint64_t gap = FG_MIN(time - ring->throttled_at, (uint64_t)LONGEST_TICK);
		drain->outcome.throttled += gap * drain->counters->events->frequency / FG_SECOND;
	}
	ring->throttled_at = type == PERF_RECORD_THROTTLE ? time : 0;
}

static bool note_task(const struct fg_drain *drain, uint32_t type, const char *body)
{
	int32_t ids[3]; /* the process and, in a FORK, its parent and the new thread */
	memcpy(ids, body, sizeof(ids));
	if (type == PERF_RECORD_FORK)
		fg_counters_forget_thread(drain->counters, ids[2]);
	return !drain->opts->on_task || drain->opts->on_task(drain->opts->context, ids[0]);
}

/* A LOST record tells the reader that records of any kind may be missing. */
static void note_loss(struct fg_drain *drain, struct fg_ring *ring, uint64_t count,
		      const struct fg_trailer *when, struct fg_buf *out)
{
	ring->lost += count;
	drain->outcome.lost += count;
	if (ring->use == FG_RING_SAMPLES)
		return;
	struct fg_trailer trailer = *when;
	trailer.id = fg_event_id(0);
	size_t record = fg_record_begin(out, PERF_RECORD_LOST, 0);
	fg_put_u64(out, trailer.id);
	fg_put_u64(out, count);
	fg_buf_add(out, FG_KEY(trailer));
	fg_record_end(out, record);
}

static void take_other(struct fg_drain *drain, struct fg_ring *ring, uint32_t type,
		       struct fg_str record, struct fg_buf *out)
{
	const char *body = record.data + sizeof(struct perf_event_header);
	struct fg_trailer trailer;
	record.len -= sizeof(trailer);
	memcpy(&trailer, fg_str_end(record), sizeof(trailer));
	if (type == PERF_RECORD_LOST) {
		note_loss(drain, ring, fg_load_u64(body + WORD), &trailer, out);
		return;
	}
	uint32_t event;
	out->failed |= !fg_counters_identify(drain->counters, trailer.id, trailer.tid, &event);
	if (event == FG_NONE)
		return;
	if (type == PERF_RECORD_THROTTLE || type == PERF_RECORD_UNTHROTTLE)
		note_throttle(drain, ring, type, trailer.time);
	if (type == PERF_RECORD_FORK || type == PERF_RECORD_COMM)
		out->failed |= !note_task(drain, type, body);
	trailer.id = fg_event_id(event);
	fg_buf_add(out, record);
	fg_buf_add(out, FG_KEY(trailer));
}

/* Forks go first. The reader looks for a file as soon as it meets the mapping, also through the
 * process's ancestors, and the fork may lie in another CPU's ring. */
static void take_rings(struct fg_drain *drain, struct fg_buf *out, size_t room)
{
	struct fg_buf forks = { 0 };
	size_t start = out->len;
	for (size_t i = 0; i < drain->rings->count; i++) {
		struct fg_ring *ring = &drain->rings->items[i];
		fg_ring_look(ring);
		for (struct fg_str record; (record = fg_rings_next(drain->rings, ring)).len;) {
			struct perf_event_header header;
			memcpy(&header, record.data, sizeof(header));
			if (header.type == PERF_RECORD_SAMPLE)
				take_sample(drain, record, out, room);
			else
				take_other(drain, ring, header.type, record,
					   header.type == PERF_RECORD_FORK ? &forks : out);
		}
	}
	out->failed |= forks.failed;
	if (forks.len && fg_buf_reserve(out, forks.len)) {
		memmove(out->data + start + forks.len, out->data + start, out->len - start);
		memcpy(out->data + start, forks.data, forks.len);
		out->len += forks.len;
	}
	fg_buf_release(&forks);
}

/* As in perf's files, LOST_SAMPLES counts all losses, those of LOST records too. */
static void end_round(struct fg_drain *drain, struct fg_buf *out)
{
	/* With no loss it still tells the time, up to which a thread that is silent has waited. */
	if (drain->outcome.lost > drain->lost_told || drain->opts->wall) {
		size_t record = fg_record_begin(out, PERF_RECORD_LOST_SAMPLES, 0);
		fg_put_u64(out, drain->outcome.lost - drain->lost_told);
		fg_record_end_at(out, record, -1, -1, fg_kernel_now());
		drain->lost_told = drain->outcome.lost;
	}
	fg_record_end(out, fg_record_begin(out, FG_PERF_RECORD_FINISHED_ROUND, 0));
}

void fg_drain_round(struct fg_drain *drain, struct fg_buf *out, size_t room)
{
	take_rings(drain, out, room);
	end_round(drain, out);
}

/* The kernel reports a loss with the next record that fits, and there may have been none. */
void fg_drain_last_round(struct fg_drain *drain, struct fg_buf *out, size_t room)
{
	take_rings(drain, out, room);
	for (size_t i = 0; i < drain->rings->count; i++) {
		struct fg_ring *ring = &drain->rings->items[i];
		struct fg_trailer now = { -1, -1, fg_kernel_now(), .cpu = ring->cpu };
		uint64_t counted = fg_counters_lost(drain->counters, i);
		if (counted <= ring->lost)
			continue;
		/* Newer kernels also count the periods of a timer that they missed. */
		if (ring->was_full)
			note_loss(drain, ring, counted - ring->lost, &now, out);
		else
			drain->outcome.lost += counted - ring->lost;
	}
	end_round(drain, out);
}
