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

static const struct fg_json_rule thread_rules[] = {
	{ "tid", FG_JSON_TEXT, TID, NULL },
	{ "name", FG_JSON_STRING, NAME, NULL },
	{ "state", FG_JSON_STRING, STATE, NULL },
	{ "stack", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_STRING, FRAME, NULL) },
	{ 0 },
};

static const struct fg_json_rule container_rules[] = {
	{ "threads", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_OBJECT, THREAD, thread_rules) },
	{ 0 },
};

static const struct fg_json_rule dump_rules[] = {
	{ "processId", FG_JSON_TEXT, PID, NULL },
	{ "time", FG_JSON_STRING, TIME, NULL },
	{ "threadContainers", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_OBJECT, 0, container_rules) },
	{ 0 },
};

static const struct fg_json_rule document_rules[] = {
	{ "threadDump", FG_JSON_OBJECT, DUMP, dump_rules },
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

static const struct fg_json_grammar grammar = {
	.top = FG_JSON_EACH(FG_JSON_OBJECT, 0, document_rules),
	.value = take_value,
	.end = take_end,
	.many = true,
};

struct fg_error *fg_jstack_read_json(struct fg_jstack *dump)
{
	return fg_json_read(dump->text.source, &grammar, dump);
}
