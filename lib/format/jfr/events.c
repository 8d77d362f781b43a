#include "format/jfr/events.h"

enum {
	/* async-profiler's own: the most samples of an idle thread in one event, and their
	 * distance. */
	LONGEST_BATCH = 1000,
	DEFAULT_WALL_INTERVAL = 50 * FG_MILLISECOND,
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
		if (!type)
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
static struct fg_error *add_timed(struct fg_jfr_events *events, uint32_t origin, bool is_batch,
				  const uint64_t *slots)
{
	uint64_t parts = is_batch && slots[AMOUNT] <= LONGEST_BATCH ? slots[AMOUNT] : 1;
	uint64_t step =
		parts > 1 && slots[SPAN] ? slots[SPAN] / (parts - 1) : (uint64_t)events->wall_ticks;
	for (uint64_t i = 0; i < parts; i++) {
		struct fg_jfr_timed timed = { (int64_t)(slots[START] + i * step),
					      slots[AMOUNT] / parts, origin, events->timed.count };
		if (!FG_PUSH(&events->timed, timed))
			return fg_error_no_memory();
	}
	return NULL;
}

static struct fg_error *add_sample(struct fg_jfr_events *events, size_t index,
				   struct fg_cursor body)
{
	const struct fg_jfr_kind *kind = &events->kinds.items[index];
	uint64_t slots[SLOT_COUNT] = { [AMOUNT] = 1 };
	fg_jfr_take_record(&body, kind->type, slots);
	if (body.overran)
		return fg_error_new("an event %.*s is damaged", FG_SHOW(kind->type->name));
	/* Clocks of two cores may disagree by more than a short wait lasts. */
	if ((int64_t)slots[AMOUNT] < 0)
		slots[AMOUNT] = 0;
	if (kind->lasts)
		slots[AMOUNT] = (fg_weight)slots[AMOUNT] * FG_SECOND / events->ticks_per_second;
	struct fg_jfr_origin origin = {
		index,	      slots[STACK], events->wants->thread_ids ? slots[THREAD] : 0,
		slots[STATE], slots[CLASS],
	};
	uint32_t place = fg_intern(&events->origins, FG_KEY(origin));
	events->metrics_seen |= 1u << kind->metric;
	if (place != FG_NONE && events->wants->each_sample && !events->wants->totals_only)
		return add_timed(events, place, kind->metric == FG_JFR_WALL, slots);
	if (place == FG_NONE || !FG_EXTEND(&events->sums, (size_t)place + 1))
		return fg_error_no_memory();
	events->sums.items[place].amount += slots[AMOUNT];
	events->sums.items[place].count++;
	return NULL;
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
	else if ((is_wall || (fg_str_is(name, "interval") && !events->has_wall_setting)) &&
		 fg_str_to_u64(text_of(setting, "value", &events->text), 10, &interval))
		events->wall_ticks = ticks_of(events, interval ? interval : DEFAULT_WALL_INTERVAL);
	events->has_wall_setting |= is_wall;
}

struct fg_error *fg_jfr_events_add(struct fg_jfr_events *events, const struct fg_jfr_types *types,
				   const struct fg_jfr_type *type, struct fg_cursor body)
{
	uint32_t kind = events->kind_by_type.items[type - types->types.items];
	if (kind)
		return add_sample(events, kind - 1, body);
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
	free(events->sums.items);
	free(events->timed.items);
	fg_buf_release(&events->sampled_event);
	fg_buf_release(&events->command);
	fg_buf_release(&events->text);
}
