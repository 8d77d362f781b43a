/* The order of folded output. Each distinct frame and label is ranked once by its text, and lines
 * are then sorted as sequences of those fields. */
#include "stack/labels.h"
#include "stack/profile.h"
#include "stack/sort.h"
#include "stack/times.h"

#define TIME_PREFIX "@time="

enum {
	LINES_AHEAD = 4,
	IDS_IN_CACHE_LINE = 16,
	PREFETCHED_IDS = 128,
};

/* A field's id is that of the frame with its text or, failing that, follows the frames'. */
struct fields {
	const struct fg_intern *names;
	struct fg_intern labels;
	struct fg_ids of_sets; /* the fields of each label set, end to end */
	struct fg_ids set_ends;
};

struct ranked {
	struct fg_str text;
	int64_t time;
	uint32_t index; /* fg_rank_index */
	bool timed;
};

/* A time's key is ';', which no field holds, and its number: 1.5 and 1.50 are one field. */
static uint32_t label_id(struct fields *fields, struct fg_str text)
{
	char key[1 + sizeof(int64_t)] = ";";
	struct fg_str value = text;
	int64_t time;
	if (fg_str_drop_prefix(&value, TIME_PREFIX) && fg_time_parse(value, &time)) {
		memcpy(key + 1, &time, sizeof(time));
		text = FG_KEY(key);
	}
	uint32_t id = fg_intern_find(fields->names, text);
	if (id != FG_NONE)
		return id;
	id = fg_intern(&fields->labels, text);
	return id == FG_NONE ? FG_NONE : fields->names->count + id;
}

static bool split_label_sets(struct fields *fields, const struct fg_intern *sets)
{
	for (size_t i = 0; i < sets->count; i++) {
		struct fg_str rest = sets->items[i], text;
		while (fg_str_next(&rest, ';', &text)) {
			uint32_t id = label_id(fields, text);
			if (id == FG_NONE || !FG_PUSH(&fields->of_sets, id))
				return false;
		}
		if (!FG_PUSH(&fields->set_ends, fields->of_sets.count))
			return false;
	}
	return true;
}

/* The byte at `place` of the line from this field on; -1 at the line's end. */
static int byte_at(const struct ranked *field, size_t place)
{
	if (place < field->text.len)
		return (unsigned char)field->text.data[place];
	return field->index % 2 ? ';' : -1;
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	if (a->timed && b->timed)
		return FG_COMPARE(a->time, b->time);
	size_t len = FG_MIN(a->text.len, b->text.len);
	int order = memcmp(a->text.data, b->text.data, len);
	if (!order)
		order = byte_at(a, len) - byte_at(b, len);
	return order ? order : a->timed - b->timed;
}

static uint32_t *rank_fields(const struct fields *fields)
{
	size_t name_count = fields->names->count, id_count = name_count + fields->labels.count;
	struct ranked *sorted = fg_calloc(name_count + id_count, sizeof(*sorted));
	uint32_t *ranks = sorted ? fg_calloc(id_count * 2, sizeof(*ranks)) : NULL;
	size_t count = 0;
	for (uint32_t id = 0; ranks && id < id_count; id++) {
		struct ranked field = { .index = fg_rank_index(id, false) };
		field.text = id < name_count ? fields->names->items[id]
					     : fields->labels.items[id - name_count];
		field.timed = field.text.data[0] == ';';
		if (field.timed) {
			memcpy(&field.time, field.text.data + 1, sizeof(field.time));
			field.text = fg_str(TIME_PREFIX "0");
		}
		sorted[count++] = field;
		field.index = fg_rank_index(id, true);
		if (id < name_count)
			sorted[count++] = field;
	}
	if (ranks)
		qsort(sorted, count, sizeof(*sorted), compare_ranked);
	for (size_t i = 0; i < count; i++)
		ranks[sorted[i].index] = i;
	free(sorted);
	return ranks;
}

/* A line without labels sorts by its frames where they lie; any other gets a copy in `arena`. */
static bool make_item(const struct fg_profile *profile, const struct fields *fields, uint32_t line,
		      struct fg_arena *arena, struct fg_sort_item *item)
{
	struct fg_stack stack = fg_profile_stack(profile, line);
	uint32_t set = fg_profile_label_set(profile, line);
	uint32_t start = set ? fields->set_ends.items[set - 1] : 0;
	uint32_t count = fields->set_ends.items[set] - start;
	*item = (struct fg_sort_item){ stack.frames, count + stack.depth, count, line, 0 };
	if (!count)
		return true;
	uint32_t *ids = fg_arena_alloc(arena, item->len * sizeof(*ids));
	if (!ids)
		return false;
	memcpy(ids, fields->of_sets.items + start, count * sizeof(*ids));
	memcpy(ids + count, stack.frames, stack.depth * sizeof(*ids));
	item->ids = ids;
	return true;
}

static bool same_line(const struct fg_sort_item *a, const struct fg_sort_item *b)
{
	return a->tie == b->tie && a->len == b->len &&
	       fg_common_ids(a->ids, b->ids, a->len) == a->len;
}

struct emitting {
	const struct fg_profile *profile;
	const struct fg_sort_item *item, *end;
	const struct fg_consumer *consumer;
};

/* Sorted lines lie all over memory. */
static void prefetch(const struct fg_profile *profile, const struct fg_sort_item *item)
{
	__builtin_prefetch(&profile->lines.items[item->line]);
	__builtin_prefetch(&profile->keys.items[item->line]);
	for (size_t at = 0; at < FG_MIN(item->len, PREFETCHED_IDS); at += IDS_IN_CACHE_LINE)
		__builtin_prefetch(item->ids + at);
}

/* Lines that differ only in how they spell a time become one, with the least spelling. */
static struct fg_error *emit_next(void *context, bool *last)
{
	struct emitting *job = context;
	const struct fg_sort_item *item = job->item;
	if (job->end - item > LINES_AHEAD)
		prefetch(job->profile, item + LINES_AHEAD);
	struct fg_error *err = NULL;
	struct fg_stack stack = fg_profile_stack(job->profile, item->line);
	for (; !err && item->tie && item + 1 < job->end && same_line(item, item + 1); item++) {
		struct fg_stack twin = fg_profile_stack(job->profile, item[1].line);
		if (fg_str_compare(twin.labels, stack.labels) < 0)
			stack.labels = twin.labels;
		err = fg_weight_add(&stack.weight, twin.weight);
		if (!err)
			err = fg_weight_add(&stack.before, twin.before);
	}
	job->item = item + 1;
	*last = job->item == job->end;
	return err ? err : job->consumer->add(job->consumer->context, &stack);
}

struct fg_error *fg_profile_each_sorted(const struct fg_profile *profile,
					const struct fg_consumer *consumer, struct fg_sink *sink)
{
	if (!profile->lines.count)
		return NULL;
	struct fields fields = { .names = profile->names };
	struct fg_arena arena = { 0 };
	struct fg_sort_item *items = fg_calloc(profile->lines.count, sizeof(*items));
	uint32_t *ranks = items && split_label_sets(&fields, &profile->label_sets)
				  ? rank_fields(&fields)
				  : NULL;
	bool ready = ranks;
	for (size_t i = 0; ready && i < profile->lines.count; i++)
		ready = make_item(profile, &fields, i, &arena, &items[i]);
	ready = ready && fg_sort(items, profile->lines.count, ranks);

	struct fg_error *err = ready ? NULL : fg_error_no_memory();
	if (ready) {
		struct emitting job = { profile, items, items + profile->lines.count, consumer };
		err = fg_sink_pump(sink, &(struct fg_producer){ emit_next, &job });
	}
	free(ranks);
	free(items);
	fg_arena_release(&arena);
	fg_intern_release(&fields.labels);
	free(fields.of_sets.items);
	free(fields.set_ends.items);
	return err;
}
