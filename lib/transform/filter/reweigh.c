#include "transform/filter/reweigh.h"

#include "stack/labels.h"

static void cancel(fg_weight *numerator, fg_weight *denominator)
{
	fg_weight divisor = *numerator;
	for (fg_weight rest = *denominator; rest;) {
		fg_weight next = divisor % rest;
		divisor = rest;
		rest = next;
	}
	*numerator /= divisor;
	*denominator /= divisor;
}

bool fg_reweigh_scale_by(struct fg_reweigh *reweigh, struct fg_ratio factor)
{
	struct fg_ratio *scale = &reweigh->scale;
	if (!scale->denominator)
		*scale = (struct fg_ratio){ 1, 1 };
	cancel(&factor.numerator, &factor.denominator);
	cancel(&factor.numerator, &scale->denominator);
	cancel(&scale->numerator, &factor.denominator);
	return !__builtin_mul_overflow(scale->numerator, factor.numerator, &scale->numerator) &&
	       !__builtin_mul_overflow(scale->denominator, factor.denominator,
				       &scale->denominator) &&
	       scale->numerator < FG_WEIGHT_LIMIT && scale->denominator <= FG_WEIGHT_LIMIT;
}

static struct fg_error *scale_stack(const struct fg_reweigh *reweigh, struct fg_stack *stack)
{
	if (!reweigh->scale.denominator)
		return NULL;
	struct fg_error *err = fg_weight_scale(&stack->weight, reweigh->scale);
	return err ? err : fg_weight_scale(&stack->before, reweigh->scale);
}

/* Nothing is no share of nothing. */
static bool is_enough(const struct fg_reweigh *reweigh, fg_weight weight, fg_weight total)
{
	fg_weight percent = reweigh->least_percent;
	return weight >= reweigh->least &&
	       (!percent || (weight && weight >= fg_weight_share(percent, total, true)));
}

static struct fg_error *add(void *context, const struct fg_stack *original)
{
	struct fg_reweigh *reweigh = context;
	struct fg_stack stack = *original;
	struct fg_error *err = scale_stack(reweigh, &stack);
	static const struct fg_series unknown;
	const struct fg_series_table *totals = &reweigh->totals;
	const struct fg_series *series = &unknown;
	if (totals->count)
		series = &totals->items[fg_intern_find(&totals->keys,
						       fg_labels_series(stack.labels))];
	if (err || !(is_enough(reweigh, stack.weight, series->total) ||
		     is_enough(reweigh, stack.before, series->total_before)))
		return err;
	reweigh->kept++;
	return reweigh->next.add(reweigh->next.context, &stack);
}

static struct fg_error *idle(void *context)
{
	return fg_consumer_idle(&((struct fg_reweigh *)context)->next);
}

struct fg_consumer fg_reweigh_consumer(struct fg_reweigh *reweigh)
{
	return (struct fg_consumer){ add, idle, reweigh };
}

static struct fg_error *add_to_total(void *context, const struct fg_stack *original)
{
	struct fg_reweigh *reweigh = context;
	struct fg_stack stack = *original;
	struct fg_error *err = scale_stack(reweigh, &stack);
	return err ? err : fg_series_add(&reweigh->totals, &stack, NULL);
}

struct fg_error *fg_reweigh_profile(struct fg_reweigh *reweigh, const struct fg_profile *profile,
				    struct fg_sink *sink)
{
	struct fg_consumer summer = { add_to_total, NULL, reweigh };
	struct fg_consumer passer = fg_reweigh_consumer(reweigh);
	struct fg_error *err =
		reweigh->least_percent ? fg_profile_each_sorted(profile, &summer, NULL) : NULL;
	return err ? err : fg_profile_each_sorted(profile, &passer, sink);
}

void fg_reweigh_release(struct fg_reweigh *reweigh)
{
	fg_series_release(&reweigh->totals);
}
