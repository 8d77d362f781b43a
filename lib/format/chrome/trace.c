/* Chrome's trace event format. Samples and slices tell of the same time twice, so the slices count
 * only where there are no samples, or when they are asked for. */
#include <inttypes.h>

#include "format/chrome/profiles.h"
#include "format/chrome/record.h"
#include "format/chrome/slices.h"
#include "format/chrome/threads.h"
#include "format/shared/perf-names.h"
#include "format/shared/probe.h"

#define SLICE_METRIC "wall-time"

/* All that tells samples of one stack apart. It has no padding, as it is a key. */
struct origin {
	int64_t cpu; /* negative if unknown */
	uint32_t metric;
	uint32_t thread, profile; /* a profile's thread may be told later, so one is FG_NONE */
	uint32_t comm;		  /* in `comms`, or FG_NONE */
};

struct trace {
	struct fg_backlog backlog;
	struct fg_trace_record record;
	struct fg_v8_piece piece;
	struct fg_trace_threads threads;
	struct fg_trace_profiles profiles;
	struct fg_slices slices;
	struct fg_intern origins, comms;
	bool has_list, wants_slices;
	uint64_t slice_events;
	uint32_t slice_metric;
};

static struct fg_str text_of(const struct trace *trace, int tag)
{
	return fg_trace_text(&trace->record, tag);
}

static struct fg_error *find_thread(struct trace *trace, uint32_t *thread)
{
	return fg_trace_thread(&trace->threads, text_of(trace, FG_TRACE_PID),
			       text_of(trace, FG_TRACE_TID), thread);
}

static struct fg_error *find_site(struct trace *trace, uint32_t *site)
{
	struct fg_symbol symbol = {
		.function = text_of(trace, FG_TRACE_NAME),
		.module = text_of(trace, FG_TRACE_CATEGORY),
	};
	return fg_emitter_site(trace->backlog.emitter, &symbol, 1, site);
}

static struct fg_error *find_origin(struct trace *trace, struct origin origin, uint32_t *number)
{
	*number = fg_intern(&trace->origins, FG_KEY(origin));
	return *number == FG_NONE ? fg_error_no_memory() : NULL;
}

static struct fg_error *add_frame(struct trace *trace)
{
	struct fg_call_tree *tree = &trace->backlog.tree;
	struct fg_str parent_id = text_of(trace, FG_TRACE_PARENT);
	uint64_t byte = trace->record.byte;
	uint32_t site, node, parent;
	struct fg_error *err = find_site(trace, &site);
	if (!err)
		err = fg_call_tree_mention_text(tree, text_of(trace, FG_TRACE_ID), byte, &node);
	if (!err)
		err = fg_call_tree_define(tree, node, site, byte);
	if (err || !parent_id.len)
		return err;
	err = fg_call_tree_mention_text(tree, parent_id, byte, &parent);
	return err ? err : fg_call_tree_link(tree, node, parent);
}

static struct fg_error *find_sample_origin(struct trace *trace, uint32_t *number)
{
	struct origin origin = { .cpu = -1, .profile = FG_NONE };
	struct fg_str metric = text_of(trace, FG_TRACE_NAME);
	if (!metric.len)
		metric = fg_str(text_of(trace, FG_TRACE_WEIGHT).len ? FG_UNNAMED_METRIC
								    : FG_V8_METRIC);
	struct fg_error *err = fg_emitter_metric(trace->backlog.emitter, metric,
						 fg_perf_event_unit(metric), &origin.metric);
	if (!err)
		err = find_thread(trace, &origin.thread);
	if (!err)
		err = fg_trace_cpu(&trace->record, &origin.cpu);
	origin.comm = fg_intern(&trace->comms, text_of(trace, FG_TRACE_COMM));
	if (!err && origin.comm == FG_NONE)
		err = fg_error_no_memory();
	return err ? err : find_origin(trace, origin, number);
}

static struct fg_error *add_sample(struct trace *trace)
{
	struct fg_held_sample sample = {
		.weight = FG_WEIGHT_ONE, .count = 1, .time = FG_NO_TIME, .node = FG_NONE
	};
	struct fg_str leaf = text_of(trace, FG_TRACE_LEAF);
	fg_json_decimal time = 0;
	struct fg_error *err = find_sample_origin(trace, &sample.origin);
	if (!err)
		err = fg_trace_weight(&trace->record, &sample.weight);
	if (!err)
		err = fg_trace_time(&trace->record, FG_TRACE_TIME, &time);
	if (!err && text_of(trace, FG_TRACE_TIME).len)
		sample.time = fg_backlog_time(time, FG_MICROSECOND);
	if (!err && leaf.len)
		err = fg_call_tree_mention_text(&trace->backlog.tree, leaf, trace->record.byte,
						&sample.node);
	return err ? err : fg_backlog_add(&trace->backlog, &sample);
}

static struct fg_error *find_profile_origin(struct trace *trace, uint32_t profile, uint32_t *number)
{
	struct origin origin = {
		.cpu = -1, .thread = FG_NONE, .profile = profile, .comm = FG_NONE
	};
	struct fg_error *err = fg_emitter_metric(trace->backlog.emitter, fg_str(FG_V8_METRIC),
						 fg_str(""), &origin.metric);
	return err ? err : find_origin(trace, origin, number);
}

static struct fg_error *find_profile(struct trace *trace, bool starts, uint32_t *profile)
{
	/* A chunk is written by another thread than the one that is sampled. */
	struct fg_str pid = text_of(trace, FG_TRACE_PID);
	uint32_t unknown_thread;
	struct fg_error *err = fg_trace_thread(&trace->threads, pid, fg_str(""), &unknown_thread);
	return err ? err
		   : fg_trace_profile_find(&trace->profiles, pid, text_of(trace, FG_TRACE_ID),
					   starts, unknown_thread, profile);
}

static struct fg_error *start_profile(struct trace *trace)
{
	uint32_t profile, thread;
	fg_json_decimal time = 0;
	int start = text_of(trace, FG_TRACE_START).len ? FG_TRACE_START : FG_TRACE_TIME;
	struct fg_error *err = find_profile(trace, true, &profile);
	if (!err)
		err = fg_trace_time(&trace->record, start, &time);
	if (!err)
		err = find_thread(trace, &thread);
	return err ? err : fg_trace_profile_start(&trace->profiles, profile, thread, time);
}

static struct fg_error *add_chunk(struct trace *trace)
{
	uint32_t profile, origin;
	fg_json_decimal written = 0;
	struct fg_error *err = find_profile(trace, false, &profile);
	if (!err)
		err = find_profile_origin(trace, profile, &origin);
	if (!err)
		err = fg_trace_time(&trace->record, FG_TRACE_TIME, &written);
	return err ? err
		   : fg_trace_profile_add_chunk(&trace->profiles, profile, written, &trace->piece,
						origin);
}

static struct fg_error *add_whole_profile(struct trace *trace)
{
	uint32_t thread, profile, origin;
	struct fg_error *err = find_thread(trace, &thread);
	if (!err)
		err = fg_trace_profile_new(&trace->profiles, thread, &profile);
	if (!err)
		err = find_profile_origin(trace, profile, &origin);
	return err ? err
		   : fg_trace_profile_add_whole(&trace->profiles, profile, &trace->piece, origin);
}

static bool slices_count(const struct trace *trace)
{
	return trace->wants_slices ||
	       !(trace->backlog.samples.count + trace->profiles.waiting.count);
}

static struct fg_error *add_slice(struct trace *trace, char phase)
{
	uint32_t thread, site;
	fg_json_decimal time, duration = phase == 'X' ? -1 : 0;
	trace->slice_events++;
	struct fg_error *err = find_thread(trace, &thread);
	if (err || !slices_count(trace)) {
		fg_slices_release(&trace->slices);
		return err;
	}
	if (!text_of(trace, FG_TRACE_TIME).len)
		return fg_error_new("the %c event has no 'ts'", phase);
	err = fg_trace_time(&trace->record, FG_TRACE_TIME, &time);
	if (!err && phase == 'X')
		err = fg_trace_time(&trace->record, FG_TRACE_DURATION, &duration);
	if (!err)
		err = find_site(trace, &site);
	return err ? err : fg_slices_add(&trace->slices, thread, phase, site, time, duration);
}

static struct fg_error *add_metadata(struct trace *trace)
{
	struct fg_str kind = text_of(trace, FG_TRACE_NAME);
	struct fg_str name = text_of(trace, FG_TRACE_GIVEN_NAME);
	if (fg_str_is(kind, "process_name"))
		return fg_trace_name_process(&trace->threads, text_of(trace, FG_TRACE_PID), name);
	if (!fg_str_is(kind, "thread_name"))
		return NULL;
	uint32_t thread;
	struct fg_error *err = find_thread(trace, &thread);
	return err ? err : fg_trace_name_thread(&trace->threads, thread, name);
}

/* clang ends with the sum of each kind of slice, as one more slice on a thread that it makes up. */
static bool is_clang_total(const struct trace *trace)
{
	return text_of(trace, FG_TRACE_AVERAGE).len &&
	       fg_str_starts(text_of(trace, FG_TRACE_NAME), "Total ");
}

/* Asynchronous events are no thread's time, but clang's for a header are: from version 19 they
 * stand for a slice, which has no category. */
static struct fg_error *add_async(struct trace *trace, char phase)
{
	if (!fg_str_is(text_of(trace, FG_TRACE_NAME), "Source") ||
	    !fg_str_is(text_of(trace, FG_TRACE_CATEGORY), "Source"))
		return NULL;
	fg_trace_record_unset(&trace->record, FG_TRACE_CATEGORY);
	return add_slice(trace, phase == 'b' ? 'B' : 'E');
}

static struct fg_error *add_event(struct trace *trace)
{
	struct fg_str phase = text_of(trace, FG_TRACE_PHASE), name = text_of(trace, FG_TRACE_NAME);
	if (fg_str_is(name, "CpuProfile") && trace->piece.has_nodes)
		return add_whole_profile(trace);
	switch (phase.len == 1 ? phase.data[0] : 0) {
	case 'B':
	case 'E':
	case 'X':
		if (!is_clang_total(trace))
			return add_slice(trace, phase.data[0]);
		trace->slices.children_first = true; /* clang writes a slice when it ends */
		return NULL;
	case 'b':
	case 'e':
		return add_async(trace, phase.data[0]);
	case 'M':
		return add_metadata(trace);
	case 'P':
		if (fg_str_is(name, "Profile"))
			return start_profile(trace);
		if (fg_str_is(name, "ProfileChunk"))
			return add_chunk(trace);
		return text_of(trace, FG_TRACE_LEAF).len ? add_sample(trace) : NULL;
	default:
		return NULL;
	}
}

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct trace *trace = context;
	if (value->tag >= FG_TRACE_PHASE)
		return fg_trace_record_set(&trace->record, value);
	if (value->tag < FG_V8_TAG_END)
		return fg_v8_value(&trace->piece, value);
	trace->has_list |= value->tag == FG_TRACE_LIST;
	fg_v8_clear(&trace->piece);
	return fg_trace_record_start(&trace->record, value);
}

static struct fg_error *on_end(void *context, int tag)
{
	struct trace *trace = context;
	switch (tag) {
	case FG_TRACE_EVENT:
		return add_event(trace);
	case FG_TRACE_SAMPLE:
		return add_sample(trace);
	case FG_TRACE_FRAME:
		return add_frame(trace);
	default:
		return fg_v8_end(&trace->piece, tag);
	}
}

static struct fg_error *commit_slices(struct trace *trace)
{
	const struct fg_source *source = trace->backlog.source;
	if (!trace->slice_events)
		return NULL;
	if (!slices_count(trace)) {
		fg_warn(fg_source_log(source),
			"%s: chose the samples and left out %" PRIu64 " slice event%s; choose "
			"those with --metric " SLICE_METRIC,
			fg_source_name(source), trace->slice_events,
			fg_plural(trace->slice_events));
		return NULL;
	}
	struct fg_error *err = fg_emitter_metric(trace->backlog.emitter, fg_str(SLICE_METRIC),
						 fg_str("microseconds"), &trace->slice_metric);
	for (uint32_t thread = 0; !err && thread < trace->slices.threads.count; thread++) {
		struct origin origin = { -1, trace->slice_metric, thread, FG_NONE, FG_NONE };
		uint32_t number;
		err = find_origin(trace, origin, &number);
		if (!err)
			err = fg_slices_commit(&trace->slices, thread, &trace->backlog, number);
	}
	if (err)
		return fg_error_at(err, "%s", fg_source_name(source));
	fg_slices_warn(&trace->slices, source);
	return NULL;
}

static void describe(void *context, uint32_t number, struct fg_sample *sample)
{
	struct trace *trace = context;
	const struct origin *origin = (const void *)trace->origins.items[number].data;
	sample->metric = origin->metric;
	sample->unit_duration = origin->metric == trace->slice_metric ? FG_MICROSECOND : 0;
	sample->cpu = origin->cpu;
	sample->has = origin->cpu < 0 ? 0 : FG_HAS_CPU;
	if (origin->comm != FG_NONE)
		sample->comm = trace->comms.items[origin->comm];
	uint32_t thread = origin->profile == FG_NONE
				  ? origin->thread
				  : trace->profiles.list.items[origin->profile].thread;
	fg_trace_thread_describe(&trace->threads, thread, sample);
}

static struct fg_error *read_trace(struct trace *trace, struct fg_source *source)
{
	static const struct fg_json_grammar grammar = {
		.top = fg_trace_rules, .value = on_value, .end = on_end, .open_ended = true
	};
	struct fg_error *err = fg_json_read(source, &grammar, trace);
	if (!err && !trace->has_list)
		err = fg_error_new(
			"%s: this JSON is no Chrome trace: it has no 'traceEvents'; if it "
			"is another profile, name the format with --format",
			fg_source_name(source));
	if (!err)
		err = commit_slices(trace);
	if (!err)
		err = fg_trace_profiles_finish(&trace->profiles, &trace->backlog);
	if (!err)
		err = fg_v8_ticks_share(&trace->piece.ticks, &trace->backlog);
	if (err)
		return err;
	fg_backlog_sort_by_time(&trace->backlog);
	err = fg_backlog_emit(&trace->backlog, describe, trace);
	if (!err)
		fg_trace_profiles_warn(&trace->profiles, &trace->backlog);
	return err;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	const struct fg_format_wants *wants = &emitter->wants;
	struct trace trace = {
		.backlog = fg_backlog_for(source, emitter),
		.piece = { .backlog = &trace.backlog, .wants_times = true },
		.wants_slices =
			wants->totals_only || fg_str_is(fg_str(wants->metric), SLICE_METRIC),
		.slice_metric = FG_NONE,
	};
	struct fg_error *err = read_trace(&trace, source);
	fg_backlog_release(&trace.backlog);
	fg_buf_release(&trace.record.text);
	fg_v8_release(&trace.piece);
	fg_trace_threads_release(&trace.threads);
	fg_trace_profiles_release(&trace.profiles);
	fg_slices_release(&trace.slices);
	fg_intern_release(&trace.origins);
	fg_intern_release(&trace.comms);
	return err;
}

static bool probe(const struct fg_head *head)
{
	static const struct fg_json_sign signs[] = {
		{ "traceEvents", "" },
		{ "stackFrames", "{" },
		{ "samples", "[{" },
		{ 0 },
	};
	struct fg_str text = head->bytes;
	if (fg_probe_json_starts(text, "[{"))
		return fg_probe_json_find(&text, (struct fg_json_sign[]){ { "ph", "" }, { 0 } });
	/* Only a trace has so much else to say first, such as source maps or ftrace's text. But
	 * bpftrace's JSON, which has a type, may be as long. */
	return fg_probe_json_has(head, signs) ||
	       (text.len > FG_MAX_LINE && fg_probe_json_is_open(head) &&
		!fg_probe_json_has(head, (struct fg_json_sign[]){ { "type", "\"" }, { 0 } }));
}

const struct fg_format fg_format_chrome_trace = { "chrome-trace", probe, read_file, NULL };
