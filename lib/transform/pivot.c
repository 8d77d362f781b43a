#include "transform/pivot.h"

#include "stack/labels.h"

static bool marks_side(const struct fg_pivot *pivot)
{
	return pivot->mark_side || pivot->callees == pivot->callers;
}

static struct fg_error *pass_callees(struct fg_pivot *pivot, struct fg_stack stack, uint32_t place)
{
	stack.frames += place;
	stack.depth -= place;
	if (marks_side(pivot)) {
		pivot->labels.len = 0;
		fg_buf_add(&pivot->labels, stack.labels);
		fg_labels_set(&pivot->labels, "side", fg_str("callees"));
		if (pivot->labels.failed)
			return fg_error_no_memory();
		stack.labels = fg_buf_str(&pivot->labels);
	}
	return pivot->next.add(pivot->next.context, &stack);
}

static struct fg_error *pass_callers(struct fg_pivot *pivot, struct fg_stack stack, uint32_t place)
{
	stack.depth = place + 1;
	pivot->invert.next = pivot->next;
	pivot->invert.mark_side = marks_side(pivot);
	return fg_invert_add(&pivot->invert, &stack);
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_pivot *pivot = context;
	struct fg_str side;
	if (fg_labels_get(stack->labels, "side", &side))
		return fg_error_new("the line has @side=%.*s, and only whole stacks can be split; "
				    "pivot the profile that it came from",
				    FG_SHOW(side));
	pivot->read++;
	uint32_t place = FG_NONE;
	for (uint32_t i = 0; i < stack->depth; i++)
		place = fg_pivot_next(pivot->matcher, pivot->outermost, place, stack->frames[i], i);
	struct fg_error *err = fg_matching_error(pivot->matcher->matching);
	if (!err && pivot->sums_wholes)
		err = fg_series_add(&pivot->wholes, stack, NULL);
	if (!err && pivot->summary)
		err = fg_pivot_summary_add(pivot->summary, stack, place);
	if (err || place == FG_NONE)
		return err;
	if (pivot->callees || !pivot->callers)
		err = pass_callees(pivot, *stack, place);
	if (!err && (pivot->callers || !pivot->callees))
		err = pass_callers(pivot, *stack, place);
	return err;
}

static struct fg_error *idle(void *context)
{
	return fg_consumer_idle(&((struct fg_pivot *)context)->next);
}

struct fg_consumer fg_pivot_consumer(struct fg_pivot *pivot)
{
	return (struct fg_consumer){ add, idle, pivot };
}

void fg_pivot_release(struct fg_pivot *pivot)
{
	fg_series_release(&pivot->wholes);
	fg_invert_release(&pivot->invert);
	fg_buf_release(&pivot->labels);
}

const struct fg_series *fg_pivot_whole(const struct fg_pivot *pivot, const struct fg_series *half)
{
	/* The side is the last label of a series. */
	struct fg_str labels = half->labels;
	labels.len -= half->side.data ? strlen("@side=;") + half->side.len : 0;
	return &pivot->wholes.items[fg_intern_find(&pivot->wholes.keys, labels)];
}

void fg_pivot_report(const struct fg_pivot *pivot, const struct fg_log *log)
{
	fg_invert_report(&pivot->invert, log);
	if (!pivot->read) {
		fg_warn(log, "no stacks in the input");
	} else if (!pivot->matcher->matched) {
		struct fg_buf message = { 0 };
		fg_matcher_explain(pivot->matcher, &message);
		fg_warn(log, "no function matches %s", fg_buf_cstr(&message));
		fg_buf_release(&message);
	} else if (pivot->summary) {
		fg_pivot_summary_report(pivot->summary, log);
	}
}
