/* What a thread was doing: the label `state` of the metric `wall`. The page's twin is
 * render/web/explorer/thread-states.js. */
#ifndef FG_STACK_STATE_H
#define FG_STACK_STATE_H

#include "stack/labels.h"

#define FG_WALL_METRIC "wall"
#define FG_STATE_KEY "state"

enum fg_thread_state {
	FG_STATE_NONE, /* or a value that is not one of ours */
	FG_STATE_RUNNING,
	FG_STATE_PREEMPTED,
	FG_STATE_BLOCKED,
	FG_STATE_COUNT,
};

/* Empty for FG_STATE_NONE. */
static inline const char *fg_thread_state_name(enum fg_thread_state state)
{
	return (const char *[]){ "", "running", "preempted", "blocked" }[state];
}

static inline enum fg_thread_state fg_labels_state(struct fg_str labels)
{
	struct fg_str value;
	if (!fg_labels_get(labels, FG_STATE_KEY, &value))
		return FG_STATE_NONE;
	enum fg_thread_state state = FG_STATE_COUNT - 1;
	while (state && !fg_str_is(value, fg_thread_state_name(state)))
		state--;
	return state;
}

/* The labels that a picture needs: those of the series, and the state. It may use `scratch`. */
static inline struct fg_str fg_labels_series_and_state(struct fg_str labels, struct fg_buf *scratch)
{
	struct fg_str series = fg_labels_series(labels);
	enum fg_thread_state state = fg_labels_state(fg_str_from(labels, series.len));
	if (!state)
		return series;
	scratch->len = 0;
	fg_buf_add(scratch, series);
	fg_labels_set(scratch, FG_STATE_KEY, fg_str(fg_thread_state_name(state)));
	return fg_buf_str(scratch);
}

#endif
