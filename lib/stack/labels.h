/* A line's labels are kept as their text, in the canonical order, each with its ';':
 * "@metric=cycles;@pid=7;". Equal sets are then equal bytes. */
#ifndef FG_STACK_LABELS_H
#define FG_STACK_LABELS_H

#include "base/memory.h"

struct fg_label {
	struct fg_str key, value;
};

bool fg_label_is_key(struct fg_str key);

/* False if `field` is not of the form @key=value. */
bool fg_label_parse(struct fg_str field, struct fg_label *label);

/* Takes the first label off `rest`. */
bool fg_labels_next(struct fg_str *rest, struct fg_label *label);

/* False, with `*value` empty, if there is no such label. */
bool fg_labels_get(struct fg_str labels, const char *key, struct fg_str *value);

/* Adds or replaces a label in the set that `labels` holds. `key` is valid; `value` may hold any
 * byte, but must not point into `labels`. */
void fg_labels_set(struct fg_buf *labels, const char *key, struct fg_str value);

/* Takes the leading labels off a line's `fields` and appends them to `labels` in order. False if a
 * key is repeated. */
bool fg_labels_read(struct fg_str *fields, struct fg_buf *labels);

/* The labels that keep weights from being added: metric, unit and side. */
struct fg_str fg_labels_series(struct fg_str labels);

/* Whether the side is callers, so that the frames are leaf first. */
static inline bool fg_labels_leaf_first(struct fg_str labels)
{
	struct fg_str side;
	return fg_labels_get(labels, "side", &side) && fg_str_is(side, "callers");
}

/* Whether the format gives `key` a meaning: metric, unit, side, comm, pid, tid, cpu or time. */
bool fg_label_is_standard(struct fg_str key);

/* A metric's name without perf's ":modifiers"; a tracepoint's name stays whole. */
struct fg_str fg_metric_base(struct fg_str metric);

/* How well a metric answers to the name that a user gave. */
enum fg_metric_match {
	FG_METRIC_OTHER,
	FG_METRIC_WITH_MODIFIERS,
	FG_METRIC_EXACT,
};
enum fg_metric_match fg_metric_match(struct fg_str metric, const char *wanted);

#endif
