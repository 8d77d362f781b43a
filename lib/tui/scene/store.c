#include "tui/scene/store.h"

#include "stack/state.h"

#include "stack/labels.h"
#include "stack/times.h"

enum {
	LEAST_EVENTS_TO_TRIM = 4096,
};

static struct fg_error *add_unweighted(struct fg_profile *stacks, struct fg_stack stack,
				       uint32_t *line)
{
	stack.weight = stack.before = 0;
	struct fg_error *err = fg_profile_add(stacks, &stack);
	*line = stacks->last_line;
	return err;
}

/* Forgets the events that have left the window, and the stacks that only they had. */
static struct fg_error *trim(struct fg_store *store)
{
	struct fg_profile old = store->stacks;
	store->stacks = (struct fg_profile){ 0 };
	struct fg_error *err = NULL;
	size_t kept = 0;
	for (size_t i = 0; !err && i < store->events.count; i++) {
		struct fg_store_event event = store->events.items[i];
		if (!fg_store_span(store, &event, &(struct fg_span){ 0 }))
			continue;
		err = add_unweighted(&store->stacks, fg_profile_stack(&old, event.line),
				     &event.line);
		if (!err)
			store->events.items[kept++] = event;
	}
	store->events.count = store->events_after_trim = kept;
	fg_profile_release(&old);
	return err;
}

struct fg_error *fg_store_add(struct fg_store *store, const struct fg_stack *stack,
			      const struct fg_intern *names)
{
	while (store->names.count < names->count)
		if (!FG_PUSH(&store->names, names->items[store->names.count]))
			return fg_error_no_memory();
	const struct fg_input_facts *facts = store->facts;
	store->collapsed = facts && facts->collapsed;
	if (facts &&
	    !fg_str_equal(fg_buf_str(&facts->metric), fg_buf_str(&store->default_metric))) {
		store->default_metric.len = 0;
		fg_buf_add(&store->default_metric, fg_buf_str(&facts->metric));
		if (store->default_metric.failed)
			return fg_error_no_memory();
	}
	struct fg_stack bare = *stack;
	bare.labels = fg_labels_series_and_state(stack->labels, &store->scratch);
	if (store->scratch.failed)
		return fg_error_no_memory();
	struct fg_store_event event = { .weight = stack->weight, .before = stack->before };
	bool timed = fg_labels_time(stack->labels, &event.time);
	if (!timed && store->window)
		return fg_error_new("--window needs a time on each line; %s",
				    store->collapsed ? "this profile lacks them"
						     : "give fg-view the recording itself");
	if (!timed)
		return fg_profile_add(&store->stacks, &bare);

	struct fg_error *err = add_unweighted(&store->stacks, bare, &event.line);
	if (err)
		return err;
	event.unit = fg_labels_span_unit(stack->labels);
	struct fg_span span = { event.time, event.unit, event.weight, event.before };
	int64_t last = FG_MIN(fg_span_end(&span) - 1, FG_LATEST_TIME);
	store->newest = store->events.count ? FG_MAX(store->newest, last) : last;
	if (!FG_PUSH(&store->events, event))
		return fg_error_no_memory();
	bool due = store->events.count >= 2 * store->events_after_trim + LEAST_EVENTS_TO_TRIM;
	return store->window && due ? trim(store) : NULL;
}

void fg_store_release(struct fg_store *store)
{
	fg_profile_release(&store->stacks);
	fg_buf_release(&store->default_metric);
	fg_buf_release(&store->scratch);
	free(store->events.items);
	free(store->names.items);
}
