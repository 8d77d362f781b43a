#include "stack/labels.h"

#include "stack/frame.h"

static const char standard_keys[][8] = {
	"metric", "unit", "side", "comm", "pid", "tid", "cpu", "time",
};

enum {
	SERIES_KEYS = 3,
};

static size_t key_rank(struct fg_str key)
{
	char padded[sizeof(standard_keys[0])] = { 0 };
	if (key.len >= sizeof(padded))
		return FG_COUNT(standard_keys);
	for (size_t i = 0; i < key.len; i++)
		padded[i] = key.data[i];
	size_t rank = 0;
	while (rank < FG_COUNT(standard_keys) &&
	       memcmp(padded, standard_keys[rank], sizeof(padded)) != 0)
		rank++;
	return rank;
}

static int compare_keys(struct fg_str a, struct fg_str b)
{
	size_t rank_a = key_rank(a), rank_b = key_rank(b);
	return rank_a != rank_b ? FG_COMPARE(rank_a, rank_b) : fg_str_compare(a, b);
}

bool fg_label_is_standard(struct fg_str key)
{
	return key_rank(key) < FG_COUNT(standard_keys);
}

static size_t key_length(struct fg_str text)
{
	size_t len = 0;
	for (; len < text.len; len++) {
		char c = text.data[len];
		if (!fg_is_letter(c) && c != '_' &&
		    !(len && (fg_is_digit(c) || c == '.' || c == '-')))
			break;
	}
	return len;
}

bool fg_label_is_key(struct fg_str key)
{
	return key.len && key_length(key) == key.len;
}

bool fg_label_parse(struct fg_str field, struct fg_label *label)
{
	if (!fg_str_drop_prefix(&field, "@"))
		return false;
	label->key = (struct fg_str){ field.data, key_length(field) };
	label->value = fg_str_from(field, label->key.len);
	return label->key.len && fg_str_drop_prefix(&label->value, "=");
}

bool fg_labels_next(struct fg_str *rest, struct fg_label *label)
{
	struct fg_str after = *rest, field;
	if (!fg_str_starts(after, "@") || !fg_str_next(&after, ';', &field) ||
	    !fg_label_parse(field, label))
		return false;
	*rest = after;
	return true;
}

bool fg_labels_get(struct fg_str labels, const char *key, struct fg_str *value)
{
	struct fg_str wanted = fg_str(key);
	for (struct fg_label label; fg_labels_next(&labels, &label);) {
		if (fg_str_equal(label.key, wanted)) {
			*value = label.value;
			return true;
		}
	}
	*value = (struct fg_str){ 0 };
	return false;
}

/* Removes the label if it is there, and returns the offset where it belongs. */
static size_t clear_place(struct fg_buf *labels, struct fg_str key)
{
	struct fg_str rest = fg_buf_str(labels);
	size_t place = 0;
	for (struct fg_label label; fg_labels_next(&rest, &label); place = labels->len - rest.len) {
		int order = compare_keys(label.key, key);
		if (order == 0) {
			memmove(labels->data + place, rest.data, rest.len);
			labels->len = place + rest.len;
		}
		if (order >= 0)
			break;
	}
	return place;
}

static void append(struct fg_buf *labels, struct fg_label label,
		   void (*add_value)(struct fg_buf *, struct fg_str))
{
	fg_buf_putc(labels, '@');
	fg_buf_add(labels, label.key);
	fg_buf_putc(labels, '=');
	add_value(labels, label.value);
	fg_buf_putc(labels, ';');
}

void fg_labels_set(struct fg_buf *labels, const char *key, struct fg_str value)
{
	size_t place = clear_place(labels, fg_str(key)), old_end = labels->len;
	append(labels, (struct fg_label){ fg_str(key), value }, fg_field_add);
	size_t added = labels->len - old_end;
	if (place == old_end || labels->failed || !fg_buf_reserve(labels, added))
		return;
	memmove(labels->data + place + added, labels->data + place, labels->len - place);
	memcpy(labels->data + place, labels->data + labels->len, added);
}

static int compare_labels(const void *a, const void *b)
{
	return compare_keys(((const struct fg_label *)a)->key, ((const struct fg_label *)b)->key);
}

static bool append_sorted(struct fg_str text, size_t count, struct fg_buf *labels)
{
	struct fg_label *sorted = calloc(count, sizeof(*sorted));
	if (!sorted) {
		labels->failed = true;
		return true;
	}
	for (size_t i = 0; i < count; i++)
		fg_labels_next(&text, &sorted[i]);
	qsort(sorted, count, sizeof(*sorted), compare_labels);
	bool distinct = true;
	for (size_t i = 0; i < count && distinct; i++) {
		distinct = !i || !fg_str_equal(sorted[i - 1].key, sorted[i].key);
		append(labels, sorted[i], fg_buf_add);
	}
	free(sorted);
	return distinct;
}

bool fg_labels_read(struct fg_str *fields, struct fg_buf *labels)
{
	struct fg_str text = *fields;
	struct fg_label label, previous = { 0 };
	size_t count = 0;
	bool in_order = true;
	for (; fg_labels_next(fields, &label); previous = label)
		if (count++ && compare_keys(previous.key, label.key) >= 0)
			in_order = false;
	text.len -= fields->len;
	if (!in_order)
		return append_sorted(text, count, labels);
	fg_buf_add(labels, text);
	if (count && !fg_str_ends(text, ";"))
		fg_buf_putc(labels, ';');
	return true;
}

struct fg_str fg_labels_series(struct fg_str labels)
{
	struct fg_str rest = labels, series = { labels.data, 0 };
	struct fg_label label;
	while (fg_labels_next(&rest, &label) && key_rank(label.key) < SERIES_KEYS)
		series.len = labels.len - rest.len;
	return series;
}

struct fg_str fg_metric_base(struct fg_str metric)
{
	const char *colon = fg_str_find_last(metric, ':');
	if (!colon)
		return metric;
	/* The letters of perf-list(1), "EVENT MODIFIERS". */
	for (const char *c = colon + 1; c < fg_str_end(metric); c++)
		if (!*c || !strchr("ukhIGHpPSDWebR", *c))
			return metric;
	return fg_span(metric.data, colon);
}

enum fg_metric_match fg_metric_match(struct fg_str metric, const char *wanted)
{
	if (fg_str_is(metric, wanted))
		return FG_METRIC_EXACT;
	return fg_str_is(fg_metric_base(metric), wanted) ? FG_METRIC_WITH_MODIFIERS
							 : FG_METRIC_OTHER;
}
