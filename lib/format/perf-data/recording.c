#include "format/perf-data/recording.h"

#include <inttypes.h>

static struct fg_error *add_build_id(struct fg_perf_recording *recording, unsigned misc,
				     struct fg_cursor *body)
{
	struct fg_perf_build_id id;
	bool of_host =
		(int32_t)fg_take_u32(body) == -1; /* perf inject -b may give it a guest's mode */
	struct fg_str padded = fg_take(body, 24), path = fg_take_text(body);
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	if (body->overran || (mode > PERF_RECORD_MISC_USER && !of_host))
		return NULL;
	memcpy(&id, padded.data, sizeof(id));
	if (!(misc & FG_PERF_MISC_BUILD_ID_SIZE) || id.len > sizeof(id.bytes))
		id.len = sizeof(id.bytes);
	/* If perf found the kernel's image, it wrote that path. */
	if (mode == PERF_RECORD_MISC_KERNEL && fg_str_starts(fg_str_base_name(path), "vmlinux"))
		path = fg_str(FG_PERF_KERNEL);

	if (!FG_EXTEND(&recording->build_ids, recording->built_paths.count + 1))
		return fg_error_no_memory();
	uint32_t number = fg_intern(&recording->built_paths, path);
	if (number == FG_NONE)
		return fg_error_no_memory();
	recording->build_ids.items[number] = id;
	return NULL;
}

struct fg_str fg_perf_recording_build_id(const struct fg_perf_recording *recording,
					 struct fg_str path)
{
	uint32_t number = fg_intern_find(&recording->built_paths, path);
	if (number == FG_NONE)
		return (struct fg_str){ 0 };
	const struct fg_perf_build_id *id = &recording->build_ids.items[number];
	return (struct fg_str){ id->bytes, id->len };
}

static struct fg_error *read_build_ids(struct fg_perf_recording *recording, struct fg_cursor *list)
{
	struct fg_error *err = NULL;
	struct perf_event_header header;
	while (!err && list->rest.len >= sizeof(header)) {
		memcpy(&header, fg_take(list, sizeof(header)).data, sizeof(header));
		if (!header.size) /* from a pipe to a file, perf inject writes events' ids over the
				     list */
			break;
		struct fg_cursor body = { .rest = fg_take(list, header.size - sizeof(header)) };
		err = add_build_id(recording, header.misc, &body);
	}
	return err;
}

static struct fg_error *read_words(struct fg_buf *text, struct fg_cursor *content, uint32_t count)
{
	text->len = 0;
	for (uint32_t i = 0; i < count && !content->overran; i++) {
		fg_buf_puts(text, i ? " " : "");
		fg_buf_add(text, fg_take_padded_text(content));
	}
	return fg_buf_error(text);
}

static struct fg_error *read_event_names(struct fg_perf_events *events, struct fg_cursor *content)
{
	uint32_t count = fg_take_u32(content), attr_size = fg_take_u32(content);
	struct fg_error *err = NULL;
	events->declared_names.count = 0;
	for (uint32_t i = 0; !err && i < count && !content->overran; i++) {
		fg_take(content, attr_size);
		uint32_t id_count = fg_take_u32(content);
		err = fg_perf_events_declare_next(events, fg_take_padded_text(content));
		fg_take_array(content, id_count, sizeof(uint64_t));
	}
	return err;
}

static struct fg_error *read_feature(struct fg_perf_recording *recording, uint64_t feature,
				     struct fg_cursor *content)
{
	switch (feature) {
	case FG_PERF_FEATURE_TRACING_DATA:
		return fg_perf_events_read_tracing_data(&recording->events, content->rest);
	case FG_PERF_FEATURE_BUILD_IDS:
		return read_build_ids(recording, content);
	case FG_PERF_FEATURE_HOST:
		return read_words(&recording->host, content, 1);
	case FG_PERF_FEATURE_RELEASE:
		return read_words(&recording->release, content, 1);
	case FG_PERF_FEATURE_VERSION:
		recording->by_fg_record =
			fg_str_starts(fg_take_padded_text(content), FG_PERF_OWN_VERSION);
		return NULL;
	case FG_PERF_FEATURE_ARCH:
		return read_words(&recording->arch, content, 1);
	case FG_PERF_FEATURE_COMMAND:
		return read_words(&recording->command, content, fg_take_u32(content));
	case FG_PERF_FEATURE_EVENT_NAMES:
		return read_event_names(&recording->events, content);
	case FG_PERF_FEATURE_FOLDER:
		recording->in_folder = fg_take_u64(content) > 0;
		return NULL;
	case FG_PERF_FEATURE_CLOCK:
		fg_take_u64(content); /* a version, and which clock */
		recording->wall_clock = fg_take_u64(content);
		return NULL;
	default:
		return NULL;
	}
}

struct fg_error *fg_perf_recording_add_feature(struct fg_perf_recording *recording,
					       uint64_t feature, struct fg_str bytes)
{
	struct fg_cursor content = { .rest = bytes };
	struct fg_error *err = bytes.len ? read_feature(recording, feature, &content) : NULL;
	if (!err && content.overran)
		return fg_error_new("the header's feature %" PRIu64 " is damaged", feature);
	return err;
}

static struct fg_error *read_event(struct fg_perf_events *events, struct fg_cursor *body)
{
	struct fg_cursor start = *body;
	fg_take_u32(&start);
	uint32_t size = fg_take_u32(&start);
	struct fg_str attr = fg_take(body, size ? size : PERF_ATTR_SIZE_VER0);
	return fg_perf_events_add(events, attr, body->rest);
}

struct fg_error *fg_perf_recording_add_record(struct fg_perf_recording *recording,
					      const struct fg_perf_record *record)
{
	struct fg_perf_events *events = &recording->events;
	struct fg_cursor body = { .rest = record->body };
	if (record->type == FG_PERF_RECORD_ATTR)
		return read_event(events, &body);
	if (record->type == FG_PERF_RECORD_BUILD_ID)
		return add_build_id(recording, record->misc, &body);

	uint64_t first = fg_take_u64(&body), second;
	switch (record->type) {
	case FG_PERF_RECORD_FEATURE:
		return fg_perf_recording_add_feature(recording, first, body.rest);
	case FG_PERF_RECORD_EVENT_TYPE:
		return fg_perf_events_name_tracepoint(events, first, fg_take_text(&body));
	case FG_PERF_RECORD_EVENT_UPDATE:
		second = fg_take_u64(&body);
		return first == FG_PERF_UPDATE_NAME
			       ? fg_perf_events_rename(events, second, fg_take_text(&body))
			       : NULL;
	case FG_PERF_RECORD_TRACING_DATA:
		/* The record is padded in some versions, so go by the data's length. */
		second = FG_MIN((uint32_t)first, record->body.len);
		return fg_perf_events_read_tracing_data(
			events, fg_str_from(record->body, record->body.len - second));
	case PERF_RECORD_LOST:
		recording->lost_records += fg_take_u64(&body);
		return NULL;
	case PERF_RECORD_LOST_SAMPLES:
		recording->lost_samples += record->misc & FG_PERF_MISC_LOST_TO_FILTER ? 0 : first;
		return NULL;
	default:
		recording->has_hardware_trace |= record->type == FG_PERF_RECORD_AUXTRACE;
		return NULL;
	}
}

void fg_perf_recording_release(struct fg_perf_recording *recording)
{
	fg_perf_events_release(&recording->events);
	fg_simpleperf_files_release(&recording->simpleperf.files);
	fg_buf_release(&recording->host);
	fg_buf_release(&recording->release);
	fg_buf_release(&recording->arch);
	fg_buf_release(&recording->command);
	fg_intern_release(&recording->built_paths);
	free(recording->build_ids.items);
}
