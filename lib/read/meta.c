#include "read/meta.h"

#include <limits.h>

#include "format/shared/backlog.h"

enum tag {
	FRAMES = 1,
	START,
	END,
	THREAD,
};

static const struct fg_json_rule threads[2] = { { NULL, FG_JSON_STRING, THREAD, NULL } };

static const struct fg_json_rule members[] = {
	{ "num_frames", FG_JSON_TEXT, FRAMES, NULL },
	{ "start_ts", FG_JSON_TEXT, START, NULL },
	{ "end_ts", FG_JSON_TEXT, END, NULL },
	{ "tid", FG_JSON_OBJECT, 0, threads },
	{ 0 },
};

static const struct fg_json_rule top[2] = { { NULL, FG_JSON_OBJECT, 0, members } };

static struct fg_error *read_frames(struct fg_meta *meta, const struct fg_json_value *value)
{
	int64_t frames = 0;
	struct fg_error *err = fg_json_to_integer(value, &frames);
	meta->frames = frames;
	return err || (frames > 0 && frames <= INT_MAX)
		       ? err
		       : fg_json_unexpected(value, "a number of frames from 1");
}

static struct fg_error *read_bound(const struct fg_json_value *value, int64_t *bound)
{
	fg_json_decimal time = 0;
	struct fg_error *err = fg_json_to_decimal(value, &time);
	*bound = fg_backlog_time(time, FG_MILLISECOND);
	return err || *bound != FG_NO_TIME ? err
					   : fg_json_unexpected(value, "a time in milliseconds");
}

static struct fg_error *read_thread(struct fg_meta *meta, const struct fg_json_value *value)
{
	uint64_t tid;
	if (!fg_str_to_u64(value->key, 10, &tid))
		return fg_error_new("'%.*s' is no thread id; 'tid' maps ids to names",
				    FG_SHOW(value->key));
	size_t place = fg_intern(&meta->tids, FG_KEY(tid));
	struct fg_str name = { fg_arena_copy(&meta->arena, value->text), value->text.len };
	if (place == FG_NONE || !name.data || !FG_EXTEND(&meta->names, place + 1))
		return fg_error_no_memory();
	meta->names.items[place] = name;
	return NULL;
}

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct fg_meta *meta = context;
	if (value->tag == FRAMES)
		return read_frames(meta, value);
	if (value->tag == THREAD)
		return read_thread(meta, value);
	meta->window.given = true;
	return read_bound(value, value->tag == START ? &meta->window.start : &meta->window.end);
}

struct fg_error *fg_meta_read(struct fg_meta *meta, const char *path, const struct fg_log *log)
{
	static const struct fg_json_grammar grammar = { .top = top, .value = on_value };
	*meta = (struct fg_meta){ .window = { false, INT64_MIN, INT64_MAX } };
	struct fg_source *source = NULL;
	struct fg_error *err = fg_source_open(path, log, &source);
	if (!err)
		err = fg_json_read(source, &grammar, meta);
	if (!err && meta->window.end < meta->window.start)
		err = fg_error_new("%s: end_ts is before start_ts", fg_source_name(source));
	if (!err && !meta->frames && !meta->window.given && !meta->tids.count)
		err = fg_error_new("%s: it has none of num_frames, start_ts, end_ts and tid",
				   fg_source_name(source));
	fg_source_close(source);
	return err;
}

void fg_meta_release(struct fg_meta *meta)
{
	fg_intern_release(&meta->tids);
	free(meta->names.items);
	fg_arena_release(&meta->arena);
}

void fg_meta_name_thread(const struct fg_meta *meta, int64_t tid, struct fg_str *comm)
{
	uint32_t place = fg_intern_find(&meta->tids, FG_KEY(tid));
	if (place != FG_NONE)
		*comm = meta->names.items[place];
}

void fg_meta_label_thread(const struct fg_meta *meta, struct fg_buf *labels)
{
	struct fg_str text, comm = { 0 };
	uint64_t tid;
	if (fg_labels_get(fg_buf_str(labels), "tid", &text) && fg_str_to_u64(text, 10, &tid))
		fg_meta_name_thread(meta, tid, &comm);
	if (comm.len)
		fg_labels_set(labels, "comm", comm);
}
