#include <inttypes.h>

#include "format/perf-data/events.h"
#include "format/shared/perf-names.h"

static struct fg_error *keep(struct fg_perf_events *events, struct fg_str name, struct fg_str *kept)
{
	const char *copy = fg_arena_copy(&events->arena, name);
	if (!copy)
		return fg_error_no_memory();
	*kept = (struct fg_str){ copy, name.len };
	return NULL;
}

struct fg_error *fg_perf_events_rename(struct fg_perf_events *events, uint64_t id,
				       struct fg_str name)
{
	struct fg_perf_event *event = fg_perf_events_find(events, id);
	return event && !event->name.len ? keep(events, name, &event->name) : NULL;
}

struct fg_error *fg_perf_events_declare_next(struct fg_perf_events *events, struct fg_str name)
{
	struct fg_error *err = keep(events, name, &name);
	return err || FG_PUSH(&events->declared_names, name) ? err : fg_error_no_memory();
}

struct fg_error *fg_perf_events_name_tracepoint(struct fg_perf_events *events, uint64_t config,
						struct fg_str name)
{
	if (!FG_EXTEND(&events->tracepoint_names, events->tracepoints.count + 1))
		return fg_error_no_memory();
	uint32_t number = fg_intern(&events->tracepoints, FG_KEY(config));
	return number == FG_NONE ? fg_error_no_memory()
				 : keep(events, name, &events->tracepoint_names.items[number]);
}

/* The text of tracefs: "name: sched_switch\nID: 316\nformat:..." */
static struct fg_error *read_format(struct fg_perf_events *events, struct fg_str system,
				    struct fg_str format)
{
	struct fg_str name, id;
	uint64_t config;
	if (!fg_str_next_line(&format, &name) || !fg_str_drop_prefix(&name, "name: ") ||
	    !fg_str_next_line(&format, &id) || !fg_str_to_u64(fg_str_last_word(id), 10, &config))
		return NULL;
	struct fg_buf full = { 0 };
	fg_buf_printf(&full, "%.*s:%.*s", FG_SHOW(system), FG_SHOW(name));
	struct fg_error *err =
		full.failed ? fg_error_no_memory()
			    : fg_perf_events_name_tracepoint(events, config, fg_buf_str(&full));
	fg_buf_release(&full);
	return err;
}

static struct fg_error *read_system(struct fg_perf_events *events, struct fg_str system,
				    struct fg_cursor *data)
{
	struct fg_error *err = NULL;
	for (uint32_t left = fg_take_u32(data); !err && left && !data->overran; left--)
		err = read_format(events, system, fg_take(data, fg_take_u64(data)));
	return err;
}

struct fg_error *fg_perf_events_read_tracing_data(struct fg_perf_events *events,
						  struct fg_str bytes)
{
	struct fg_cursor data = { .rest = bytes };
	fg_take_text(&data); /* the magic and the version */
	fg_take(&data, 6);   /* the byte order, and the sizes of a long and a page */
	for (int header = 0; header < 2; header++) {
		fg_take_text(&data);
		fg_take(&data, fg_take_u64(&data));
	}
	struct fg_error *err = read_system(events, fg_str("ftrace"), &data);
	for (uint32_t left = fg_take_u32(&data); !err && left && !data.overran; left--)
		err = read_system(events, fg_take_text(&data), &data);
	return err;
}

static void describe(struct fg_buf *name, const struct perf_event_attr *attr)
{
	static const char *const hardware[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",	    "bpf-output",
	};
	uint32_t generic = attr->config; /* a hybrid CPU has the kind of core in the upper half */
	if (attr->type == PERF_TYPE_HARDWARE && generic < FG_COUNT(hardware))
		fg_buf_puts(name, hardware[generic]);
	else if (attr->type == PERF_TYPE_SOFTWARE && attr->config < FG_COUNT(software))
		fg_buf_puts(name, software[attr->config]);
	else
		fg_buf_printf(name, "type%" PRIu32 "/config=0x%" PRIx64 "/", attr->type,
			      (uint64_t)attr->config);
	if (attr->exclude_kernel != attr->exclude_user)
		fg_buf_puts(name, attr->exclude_kernel ? ":u" : ":k");
}

static void choose_name(const struct fg_perf_events *events, size_t index, struct fg_buf *name)
{
	const struct fg_perf_event *event = events->items[index];
	fg_buf_add(name, event->name);
	if (!name->len && index < events->declared_names.count)
		fg_buf_add(name, events->declared_names.items[index]);
	uint32_t tracepoint = fg_intern_find(&events->tracepoints, FG_KEY(event->attr.config));
	if (!name->len && event->attr.type == PERF_TYPE_TRACEPOINT && tracepoint != FG_NONE)
		fg_buf_add(name, events->tracepoint_names.items[tracepoint]);
	if (!name->len)
		describe(name, &event->attr);
}

/* An event that was asked for twice, as in two groups, must not be added to itself. */
static void number_repeat(struct fg_intern *seen, const struct fg_perf_event *event, size_t index,
			  struct fg_buf *name)
{
	size_t len = name->len, count = seen->count;
	fg_buf_add(name, FG_KEY(event->attr.type));
	fg_buf_add(name, FG_KEY(event->attr.config));
	name->failed |= fg_intern(seen, fg_buf_str(name)) == FG_NONE;
	name->len = len;
	if (seen->count == count)
		fg_buf_printf(name, "#%zu", index + 1);
}

static enum fg_perf_role role_of(const struct fg_perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	bool software = attr->type == PERF_TYPE_SOFTWARE;
	bool samples_each = !attr->freq && attr->sample_period == 1;
	if (software && attr->config == PERF_COUNT_SW_DUMMY)
		return FG_PERF_DUMMY;
	if (fg_str_is(event->name, FG_OFF_CPU_METRIC))
		return FG_PERF_OFF_CPU;
	if (samples_each && (fg_str_starts(event->name, "sched:sched_switch") ||
			     (software && attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES)))
		return FG_PERF_SWITCH_OUT;
	return FG_PERF_PLAIN;
}

struct fg_error *fg_perf_events_settle(struct fg_perf_events *events)
{
	struct fg_buf name = { 0 };
	struct fg_intern seen = { 0 };
	struct fg_error *err = NULL;
	for (; !err && events->named < events->count; events->named++) {
		struct fg_perf_event *event = events->items[events->named];
		name.len = 0;
		choose_name(events, events->named, &name);
		number_repeat(&seen, event, events->named, &name);
		err = name.failed ? fg_error_no_memory()
				  : keep(events, fg_buf_str(&name), &event->name);
		event->role = role_of(event);
	}
	fg_intern_release(&seen);
	fg_buf_release(&name);
	return err;
}
