#include "transform/invert.h"

#include "stack/labels.h"

static const char *new_side(const struct fg_invert *invert, struct fg_str labels)
{
	struct fg_str side;
	if (!fg_labels_get(labels, "side", &side))
		return invert->mark_side ? "callers" : NULL;
	return fg_str_is(side, "callers")   ? "callees"
	       : fg_str_is(side, "callees") ? "callers"
					    : NULL;
}

struct fg_error *fg_invert_add(struct fg_invert *invert, const struct fg_stack *stack)
{
	if (!FG_RESERVE(&invert->frames, stack->depth))
		return fg_error_no_memory();
	for (uint32_t i = 0; i < stack->depth; i++)
		invert->frames.items[i] = stack->frames[stack->depth - 1 - i];
	struct fg_stack inverted = *stack;
	inverted.frames = invert->frames.items;

	const char *side = new_side(invert, stack->labels);
	invert->lost_leaf |= !side && stack->differential && !invert->mark_side;
	if (side) {
		invert->labels.len = 0;
		fg_buf_add(&invert->labels, stack->labels);
		fg_labels_set(&invert->labels, "side", fg_str(side));
		if (invert->labels.failed)
			return fg_error_no_memory();
		inverted.labels = fg_buf_str(&invert->labels);
	}
	return invert->next.add(invert->next.context, &inverted);
}

static struct fg_error *add(void *invert, const struct fg_stack *stack)
{
	return fg_invert_add(invert, stack);
}

static struct fg_error *idle(void *context)
{
	return fg_consumer_idle(&((struct fg_invert *)context)->next);
}

struct fg_consumer fg_invert_consumer(struct fg_invert *invert)
{
	return (struct fg_consumer){ add, idle, invert };
}

void fg_invert_report(const struct fg_invert *invert, const struct fg_log *log)
{
	if (invert->lost_leaf)
		fg_warn(log, "reversed lines do not show which end is the leaf, so views will "
			     "charge each change to the outermost caller; --mark-side prevents it");
}

void fg_invert_release(struct fg_invert *invert)
{
	free(invert->frames.items);
	fg_buf_release(&invert->labels);
}
