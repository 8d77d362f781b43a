#include "format/pprof/tags.h"

enum {
	MAX_KEYS = 256, /* a line's labels are searched one by one */
};

/* Where the next value of `key` goes. A line has a key only once, so commas join its values. */
static struct fg_error *values_of(struct fg_pprof_tags *tags, struct fg_str key,
				  struct fg_buf **values)
{
	for (size_t i = 0; i < tags->used; i++) {
		if (fg_str_equal(tags->slots.items[i].key, key)) {
			*values = &tags->slots.items[i].values;
			fg_buf_putc(*values, ',');
			return NULL;
		}
	}
	if (tags->used == MAX_KEYS)
		return fg_error_new("a sample is over the limit of %d tags", MAX_KEYS);
	if (!FG_EXTEND(&tags->slots, tags->used + 1))
		return fg_error_no_memory();
	struct fg_pprof_tag *tag = &tags->slots.items[tags->used++];
	tag->key = key;
	tag->values.len = 0;
	*values = &tag->values;
	return NULL;
}

struct fg_error *fg_pprof_tags_add(struct fg_pprof_tags *tags, struct fg_str message)
{
	const struct fg_pprof *pprof = tags->pprof;
	uint64_t fields[FG_PPROF_LABEL_FIELDS];
	struct fg_str key = { 0 }, text = { 0 }, unit = { 0 };
	struct fg_error *err = fg_pprof_integers(pprof, message, fields, FG_COUNT(fields));
	if (!err)
		err = fg_pprof_string(pprof, message, fields[FG_PPROF_LABEL_KEY], &key);
	if (!err)
		err = fg_pprof_string(pprof, message, fields[FG_PPROF_LABEL_TEXT], &text);
	if (!err)
		err = fg_pprof_string(pprof, message, fields[FG_PPROF_LABEL_UNIT], &unit);
	/* An empty text and a bare 0 look alike, and pprof takes both for no label. */
	bool is_text = fields[FG_PPROF_LABEL_TEXT];
	if (err || !(is_text || fields[FG_PPROF_LABEL_NUMBER] || unit.len) ||
	    fg_str_is(key, FG_PPROF_BASE_TAG))
		return err;

	struct fg_buf *values = NULL;
	err = values_of(tags, key, &values);
	if (err)
		return fg_error_at(err, "byte %td", message.data - pprof->bytes.data);
	if (is_text) {
		fg_buf_add(values, text);
	} else {
		fg_buf_signed(values, (int64_t)fields[FG_PPROF_LABEL_NUMBER]);
		if (!fg_str_equal(unit, key))
			fg_buf_add(values, unit);
	}
	return fg_buf_error(values);
}

/* Moves one of our own labels back to its place in the sample. */
static bool restore(struct fg_sample *sample, struct fg_label label)
{
	if (fg_str_is(label.key, "comm"))
		sample->comm = label.value;
	else if (fg_str_is(label.key, "pid") && fg_str_to_i64(label.value, &sample->pid))
		sample->has |= FG_HAS_PID;
	else if (fg_str_is(label.key, "tid") && fg_str_to_i64(label.value, &sample->tid))
		sample->has |= FG_HAS_TID;
	else if (fg_str_is(label.key, "cpu") && fg_str_to_i64(label.value, &sample->cpu))
		sample->has |= FG_HAS_CPU;
	else if (fg_str_is(label.key, "time") && fg_time_parse(label.value, &sample->time))
		sample->has |= FG_HAS_TIME;
	else
		return false;
	return true;
}

struct fg_error *fg_pprof_tags_finish(struct fg_pprof_tags *tags, struct fg_sample *sample)
{
	tags->lent.count = 0;
	for (size_t i = 0; i < tags->used; i++) {
		const struct fg_pprof_tag *tag = &tags->slots.items[i];
		struct fg_label label = { tag->key, fg_buf_str(&tag->values) };
		if (!(tags->own && restore(sample, label)) && !FG_PUSH(&tags->lent, label))
			return fg_error_no_memory();
	}
	sample->tags = tags->lent.items;
	sample->tag_count = tags->lent.count;
	tags->used = 0;
	return NULL;
}

void fg_pprof_tags_release(struct fg_pprof_tags *tags)
{
	for (size_t i = 0; i < tags->slots.count; i++)
		fg_buf_release(&tags->slots.items[i].values);
	free(tags->slots.items);
	free(tags->lent.items);
}
