#include "format/perf-data/fields.h"

#include "format/shared/perf-names.h"

enum {
	WORD = sizeof(uint64_t),
};

static size_t words(uint64_t mask)
{
	return (size_t)__builtin_popcountll(mask) * WORD;
}

static void take_thread(struct fg_cursor *body, struct fg_perf_fields *fields)
{
	fields->pid = (int32_t)fg_take_u32(body);
	fields->tid = (int32_t)fg_take_u32(body);
	fields->has |= FG_HAS_PID | FG_HAS_TID;
}

/* From TID to CPU, samples and trailers are alike. */
static void take_context(struct fg_cursor *body, uint64_t present, struct fg_perf_fields *fields)
{
	if (present & PERF_SAMPLE_TID)
		take_thread(body, fields);
	if (present & PERF_SAMPLE_TIME) {
		fields->time = fg_take_u64(body);
		fields->summed = fields->time >= FG_PERF_DUMMY_TIME;
		fields->has |= fields->time <= INT64_MAX ? FG_HAS_TIME : 0;
	}
	fg_take(body, words(present & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)));
	if (present & PERF_SAMPLE_CPU) {
		fields->cpu = fg_take_u32(body);
		fg_take_u32(body);
		fields->has |= fields->summed ? 0 : FG_HAS_CPU;
	}
}

static size_t counter_times_size(uint64_t format)
{
	return words(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

static struct fg_str take_counters(struct fg_cursor *body, uint64_t format)
{
	size_t size = WORD + words(format & (PERF_FORMAT_ID | FG_PERF_FORMAT_LOST));
	if (!(format & PERF_FORMAT_GROUP))
		return fg_take(body, size + counter_times_size(format));
	uint64_t count = fg_take_u64(body);
	fg_take(body, counter_times_size(format));
	return fg_take_array(body, count, size);
}

bool fg_perf_next_counter(const struct fg_perf_event *event, struct fg_str *counters, uint64_t *id,
			  uint64_t *value)
{
	uint64_t format = event->attr.read_format;
	struct fg_cursor counter = { .rest = *counters };
	*value = fg_take_u64(&counter);
	fg_take(&counter, format & PERF_FORMAT_GROUP ? 0 : counter_times_size(format));
	*id = fg_take_u64(&counter);
	fg_take(&counter, words(format & FG_PERF_FORMAT_LOST));
	*counters = counter.rest;
	return !counter.overran;
}

static struct fg_str take_calls(struct fg_cursor *body, uint64_t kind)
{
	uint64_t count = fg_take_u64(body);
	fg_take(body, words(kind & FG_PERF_BRANCH_HW_INDEX));
	struct fg_str branches = fg_take_array(body, count, sizeof(struct perf_branch_entry));
	fg_take_array(body, count, words(kind & FG_PERF_BRANCH_COUNTERS));
	return kind & PERF_SAMPLE_BRANCH_CALL_STACK ? branches : (struct fg_str){ 0 };
}

static struct fg_str take_stack(struct fg_cursor *body)
{
	struct fg_str stack = fg_take(body, fg_take_u64(body));
	uint64_t filled = stack.len ? fg_take_u64(body) : 0;
	stack.len = FG_MIN(stack.len, filled);
	return stack;
}

/* Since Linux 6.16 the BPF program of perf record --off-cpu writes the real sample as raw data. */
static bool parse_wait(struct fg_str raw, struct fg_perf_fields *fields)
{
	struct fg_cursor body = { .rest = raw };
	take_thread(&body, fields);
	fields->period = fg_take_u64(&body);
	fields->chain = fg_take_array(&body, fg_take_u64(&body), WORD);
	fields->ip = 0;
	if (!fields->summed)
		fields->time = fg_perf_wait_start(fields->time, fields->period);
	return !body.overran;
}

bool fg_perf_sample_parse(const struct fg_perf_event *event, const struct fg_perf_record *record,
			  struct fg_perf_fields *fields)
{
	const struct perf_event_attr *attr = &event->attr;
	uint64_t present = attr->sample_type;
	struct fg_cursor body = { .rest = record->body };
	*fields = (struct fg_perf_fields){
		.event = event,
		.mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK,
		.pid = -1,
		.tid = -1,
		.period = attr->freq ? 1 : attr->sample_period,
	};
	fg_take(&body, words(present & PERF_SAMPLE_IDENTIFIER));
	if (present & PERF_SAMPLE_IP)
		fields->ip = fg_take_u64(&body);
	take_context(&body, present, fields);
	if (present & PERF_SAMPLE_PERIOD)
		fields->period = fg_take_u64(&body);
	if (present & PERF_SAMPLE_READ)
		fields->counters = take_counters(&body, attr->read_format);
	if (!(attr->read_format & PERF_FORMAT_ID))
		fields->counters.len = 0;
	if (present & PERF_SAMPLE_CALLCHAIN)
		fields->chain = fg_take_array(&body, fg_take_u64(&body), WORD);
	if (present & PERF_SAMPLE_RAW) {
		struct fg_str raw = fg_take(&body, fg_take_u32(&body));
		if (event->role == FG_PERF_OFF_CPU && raw.len > WORD)
			return parse_wait(raw, fields);
	}
	if (present & PERF_SAMPLE_BRANCH_STACK)
		fields->calls = take_calls(&body, attr->branch_sample_type);
	if (present & PERF_SAMPLE_REGS_USER)
		fields->register_abi = fg_take_u64(&body);
	if (fields->register_abi)
		fields->registers = fg_take(&body, words(attr->sample_regs_user));
	if (present & PERF_SAMPLE_STACK_USER)
		fields->stack = take_stack(&body);
	return !body.overran;
}

bool fg_perf_trailer_parse(const struct fg_perf_event *event, const struct fg_perf_record *record,
			   struct fg_perf_fields *fields)
{
	const uint64_t possible = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
				  PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	uint64_t present = event->attr.sample_id_all ? event->attr.sample_type & possible : 0;
	*fields = (struct fg_perf_fields){ .event = event, .pid = -1, .tid = -1 };
	if (words(present) > record->body.len)
		return false;
	struct fg_cursor trailer = {
		.rest = fg_str_from(record->body, record->body.len - words(present)),
	};
	take_context(&trailer, present, fields);
	return true;
}

uint64_t fg_perf_record_time(const struct fg_perf_event *event, const struct fg_perf_record *record)
{
	/* If only the samples have times, the order of the file is all that ties them to maps. */
	uint64_t present = event->attr.sample_type;
	if (!event->attr.sample_id_all || !(present & PERF_SAMPLE_TIME))
		return 0;
	if (record->type != PERF_RECORD_SAMPLE) {
		struct fg_perf_fields fields;
		fg_perf_trailer_parse(event, record, &fields);
		return fields.time;
	}
	struct fg_cursor body = { .rest = record->body };
	fg_take(&body,
		words(present & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)));
	return fg_take_u64(&body);
}
