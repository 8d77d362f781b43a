#include "transform/pivot.h"

#include "stack/labels.h"

enum {
	FUNCTIONS_NAMED = 5,
};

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

static struct fg_error *count_stack(struct fg_pivot *pivot, struct fg_stack stack, uint32_t place)
{
	uint32_t series;
	struct fg_error *err = fg_series_add(&pivot->wholes, &stack, &series);
	if (err && !pivot->sums_wholes) {
		/* A total past the limit of a weight must not fail a job that needs none. */
		pivot->summarizes = false;
		return fg_error_forgive(err);
	}
	if (err || !pivot->summarizes)
		return err;
	if (!FG_EXTEND(&pivot->matches, pivot->wholes.count))
		return fg_error_no_memory();
	if (place == FG_NONE)
		return NULL;
	pivot->functions.frames = pivot->matcher->matching->names;
	pivot->matches.items[series].functions = &pivot->functions;
	pivot->differential = stack.differential;
	stack.frames += place;
	stack.depth = 1;
	return fg_tally_add(&pivot->matches.items[series], &stack);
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
	if (!err && (pivot->sums_wholes || pivot->summarizes))
		err = count_stack(pivot, *stack, place);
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
	fg_functions_release(&pivot->functions);
	for (size_t i = 0; i < pivot->matches.count; i++)
		fg_tally_release(&pivot->matches.items[i]);
	free(pivot->matches.items);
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

static bool ranks_before(const struct fg_tally_entry *a, const struct fg_tally_entry *b)
{
	return a->cost.self != b->cost.self ? a->cost.self > b->cost.self
					    : a->function < b->function;
}

/* The heaviest entry that ranks after `last`, which may be NULL. */
static const struct fg_tally_entry *next_heaviest(const struct fg_tally *tally,
						  const struct fg_tally_entry *last)
{
	const struct fg_tally_entry *best = NULL;
	for (size_t i = 0; i < tally->entries.count; i++) {
		const struct fg_tally_entry *entry = &tally->entries.items[i];
		if ((!last || ranks_before(last, entry)) && (!best || ranks_before(entry, best)))
			best = entry;
	}
	return best;
}

static void summarize(const struct fg_pivot *pivot, size_t series, struct fg_buf *line)
{
	const struct fg_series *whole = &pivot->wholes.items[series];
	const struct fg_tally *kept = &pivot->matches.items[series];
	fg_buf_puts(line, "kept ");
	if (pivot->differential)
		fg_buf_printf(line, "%.2f%% before and ",
			      fg_weight_percent(kept->total_before, whole->total_before));
	fg_buf_printf(line, "%.2f%%%s of %.*s", fg_weight_percent(kept->total, whole->total),
		      pivot->differential ? " after" : "",
		      FG_SHOW(whole->metric.len ? whole->metric : fg_str("the weight")));
	const struct fg_tally_entry *entry = NULL;
	for (size_t i = 0; i < FUNCTIONS_NAMED && (entry = next_heaviest(kept, entry)); i++) {
		fg_buf_printf(line, "%s%.*s", i ? ", " : ", at ",
			      FG_SHOW(pivot->functions.names.items[entry->function]));
		if (kept->entries.count > 1)
			fg_buf_printf(line, " (%.2f%%)",
				      fg_weight_percent(entry->cost.self, whole->total));
	}
	if (kept->entries.count > FUNCTIONS_NAMED)
		fg_buf_printf(line, " and %zu more", kept->entries.count - FUNCTIONS_NAMED);
}

void fg_pivot_report(const struct fg_pivot *pivot, const struct fg_log *log)
{
	struct fg_buf message = { 0 };
	fg_invert_report(&pivot->invert, log);
	if (!pivot->read) {
		fg_warn(log, "no stacks in the input");
	} else if (!pivot->matcher->matched) {
		fg_matcher_explain(pivot->matcher, &message);
		fg_warn(log, "no function matches %s", fg_buf_cstr(&message));
	} else {
		for (size_t i = 0; pivot->summarizes && i < pivot->matches.count; i++) {
			message.len = 0;
			summarize(pivot, i, &message);
			fg_warn(log, "%s", fg_buf_cstr(&message));
		}
	}
	fg_buf_release(&message);
}
