/* What the viewer keeps of its input: each distinct stack once, and a small event for each line
 * that has a time. */
#ifndef FG_TUI_SCENE_STORE_H
#define FG_TUI_SCENE_STORE_H

#include "stack/input.h"
#include "stack/profile.h"
#include "stack/span.h"

struct fg_store_event {
	fg_weight weight, before;
	int64_t time;
	uint32_t line;
	uint32_t unit; /* as in struct fg_span */
};

/* Set the first two, and zero the rest. */
struct fg_store {
	int64_t window; /* keep only so many nanoseconds before the newest time; 0 keeps all */
	const struct fg_input_facts
		*facts; /* the reader's, which only its thread may read; or NULL */

	/* With only their series and state as labels. Their weights are those of the lines without
	 * a time. */
	struct fg_profile stacks;
	FG_ARRAY(struct fg_store_event) events;
	int64_t newest;		      /* the last nanosecond that any line covers */
	struct fg_buf default_metric; /* these two are copies of the facts */
	bool collapsed;
	size_t events_after_trim;
	FG_ARRAY(struct fg_str) names; /* the reader's table moves as it grows, but not its texts */
	struct fg_buf scratch;
};

struct fg_error *fg_store_add(struct fg_store *store, const struct fg_stack *stack,
			      const struct fg_intern *names);
void fg_store_release(struct fg_store *store);

/* Gives the part of an event that lies in the window. False if there is none. */
static inline bool fg_store_span(const struct fg_store *store, const struct fg_store_event *event,
				 struct fg_span *span)
{
	*span = (struct fg_span){ event->time, event->unit, event->weight, event->before };
	return !store->window || store->newest - event->time < store->window ||
	       fg_span_clip(span, store->newest - store->window + 1, INT64_MAX);
}

#endif
