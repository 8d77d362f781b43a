#include "format/jfr/events.h"

enum {
	/* async-profiler's own: the most samples of an idle thread in one event, and their
	 * distance. */
	LONGEST_BATCH = 1000,
	DEFAULT_WALL_INTERVAL = 50 * FG_MILLISECOND,

	REPEAT_BITS = 13,
	LONGEST_TAIL = 16,
};

enum slot {
	START = 1,
	AMOUNT,
	SPAN,
	STACK,
	THREAD,
	STATE,
	CLASS,
	SLOT_COUNT,
};

/* All of an event but its time. */
struct sample {
	uint64_t amount, span;
	uint32_t origin;
};

struct fg_jfr_repeat {
	uint64_t tail[2]; /* the event's bytes after its time */
	uint32_t kind, len;
	struct sample sample;
};

static const struct {
	const char *type;
	enum fg_jfr_metric metric;
	const char *amount, *class; /* fields */
} wanted[] = {
	{ "jdk.ExecutionSample", FG_JFR_CPU, NULL, NULL },
	{ "jdk.CPUTimeSample", FG_JFR_CPU_TIME, "samplingPeriod", NULL },
	{ "profiler.WallClockSample", FG_JFR_WALL, "samples", NULL },
	{ "jdk.ObjectAllocationSample", FG_JFR_ALLOCATED, "weight", "objectClass" },
	{ "jdk.ObjectAllocationInNewTLAB", FG_JFR_TLAB, "tlabSize", "objectClass" },
	{ "jdk.ObjectAllocationOutsideTLAB", FG_JFR_TLAB, "allocationSize", "objectClass" },
	{ "jdk.JavaMonitorEnter", FG_JFR_LOCK, "duration", "monitorClass" },
	{ "jdk.ThreadPark", FG_JFR_PARK, "duration", "parkedClass" },
	{ "profiler.LiveObject", FG_JFR_LIVE, "allocationSize", "objectClass" },
	{ "profiler.Malloc", FG_JFR_MALLOC, "size", NULL },
	{ "profiler.NativeLock", FG_JFR_NATIVE_LOCK, "duration", NULL },
	{ "jdk.JavaMonitorWait", FG_JFR_WAIT, "duration", "monitorClass" },
	{ "jdk.ThreadSleep", FG_JFR_SLEEP, "duration", NULL },
	{ "jdk.NativeMethodSample", FG_JFR_NATIVE, NULL, NULL },
};

static int64_t ticks_of(const struct fg_jfr_events *events, uint64_t nanoseconds)
{
	return (int64_t)FG_MIN((fg_weight)nanoseconds * events->ticks_per_second / FG_SECOND,
			       INT64_MAX / LONGEST_BATCH);
}

struct fg_error *fg_jfr_events_start(struct fg_jfr_events *events, const struct fg_jfr_types *types,
				     int64_t ticks_per_second)
{
	events->keeps_each = events->wants->each_sample && !events->wants->totals_only;
	events->ticks_per_second = ticks_per_second;
	events->wall_ticks = ticks_of(events, DEFAULT_WALL_INTERVAL);
	events->setting = fg_jfr_type_named(types, "jdk.ActiveSetting");
	events->jvm = fg_jfr_type_named(types, "jdk.JVMInformation");
	events->data_loss = fg_jfr_type_named(types, "jdk.DataLoss");
	events->sample_loss = fg_jfr_type_named(types, "jdk.CPUTimeSamplesLost");
	if (!FG_EXTEND(&events->kind_by_type, types->types.count))
		return fg_error_no_memory();
	for (size_t i = 0; i < FG_COUNT(wanted); i++) {
		const struct fg_jfr_type *type = fg_jfr_type_named(types, wanted[i].type);
		if (!type || !type->field_count)
			continue;
		const struct fg_jfr_type *sampled = fg_jfr_bind(type, "sampledThread", THREAD);
		struct fg_jfr_kind kind = {
			.type = type,
			.stack = fg_jfr_bind(type, "stackTrace", STACK),
			.thread = sampled ? sampled : fg_jfr_bind(type, "eventThread", THREAD),
			.state = fg_jfr_bind(type, "state", STATE),
			.class = events->wants->tags ? fg_jfr_bind(type, wanted[i].class, CLASS)
						     : NULL,
			.metric = wanted[i].metric,
			.lasts = fg_str_is(fg_str(wanted[i].amount), "duration"),
		};
		if (wanted[i].amount && !fg_jfr_bind(type, wanted[i].amount, AMOUNT))
			return fg_error_new("the event %s has no number '%s'", wanted[i].type,
					    wanted[i].amount);
		fg_jfr_bind(type, "startTime", START);
		fg_jfr_bind(type, "timeSpan", SPAN);
		if (!FG_PUSH(&events->kinds, kind))
			return fg_error_no_memory();
		events->kind_by_type.items[type - types->types.items] = events->kinds.count;
	}
	return NULL;
}

/* One event may stand for many samples of an idle thread, each of which gets its own time. */
static bool add_timed(struct fg_jfr_events *events, const struct sample *sample, uint64_t start)
{
	bool is_batch =
		events->kinds.items[fg_jfr_origin_at(events, sample->origin)->kind].metric ==
		FG_JFR_WALL;
	uint64_t parts = is_batch && sample->amount <= LONGEST_BATCH ? sample->amount : 1;
	uint64_t step = parts > 1 && sample->span ? sample->span / (parts - 1)
						  : (uint64_t)events->wall_ticks;
	for (uint64_t i = 0; i < parts; i++) {
		struct fg_jfr_timed timed = { (int64_t)(start + i * step), sample->amount / parts,
					      sample->origin, events->timed.count };
		if (!FG_PUSH(&events->timed, timed))
			return false;
	}
	return true;
}

/* False when memory runs out. */
static inline bool add_sample(struct fg_jfr_events *events, const struct sample *sample,
			      uint64_t start)
{
	if (events->keeps_each)
		return add_timed(events, sample, start);
	events->sums.items[sample->origin].amount += sample->amount;
	events->sums.items[sample->origin].count++;
	return true;
}

static struct fg_error *decode_and_add(struct fg_jfr_events *events, size_t index,
				       struct fg_cursor body, struct sample *sample)
{
	const struct fg_jfr_kind *kind = &events->kinds.items[index];
	uint64_t slots[SLOT_COUNT] = { [AMOUNT] = 1 };
	fg_jfr_take_record(&body, kind->type, slots);
	if (body.overran)
		return fg_error_new("an event %.*s is damaged", FG_SHOW(kind->type->name));
	struct fg_jfr_origin origin = {
		index,	      slots[STACK], events->wants->thread_ids ? slots[THREAD] : 0,
		slots[STATE], slots[CLASS],
	};
	/* Clocks of two cores may disagree by more than a short wait lasts. */
	*sample = (struct sample){ FG_MAX((int64_t)slots[AMOUNT], 0), slots[SPAN],
				   fg_intern(&events->origins, FG_KEY(origin)) };
	if (kind->lasts)
		sample->amount = (fg_weight)sample->amount * FG_SECOND / events->ticks_per_second;
	events->metrics_seen |= 1u << kind->metric;
	return sample->origin != FG_NONE &&
			       (events->keeps_each ||
				FG_EXTEND(&events->sums, events->origins.count)) &&
			       add_sample(events, sample, slots[START])
		       ? NULL
		       : fg_error_no_memory();
}

/* + 1, or 0 for an event that is no sample. */
static uint32_t kind_of(const struct fg_jfr_events *events, const struct fg_jfr_types *types,
			const struct fg_jfr_type *type)
{
	return type ? events->kind_by_type.items[type - types->types.items] : 0;
}

/* The first `len` of the eight bytes at `start`. */
static inline uint64_t first_bytes(const char *start, size_t len)
{
	return len >= sizeof(uint64_t) ? fg_load_u64(start)
				       : fg_load_u64(start) & ((UINT64_C(1) << 8 * len) - 1);
}

/* Most samples differ from an earlier one only in the time at their start, and need no decoding. */
static inline struct fg_error *add_repeat(struct fg_jfr_events *events, uint32_t kind,
					  struct fg_cursor body)
{
	struct fg_cursor tail = body;
	uint64_t start = fg_jfr_take_number(&tail);
	size_t len = tail.rest.len;
	if (!len || len > LONGEST_TAIL)
		return decode_and_add(events, kind - 1, body, &(struct sample){ 0 });
	uint64_t low = first_bytes(tail.rest.data, len);
	uint64_t high = first_bytes(tail.rest.data + sizeof(low), len - FG_MIN(len, sizeof(low)));
	struct fg_jfr_repeat *repeat =
		&events->repeats[fg_jfr_scatter(low + high * 31, REPEAT_BITS)];
	if (repeat->tail[0] == low && repeat->tail[1] == high && repeat->kind == kind &&
	    repeat->len == len)
		return add_sample(events, &repeat->sample, start) ? NULL : fg_error_no_memory();
	*repeat = (struct fg_jfr_repeat){ .tail = { low, high }, .kind = kind, .len = len };
	return decode_and_add(events, kind - 1, body, &repeat->sample);
}

struct fg_error *fg_jfr_events_add_run(struct fg_jfr_events *events,
				       const struct fg_jfr_types *types, struct fg_str *bytes)
{
	if (!events->repeats &&
	    !(events->repeats = calloc(1 << REPEAT_BITS, sizeof(*events->repeats))))
		return fg_error_no_memory();
	struct fg_error *err = NULL;
	struct fg_str rest = *bytes;
	for (uint64_t last_id = 0, kind = 0; rest.len > LONGEST_TAIL;) {
		struct fg_cursor event = { .rest = rest };
		uint64_t size = fg_jfr_take_number(&event), id = fg_jfr_take_number(&event);
		size_t head_size = rest.len - event.rest.len;
		if (id != last_id) {
			kind = id > FG_JFR_POOL_EVENT
				       ? kind_of(events, types, fg_jfr_type_with_id(types, id))
				       : 0;
			kind = kind && events->kinds.items[kind - 1].type->fields->slot == START
				       ? kind
				       : 0;
			last_id = id;
		}
		if (!kind || size < head_size || size > rest.len - LONGEST_TAIL)
			break;
		event.rest.len = size - head_size;
		if ((err = add_repeat(events, kind, event)))
			break;
		rest = fg_str_from(rest, size);
	}
	*bytes = rest;
	return err;
}

/* Constants may not have come yet, and the texts that matter here are never pooled. */
static struct fg_jfr_value member(struct fg_jfr_value event, const char *name)
{
	return fg_jfr_member(&(struct fg_jfr_pools){ 0 }, event, name);
}

static struct fg_str text_of(struct fg_jfr_value event, const char *name, struct fg_buf *text)
{
	return fg_jfr_member_text(&(struct fg_jfr_pools){ 0 }, event, name, text);
}

/* async-profiler writes whatever it samples as jdk.ExecutionSample, and says here what that is. */
static void note_setting(struct fg_jfr_events *events, struct fg_jfr_value setting)
{
	struct fg_str name = text_of(setting, "name", &events->text);
	bool is_wall = fg_str_is(name, "wall");
	uint64_t interval;
	if (fg_str_is(name, "event"))
		text_of(setting, "value", &events->sampled_event);
	else if (fg_str_is(name, "jstackdepth"))
		fg_str_to_u64(text_of(setting, "value", &events->text), 10,
			      &events->most_java_frames);
	else if ((is_wall || (fg_str_is(name, "interval") && !events->has_wall_setting)) &&
		 fg_str_to_u64(text_of(setting, "value", &events->text), 10, &interval))
		events->wall_ticks = ticks_of(events, interval ? interval : DEFAULT_WALL_INTERVAL);
	events->has_wall_setting |= is_wall;
}

struct fg_error *fg_jfr_events_add(struct fg_jfr_events *events, const struct fg_jfr_types *types,
				   const struct fg_jfr_type *type, struct fg_cursor body)
{
	uint32_t kind = kind_of(events, types, type);
	if (kind)
		return decode_and_add(events, kind - 1, body, &(struct sample){ 0 });
	struct fg_jfr_value event = { type, body.rest };
	if (type == events->setting) {
		note_setting(events, event);
	} else if (type == events->jvm) {
		text_of(event, "javaArguments", &events->command);
		events->pid = (int64_t)fg_jfr_number(member(event, "pid"));
	} else if (type == events->data_loss) {
		events->lost_bytes += fg_jfr_number(member(event, "amount"));
	} else if (type == events->sample_loss) {
		events->lost_samples += (uint32_t)fg_jfr_number(member(event, "lostSamples"));
	}
	return events->sampled_event.failed || events->command.failed ? fg_error_no_memory()
								      : fg_buf_error(&events->text);
}

static int by_time(const void *left, const void *right)
{
	const struct fg_jfr_timed *a = left, *b = right;
	return a->ticks != b->ticks ? FG_COMPARE(a->ticks, b->ticks)
				    : FG_COMPARE(a->order, b->order);
}

void fg_jfr_events_sort(struct fg_jfr_events *events)
{
	if (events->timed.count)
		qsort(events->timed.items, events->timed.count, sizeof(*events->timed.items),
		      by_time);
}

void fg_jfr_events_release(struct fg_jfr_events *events)
{
	free(events->kinds.items);
	free(events->kind_by_type.items);
	fg_intern_release(&events->origins);
	free(events->repeats);
	free(events->sums.items);
	free(events->timed.items);
	fg_buf_release(&events->sampled_event);
	fg_buf_release(&events->command);
	fg_buf_release(&events->text);
}
