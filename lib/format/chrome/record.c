#include "format/chrome/record.h"

/* An event's args are its writer's own, and may have our keys with any meaning. */
enum {
	ANY_TEXT = FG_JSON_TEXT | FG_JSON_LOOSE,
	ANY_OBJECT = FG_JSON_OBJECT | FG_JSON_LOOSE,
};

static const struct fg_json_rule data_rules[] = {
	{ "cpuProfile", ANY_OBJECT, 0, fg_v8_profile_rules },
	{ "timeDeltas", FG_JSON_ARRAY | FG_JSON_LOOSE, FG_V8_DELTAS, fg_v8_time_rules },
	{ "lines", FG_JSON_ARRAY | FG_JSON_LOOSE, 0, fg_v8_line_rules },
	{ "startTime", ANY_TEXT, FG_TRACE_START, NULL },
	{ 0 },
};

static const struct fg_json_rule args_rules[] = {
	{ "name", ANY_TEXT, FG_TRACE_GIVEN_NAME, NULL },
	{ "data", ANY_OBJECT, 0, data_rules },
	{ "avg ms", ANY_TEXT, FG_TRACE_AVERAGE, NULL },
	{ 0 },
};

static const struct fg_json_rule scoped_id_rules[] = {
	{ NULL, ANY_TEXT, FG_TRACE_ID, NULL },
	{ 0 },
};

static const struct fg_json_rule event_rules[] = {
	{ "ph", FG_JSON_STRING, FG_TRACE_PHASE, NULL },
	{ "name", ANY_TEXT, FG_TRACE_NAME, NULL },
	{ "cat", ANY_TEXT, FG_TRACE_CATEGORY, NULL },
	{ "pid", FG_JSON_TEXT, FG_TRACE_PID, NULL },
	{ "ts", FG_JSON_TEXT, FG_TRACE_TIME, NULL },
	{ "tid", FG_JSON_TEXT, FG_TRACE_TID, NULL },
	{ "dur", FG_JSON_TEXT, FG_TRACE_DURATION, NULL },
	{ "args", ANY_OBJECT, 0, args_rules },
	{ "id", ANY_TEXT, FG_TRACE_ID, NULL },
	{ "id2", ANY_OBJECT, 0, scoped_id_rules },
	{ "sf", FG_JSON_TEXT, FG_TRACE_LEAF, NULL },
	{ 0 },
};

static const struct fg_json_rule sample_rules[] = {
	{ "sf", FG_JSON_TEXT, FG_TRACE_LEAF, NULL },
	{ "name", FG_JSON_TEXT, FG_TRACE_NAME, NULL },
	{ "weight", FG_JSON_TEXT, FG_TRACE_WEIGHT, NULL },
	{ "ts", FG_JSON_TEXT, FG_TRACE_TIME, NULL },
	{ "tid", FG_JSON_TEXT, FG_TRACE_TID, NULL },
	{ "pid", FG_JSON_TEXT, FG_TRACE_PID, NULL },
	{ "cpu", FG_JSON_TEXT, FG_TRACE_CPU, NULL },
	{ "comm", FG_JSON_TEXT, FG_TRACE_COMM, NULL },
	{ 0 },
};

static const struct fg_json_rule frame_rules[] = {
	{ "name", FG_JSON_TEXT, FG_TRACE_NAME, NULL },
	{ "category", FG_JSON_TEXT, FG_TRACE_CATEGORY, NULL },
	{ "parent", FG_JSON_TEXT, FG_TRACE_PARENT, NULL },
	{ 0 },
};

static const struct fg_json_rule events[] = {
	{ NULL, FG_JSON_OBJECT, FG_TRACE_EVENT, event_rules },
	{ 0 },
};

static const struct fg_json_rule samples[] = {
	{ NULL, FG_JSON_OBJECT, FG_TRACE_SAMPLE, sample_rules },
	{ 0 },
};

static const struct fg_json_rule frames[] = {
	{ NULL, FG_JSON_OBJECT, FG_TRACE_FRAME, frame_rules },
	{ 0 },
};

static const struct fg_json_rule container_rules[] = {
	{ "traceEvents", FG_JSON_ARRAY, FG_TRACE_LIST, events },
	{ "samples", FG_JSON_ARRAY, FG_TRACE_LIST, samples },
	{ "stackFrames", FG_JSON_OBJECT, 0, frames },
	{ 0 },
};

const struct fg_json_rule fg_trace_rules[] = {
	{ NULL, FG_JSON_OBJECT, 0, container_rules },
	{ NULL, FG_JSON_ARRAY, FG_TRACE_LIST, events },
	{ 0 },
};

static struct fg_error *set(struct fg_trace_record *record, int tag, struct fg_str key,
			    struct fg_str text)
{
	record->members[tag - FG_TRACE_PHASE] =
		(struct fg_trace_member){ key, record->text.len, text.len };
	fg_buf_add(&record->text, text);
	return fg_buf_error(&record->text);
}

struct fg_error *fg_trace_record_start(struct fg_trace_record *record,
				       const struct fg_json_value *value)
{
	*record =
		(struct fg_trace_record){ .byte = fg_json_byte(value->json), .text = record->text };
	record->text.len = 0;
	return set(record, FG_TRACE_ID, fg_str("id"), value->key);
}

struct fg_error *fg_trace_record_set(struct fg_trace_record *record,
				     const struct fg_json_value *value)
{
	/* Writers that have only floating point give the id 7 as 7.0. */
	struct fg_str text = value->text;
	if (value->type == FG_JSON_NUMBER)
		fg_str_drop_suffix(&text, ".0");
	/* The key is kept for messages about numbers, where it is a rule's own and so lasts. */
	return set(record, value->tag, value->key, text);
}

static bool get(const struct fg_trace_record *record, int tag, struct fg_json_value *value)
{
	*value = (struct fg_json_value){
		.key = record->members[tag - FG_TRACE_PHASE].key,
		.text = fg_trace_text(record, tag),
	};
	return value->text.len;
}

struct fg_error *fg_trace_time(const struct fg_trace_record *record, int tag, fg_json_decimal *time)
{
	struct fg_json_value value;
	return get(record, tag, &value) ? fg_backlog_read_time(&value, time) : NULL;
}

struct fg_error *fg_trace_weight(const struct fg_trace_record *record, fg_weight *weight)
{
	struct fg_json_value value;
	return get(record, FG_TRACE_WEIGHT, &value) ? fg_json_to_weight(&value, weight) : NULL;
}

struct fg_error *fg_trace_cpu(const struct fg_trace_record *record, int64_t *cpu)
{
	struct fg_json_value value;
	return get(record, FG_TRACE_CPU, &value) ? fg_json_to_integer(&value, cpu) : NULL;
}
