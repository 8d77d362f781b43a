#include "format/jfr/samples.h"

#define SAMPLES "samples"

static const struct {
	const char *name, *unit;
} metrics[FG_JFR_METRIC_COUNT] = {
	[FG_JFR_CPU] = { "cpu", SAMPLES },
	[FG_JFR_CPU_TIME] = { "cpu-time", "nanoseconds" },
	[FG_JFR_WALL] = { FG_WALL_METRIC, SAMPLES },
	[FG_JFR_ALLOCATED] = { "alloc_space", "bytes" },
	[FG_JFR_LOCK] = { "lock", "nanoseconds" },
	[FG_JFR_PARK] = { "park", "nanoseconds" },
	[FG_JFR_LIVE] = { "live_space", "bytes" },
	[FG_JFR_MALLOC] = { "malloc_space", "bytes" },
	[FG_JFR_NATIVE_LOCK] = { "native-lock", "nanoseconds" },
	[FG_JFR_TLAB] = { "tlab_space", "bytes" },
	[FG_JFR_WAIT] = { "wait", "nanoseconds" },
	[FG_JFR_SLEEP] = { "sleep", "nanoseconds" },
	[FG_JFR_NATIVE] = { "native", SAMPLES },
};

/* The name of a thread, a state or a class. */
struct constant {
	struct fg_str name;
	int64_t tid;
};

struct emission {
	struct fg_emitter *emitter;
	struct fg_jfr_chunk *chunk;
	int64_t pid;
	uint32_t numbers[FG_JFR_METRIC_COUNT];
	unsigned written;

	struct fg_intern keys;
	FG_ARRAY(struct constant) constants; /* by place in `keys` */
	struct fg_arena names;
	struct fg_buf text, raw;
};

typedef void constant_reader(struct emission *emission, struct fg_jfr_value value, int64_t *tid);

static void read_thread(struct emission *emission, struct fg_jfr_value thread, int64_t *tid)
{
	if (!fg_jfr_member_text(&emission->chunk->pools, thread, "javaName", &emission->text).len)
		fg_jfr_member_text(&emission->chunk->pools, thread, "osName", &emission->text);
	*tid = (int64_t)fg_jfr_number(fg_jfr_member(&emission->chunk->pools, thread, "osThreadId"));
	if (*tid <= 0) /* a virtual thread */
		*tid = (int64_t)fg_jfr_number(
			fg_jfr_member(&emission->chunk->pools, thread, "javaThreadId"));
}

static void read_state(struct emission *emission, struct fg_jfr_value state, int64_t *tid)
{
	(void)tid;
	struct fg_str name = fg_jfr_text(&emission->chunk->pools, state, &emission->raw);
	fg_str_drop_prefix(&name, "STATE_");
	if (!fg_str_is(name, "DEFAULT"))
		fg_buf_add(&emission->text, name);
}

static void read_class(struct emission *emission, struct fg_jfr_value class, int64_t *tid)
{
	(void)tid;
	fg_jfr_add_class_name(&emission->text, fg_jfr_member_text(&emission->chunk->pools, class,
								  "name", &emission->raw));
}

/* Reads a constant when it is first used. False when memory runs out. */
static bool look_up(struct emission *emission, const struct fg_jfr_type *type, uint64_t key,
		    constant_reader *read, struct constant *found)
{
	*found = (struct constant){ 0 };
	if (!type)
		return true;
	uint64_t words[] = { (uintptr_t)type, key };
	uint32_t place = fg_intern(&emission->keys, FG_KEY(words));
	if (place < emission->constants.count) {
		*found = emission->constants.items[place];
		return true;
	}
	emission->text.len = 0;
	read(emission, fg_jfr_constant(&emission->chunk->pools, type, key), &found->tid);
	found->name.data = fg_arena_copy(&emission->names, fg_buf_str(&emission->text));
	found->name.len = emission->text.len;
	return place != FG_NONE && found->name.data && !emission->text.failed &&
	       !emission->raw.failed && FG_PUSH(&emission->constants, *found);
}

static bool samples_wall(const struct fg_jfr_events *events)
{
	return fg_str_is(fg_buf_str(&events->sampled_event), "wall");
}

/* What async-profiler sampled, if that is neither the CPU's time nor the wall clock. */
static struct fg_str other_event(const struct fg_jfr_events *events)
{
	static const char *const clocks[] = { "cpu", "cpu-clock", "itimer", "ctimer", "wall" };
	struct fg_str event = fg_buf_str(&events->sampled_event);
	for (size_t i = 0; i < FG_COUNT(clocks); i++)
		if (fg_str_is(event, clocks[i]))
			return fg_str("");
	return event;
}

static enum fg_jfr_metric metric_of(const struct fg_jfr_events *events, enum fg_jfr_metric metric,
				    bool has_state)
{
	/* Beside the CPU's samples, those of the wall clock are the ones that have a state. */
	if (metric == FG_JFR_CPU &&
	    (samples_wall(events) || (events->has_wall_setting && has_state)))
		return FG_JFR_WALL;
	/* Both kinds of event see the same allocations, so only one of them is alloc_space. */
	if (metric == FG_JFR_TLAB && !(events->metrics_seen & 1u << FG_JFR_ALLOCATED))
		return FG_JFR_ALLOCATED;
	return metric;
}

/* In the order of preference, and with those that have no sample yet, for a later chunk may. */
static struct fg_error *number_metrics(struct emission *emission)
{
	const struct fg_jfr_events *events = &emission->chunk->events;
	unsigned declared = 0;
	for (size_t i = 0; i < events->kinds.count; i++)
		declared |= 1u << metric_of(events, events->kinds.items[i].metric, false) |
			    1u << metric_of(events, events->kinds.items[i].metric, true);
	struct fg_error *err = NULL;
	for (unsigned i = 0; !err && i < FG_JFR_METRIC_COUNT; i++) {
		struct fg_str name = i == FG_JFR_CPU ? other_event(events) : fg_str("");
		if (i == FG_JFR_CPU || declared & 1u << i)
			err = fg_emitter_metric(emission->emitter,
						name.len ? name : fg_str(metrics[i].name),
						fg_str(metrics[i].unit), &emission->numbers[i]);
	}
	return err;
}

static struct fg_error *weigh(const struct emission *emission, enum fg_jfr_metric metric,
			      struct fg_jfr_sum sum, struct fg_sample *sample)
{
	sample->metric = emission->numbers[metric];
	sample->count = metric == FG_JFR_WALL ? (uint64_t)sum.amount : sum.count;
	if (sum.amount >= FG_WEIGHT_LIMIT / FG_WEIGHT_ONE)
		return fg_weight_too_large();
	sample->weight = sum.amount * FG_WEIGHT_ONE;
	return NULL;
}

/* `time` is NULL for a sum. */
static struct fg_error *emit(struct emission *emission, uint32_t place, struct fg_jfr_sum sum,
			     const int64_t *time)
{
	const struct fg_jfr_events *events = &emission->chunk->events;
	const struct fg_jfr_origin *origin = fg_jfr_origin_at(events, place);
	const struct fg_jfr_kind *kind = &events->kinds.items[origin->kind];
	struct constant thread, state, class;
	if (!look_up(emission, kind->thread, origin->thread, read_thread, &thread) ||
	    !look_up(emission, kind->state, origin->state, read_state, &state) ||
	    !look_up(emission, kind->class, origin->class, read_class, &class))
		return fg_error_no_memory();

	struct fg_label tags[2];
	struct fg_sample sample = {
		.comm = thread.name,
		.has = (emission->pid ? FG_HAS_PID : 0) | (thread.tid > 0 ? FG_HAS_TID : 0) |
		       (time ? FG_HAS_TIME : 0),
		.pid = emission->pid,
		.tid = thread.tid,
		.time = time ? *time : 0,
		.tags = tags,
	};
	enum fg_jfr_metric metric = metric_of(events, kind->metric, state.name.len);
	if (state.name.len && metric == FG_JFR_WALL)
		state.name = fg_str(fg_thread_state_name(
			fg_str_is(state.name, "RUNNABLE") ? FG_STATE_RUNNING : FG_STATE_BLOCKED));
	if (state.name.len)
		tags[sample.tag_count++] = (struct fg_label){ fg_str(FG_STATE_KEY), state.name };
	if (class.name.len)
		tags[sample.tag_count++] = (struct fg_label){ fg_str("class"), class.name };

	struct fg_error *err = weigh(emission, metric, sum, &sample);
	if (!err && fg_emitter_writes(emission->emitter, sample.metric)) {
		uint32_t stack;
		err = fg_jfr_stacks_decode(&emission->chunk->stacks, kind->stack, origin->stack,
					   &stack);
		if (!err)
			err = fg_jfr_stacks_give(&emission->chunk->stacks, stack, emission->emitter,
						 &sample);
		emission->written |= 1u << kind->metric;
	}
	return err ? err : fg_emitter_add(emission->emitter, &sample);
}

static struct fg_error *emit_timed(struct emission *emission)
{
	const struct fg_jfr_events *events = &emission->chunk->events;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < events->timed.count; i++) {
		const struct fg_jfr_timed *timed = &events->timed.items[i];
		__extension__ __int128 ticks =
			(__int128)timed->ticks - emission->chunk->header.start_ticks;
		__extension__ __int128 exact = emission->chunk->header.start +
					       ticks * FG_SECOND / events->ticks_per_second;
		int64_t time = (int64_t)exact;
		err = emit(emission, timed->origin, (struct fg_jfr_sum){ timed->amount, 1 },
			   exact >= 0 && exact <= FG_LATEST_TIME ? &time : NULL);
	}
	return err;
}

struct fg_error *fg_jfr_emit(struct fg_jfr_chunk *chunk, int64_t pid, struct fg_emitter *emitter,
			     unsigned *written)
{
	struct emission emission = { .emitter = emitter, .chunk = chunk, .pid = pid };
	const struct fg_jfr_events *events = &chunk->events;
	struct fg_error *err = number_metrics(&emission);
	for (size_t i = 0; !err && i < events->sums.count; i++)
		err = emit(&emission, i, events->sums.items[i], NULL);
	if (!err)
		err = emit_timed(&emission);
	*written = emission.written;
	fg_intern_release(&emission.keys);
	free(emission.constants.items);
	fg_arena_release(&emission.names);
	fg_buf_release(&emission.text);
	fg_buf_release(&emission.raw);
	return err;
}
