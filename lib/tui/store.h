/* What the viewer keeps of its input: each distinct stack once, and a small event for each line
 * that has a time. */
#ifndef FG_TUI_STORE_H
#define FG_TUI_STORE_H

#include "stack/profile.h"

struct fg_store_event {
	fg_weight weight, before;
	int64_t time;
	uint32_t line;
};

/* Set `window`, and zero the rest. */
struct fg_store {
	int64_t window; /* keep only so many nanoseconds before the newest time; 0 keeps all */

	struct fg_profile
		stacks; /* with only their series as labels; the weight that has no time */
	FG_ARRAY(struct fg_store_event) events;
	int64_t newest;
	size_t events_after_trim;
	FG_ARRAY(struct fg_str) names; /* the reader's table moves as it grows, but not its texts */
};

struct fg_error *fg_store_add(struct fg_store *store, const struct fg_stack *stack,
			      const struct fg_intern *names);
void fg_store_release(struct fg_store *store);

static inline bool fg_store_in_window(const struct fg_store *store, int64_t time)
{
	return !store->window || store->newest - time < store->window;
}

#endif
