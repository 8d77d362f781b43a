/* What a thread was doing: the label `state` of the metric `wall`. The page's twin is
 * render/web/explorer/thread-states.js. */
#ifndef FG_STACK_STATE_H
#define FG_STACK_STATE_H

#include "stack/labels.h"

#define FG_STATE_KEY "state"

enum fg_state {
	FG_STATE_NONE, /* or a value that is not one of ours */
	FG_STATE_RUNNING,
	FG_STATE_PREEMPTED,
	FG_STATE_BLOCKED,
	FG_STATE_COUNT,
};

/* Empty for FG_STATE_NONE. */
static inline const char *fg_state_name(enum fg_state state)
{
	return (const char *[]){ "", "running", "preempted", "blocked" }[state];
}

static inline enum fg_state fg_labels_state(struct fg_str labels)
{
	struct fg_str value;
	fg_labels_get(labels, FG_STATE_KEY, &value);
	enum fg_state state = FG_STATE_COUNT - 1;
	while (state && !fg_str_is(value, fg_state_name(state)))
		state--;
	return state;
}

#endif
