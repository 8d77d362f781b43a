#include "format/simpleperf/simpleperf.h"

#include <inttypes.h>

#include "stack/times.h"

enum {
	FEATURE_FILES = 128,
	FEATURE_META_INFO = 129,
	FEATURE_FILES_AS_PROTOBUF = 132,
	FEATURE_FIRST_MAPS = 134,

	RECORD_KERNEL_SYMBOL = 32769,
	RECORD_DSO = 32770,
	RECORD_SYMBOL = 32771,
	RECORD_EVENT_ID = 32774,
	RECORD_TRACING_DATA = 32777,
};

/* A line "name,type,config" for each event. */
static struct fg_error *name_events(struct fg_perf_events *events, struct fg_str lines)
{
	struct fg_error *err = NULL;
	events->declared_names.count = 0;
	for (struct fg_str line; !err && fg_str_next_line(&lines, &line);) {
		for (int field = 0; field < 2; field++) {
			const char *comma = fg_str_find_last(line, ',');
			line.len = comma ? (size_t)(comma - line.data) : line.len;
		}
		err = fg_perf_events_declare_next(events, line);
	}
	return err;
}

/* What simpleperf drops from its own buffer has no LOST record. */
static uint64_t count_lost(struct fg_str statistics)
{
	uint64_t lost = 0, count;
	for (struct fg_str pair; fg_str_next(&statistics, ',', &pair);)
		if ((fg_str_drop_prefix(&pair, "kernelspace_lost_records=") ||
		     fg_str_drop_prefix(&pair, "userspace_lost_samples=")) &&
		    fg_str_to_u64(pair, 10, &count))
			lost += count;
	return lost;
}

/* "maker:model:product", with nothing between the colons if it was not Android. */
static void name_device(struct fg_buf *host, struct fg_str properties)
{
	struct fg_str maker, model;
	if (!fg_str_next(&properties, ':', &maker) || !fg_str_next(&properties, ':', &model) ||
	    !model.len)
		return;
	host->len = 0;
	fg_buf_printf(host, "%.*s %.*s", FG_SHOW(maker), FG_SHOW(model));
}

static struct fg_error *read_meta_info(struct fg_perf_recording *recording, struct fg_str content)
{
	struct fg_error *err = NULL;
	for (struct fg_cursor pairs = { .rest = content }; !err && pairs.rest.len;) {
		struct fg_str key = fg_take_text(&pairs), value = fg_take_text(&pairs);
		uint64_t seconds;
		if (pairs.overran)
			return fg_error_new("the meta info is damaged: a key has no value");
		if (fg_str_is(key, "event_type_info"))
			err = name_events(&recording->events, value);
		else if (fg_str_is(key, "trace_offcpu"))
			recording->simpleperf.traced_off_cpu = fg_str_is(value, "true");
		else if (fg_str_is(key, "record_stat"))
			recording->lost_samples = count_lost(value);
		else if (fg_str_is(key, "product_props"))
			name_device(&recording->host, value);
		else if (fg_str_is(key, "timestamp") && fg_str_to_u64(value, 10, &seconds))
			recording->wall_clock = seconds * FG_SECOND;
	}
	return err ? err : fg_buf_error(&recording->host);
}

struct fg_error *fg_simpleperf_add_feature(struct fg_perf_recording *recording, unsigned feature,
					   struct fg_str content, uint64_t offset)
{
	struct fg_simpleperf *simpleperf = &recording->simpleperf;
	struct fg_str rest = content;
	struct fg_error *err = NULL;
	if (feature == FEATURE_FILES || feature == FEATURE_FILES_AS_PROTOBUF)
		err = fg_simpleperf_files_read(&simpleperf->files, &rest, feature != FEATURE_FILES);
	else if (feature == FEATURE_META_INFO)
		err = read_meta_info(recording, content);
	else if (feature == FEATURE_FIRST_MAPS)
		simpleperf->first_maps =
			(struct fg_perf_stream){ .offset = offset, .plain.rest = content };
	return err ? fg_error_at(err, "byte %" PRIu64, offset + content.len - rest.len) : NULL;
}

static struct fg_error *blame(struct fg_error *cause, const struct fg_perf_stream *stream,
			      uint64_t offset)
{
	return cause ? fg_error_at(cause, "%s: byte %" PRIu64, stream->name, offset) : NULL;
}

static struct fg_error *add_symbols(struct fg_simpleperf_files *files,
				    const struct fg_perf_record *record)
{
	switch (record->type) {
	case RECORD_KERNEL_SYMBOL:
		return fg_simpleperf_files_add_kallsyms(files, record->body);
	case RECORD_DSO:
		return fg_simpleperf_files_add_file(files, record->body);
	case RECORD_SYMBOL:
		return fg_simpleperf_files_add_symbol(files, record->body);
	default:
		return NULL;
	}
}

/* The kernel's symbols come before any sample. Others lie among the records, anywhere, only in
 * files from before there was a section for them. */
static struct fg_error *gather_symbols(struct fg_simpleperf *simpleperf,
				       const struct fg_perf_stream *data)
{
	struct fg_perf_stream stream = *data;
	struct fg_perf_record record;
	struct fg_error *err = NULL;
	bool has_section = simpleperf->files.paths.count, got = true;
	stream.log = NULL;
	while (!err) {
		err = fg_perf_stream_next(&stream, &record, &got);
		if (err || !got || (has_section && record.type == PERF_RECORD_SAMPLE))
			break;
		simpleperf->recorded |= record.type > FG_PERF_RECORD_SIMPLEPERF;
		err = blame(add_symbols(&simpleperf->files, &record), &stream, record.offset);
	}
	fg_perf_stream_release(&stream);
	return err ? err : fg_simpleperf_files_finish(&simpleperf->files);
}

/* The oldest files name no event. Of those that perf calls otherwise, this is the one in use. */
static struct fg_error *name_cycles(struct fg_perf_events *events)
{
	struct fg_error *err = NULL;
	while (!err && events->declared_names.count < events->count) {
		const struct perf_event_attr *attr =
			&events->items[events->declared_names.count]->attr;
		bool cycles = attr->type == PERF_TYPE_HARDWARE &&
			      attr->config == PERF_COUNT_HW_CPU_CYCLES;
		err = fg_perf_events_declare_next(events, fg_str(cycles ? "cpu-cycles" : ""));
	}
	return err;
}

struct fg_error *fg_simpleperf_open(struct fg_perf_recording *recording,
				    const struct fg_perf_stream *data)
{
	struct fg_simpleperf *simpleperf = &recording->simpleperf;
	/* perf has written these two since before there was a simpleperf, which never does. */
	if (!simpleperf->recorded &&
	    (recording->host.len || recording->events.declared_names.count))
		return NULL;
	struct fg_str command = fg_buf_str(&recording->command), program = { 0 };
	fg_str_next_word(&command, &program);
	simpleperf->recorded |= fg_str_starts(fg_str_base_name(program), "simpleperf");
	simpleperf->first_maps.name = data->name;
	struct fg_error *err = gather_symbols(simpleperf, data);
	return err || !simpleperf->recorded ? err : name_cycles(&recording->events);
}

struct fg_error *fg_simpleperf_start(const struct fg_simpleperf *simpleperf,
				     struct fg_perf_tasks *tasks)
{
	struct fg_perf_stream stream = simpleperf->first_maps;
	struct fg_perf_record record;
	struct fg_error *err = NULL;
	for (bool got = stream.plain.rest.len; !err && got;) {
		err = fg_perf_stream_next(&stream, &record, &got);
		if (!err && got)
			err = blame(fg_perf_tasks_apply(tasks, &record), &stream, record.offset);
	}
	if (!err && stream.cut)
		err = blame(fg_error_new("a damaged record: it runs past the end of its section"),
			    &stream, stream.offset);
	fg_perf_stream_release(&stream);
	return err;
}

/* Events that were opened later, on a new thread or on a CPU that came back. */
static struct fg_error *add_event_ids(struct fg_perf_events *events, struct fg_cursor *body)
{
	struct fg_error *err = NULL;
	for (uint64_t left = fg_take_u64(body); !err && left; left--) {
		uint64_t index = fg_take_u64(body), id = fg_take_u64(body);
		if (body->overran || index >= events->count)
			return fg_error_new("a damaged record: it has ids for no declared event");
		err = fg_perf_events_add_id(events, index, id);
	}
	return err;
}

struct fg_error *fg_simpleperf_add_record(struct fg_perf_recording *recording,
					  const struct fg_perf_record *record)
{
	if (record->type <= FG_PERF_RECORD_SIMPLEPERF &&
	    (record->type != FG_PERF_RECORD_TRACING_DATA || !recording->simpleperf.recorded))
		return fg_perf_recording_add_record(recording, record);
	struct fg_cursor body = { .rest = record->body };
	switch (record->type) {
	case RECORD_EVENT_ID:
		return add_event_ids(&recording->events, &body);
	case RECORD_TRACING_DATA:
	case FG_PERF_RECORD_TRACING_DATA:
		return fg_perf_events_read_tracing_data(&recording->events,
							fg_take(&body, fg_take_u32(&body)));
	default:
		return NULL;
	}
}
