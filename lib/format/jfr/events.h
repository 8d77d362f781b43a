/* The events of a chunk that have stacks. They are kept as keys until its end, by when all their
 * constants have come, and are summed unless a flag asks for their times or order. */
#ifndef FG_FORMAT_JFR_EVENTS_H
#define FG_FORMAT_JFR_EVENTS_H

#include "format/emitter.h"
#include "format/jfr/pools.h"

enum fg_jfr_metric {
	FG_JFR_CPU,
	FG_JFR_CPU_TIME,
	FG_JFR_WALL,
	FG_JFR_ALLOCATED,
	FG_JFR_LOCK,
	FG_JFR_PARK,
	FG_JFR_LIVE,
	FG_JFR_MALLOC,
	FG_JFR_NATIVE_LOCK,
	FG_JFR_TLAB,
	FG_JFR_WAIT,
	FG_JFR_SLEEP,
	FG_JFR_NATIVE,
	FG_JFR_METRIC_COUNT,
};

/* A type of event that is wanted, and the types of its keys, which may be NULL. */
struct fg_jfr_kind {
	const struct fg_jfr_type *type;
	const struct fg_jfr_type *stack, *thread, *state, *class;
	enum fg_jfr_metric metric;
	bool lasts; /* its amount is a duration, in ticks */
};

/* What tells sums apart. */
struct fg_jfr_origin {
	uint64_t kind; /* in `kinds` */
	uint64_t stack, thread, state, class;
};

struct fg_jfr_sum {
	fg_weight amount; /* whole: samples, bytes or nanoseconds */
	uint64_t count;
};

struct fg_jfr_timed {
	int64_t ticks;
	uint64_t amount;
	uint32_t origin, order;
};

/* Set `wants`, and zero the rest. */
struct fg_jfr_events {
	const struct fg_format_wants *wants;
	FG_ARRAY(struct fg_jfr_kind) kinds;
	struct fg_ids kind_by_type; /* + 1 */
	unsigned metrics_seen;	    /* a bit for each */

	bool keeps_each;
	struct fg_intern origins;
	struct fg_jfr_repeat *repeats;	     /* in front of that, which is slower */
	FG_ARRAY(struct fg_jfr_sum) sums;    /* by place in `origins` */
	FG_ARRAY(struct fg_jfr_timed) timed; /* in their stead */

	/* What other events tell. */
	struct fg_buf sampled_event; /* async-profiler's -e */
	bool has_wall_setting;
	uint64_t most_java_frames; /* or 0 */
	int64_t wall_ticks;	   /* between two samples of a thread, if a setting gave it */
	struct fg_buf command, text;
	int64_t pid;
	uint64_t lost_bytes, lost_samples;
	const struct fg_jfr_type *setting, *jvm, *data_loss, *sample_loss;
	int64_t ticks_per_second;
};

struct fg_error *fg_jfr_events_start(struct fg_jfr_events *events, const struct fg_jfr_types *types,
				     int64_t ticks_per_second);

/* `body` is what follows the event's size and type. */
struct fg_error *fg_jfr_events_add(struct fg_jfr_events *events, const struct fg_jfr_types *types,
				   const struct fg_jfr_type *type, struct fg_cursor body);

/* The same, but faster, for the samples at the start of `bytes`, which it takes off. It leaves the
 * last. */
struct fg_error *fg_jfr_events_add_run(struct fg_jfr_events *events,
				       const struct fg_jfr_types *types, struct fg_str *bytes);

void fg_jfr_events_sort(struct fg_jfr_events *events);
void fg_jfr_events_release(struct fg_jfr_events *events);

static inline const struct fg_jfr_origin *fg_jfr_origin_at(const struct fg_jfr_events *events,
							   size_t place)
{
	return (const void *)events->origins.items[place].data;
}

#endif
