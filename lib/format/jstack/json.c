/* jcmd PID Thread.dump_to_file -format=json: containers of threads, virtual ones included. */
#include "format/shared/json.h"
#include "format/jstack/thread.h"

enum tag {
	DUMP = 1,
	PID,
	TIME,
	THREAD,
	TID,
	NAME,
	STATE,
	FRAME,
};

static const struct fg_json_rule frames[] = {
	{ NULL, FG_JSON_STRING, FRAME, NULL },
	{ 0 },
};
static const struct fg_json_rule in_thread[] = {
	{ "tid", FG_JSON_TEXT, TID, NULL },
	{ "name", FG_JSON_STRING, NAME, NULL },
	{ "state", FG_JSON_STRING, STATE, NULL },
	{ "stack", FG_JSON_ARRAY, 0, frames },
	{ 0 },
};
static const struct fg_json_rule threads[] = {
	{ NULL, FG_JSON_OBJECT, THREAD, in_thread },
	{ 0 },
};
static const struct fg_json_rule in_container[] = {
	{ "threads", FG_JSON_ARRAY, 0, threads },
	{ 0 },
};
static const struct fg_json_rule containers[] = {
	{ NULL, FG_JSON_OBJECT, 0, in_container },
	{ 0 },
};
static const struct fg_json_rule in_dump[] = {
	{ "processId", FG_JSON_TEXT, PID, NULL },
	{ "time", FG_JSON_STRING, TIME, NULL },
	{ "threadContainers", FG_JSON_ARRAY, 0, containers },
	{ 0 },
};
static const struct fg_json_rule in_document[] = {
	{ "threadDump", FG_JSON_OBJECT, DUMP, in_dump },
	{ 0 },
};
static const struct fg_json_rule top[] = {
	{ NULL, FG_JSON_OBJECT, 0, in_document },
	{ 0 },
};

static struct fg_error *take_value(void *context, const struct fg_json_value *value)
{
	struct fg_jstack *dump = context;
	struct fg_sample *thread = &dump->thread;
	struct fg_symbol symbol;
	switch (value->tag) {
	case DUMP:
		thread->has = 0;
		return NULL;
	case PID:
		thread->has |= FG_HAS_PID;
		return fg_json_to_integer(value, &thread->pid);
	case TIME:
		fg_jstack_date(dump, value->text);
		return NULL;
	case THREAD:
		thread->has &= ~FG_HAS_TID;
		dump->name.len = 0;
		dump->state = NULL;
		return NULL;
	case TID:
		thread->has |= FG_HAS_TID;
		return fg_json_to_integer(value, &thread->tid);
	case NAME:
		fg_buf_add(&dump->name, value->text);
		return fg_buf_error(&dump->name);
	case STATE:
		dump->state = fg_jstack_state(value->text);
		return NULL;
	default:
		return fg_jstack_frame_parse(value->text, &symbol)
			       ? fg_text_reader_push(&dump->text, &symbol)
			       : fg_json_unexpected(value, "a method and its place");
	}
}

static struct fg_error *take_end(void *dump, int tag)
{
	return tag == THREAD ? fg_jstack_emit(dump) : NULL;
}

struct fg_error *fg_jstack_read_json(struct fg_jstack *dump)
{
	static const struct fg_json_grammar grammar = {
		.top = top, .value = take_value, .end = take_end, .many = true
	};
	return fg_json_read(dump->text.source, &grammar, dump);
}
