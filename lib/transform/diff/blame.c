/* Each stack is charged to its innermost failing function, and a function is named if what it is
 * charged with fails the gate too. So callers go unnamed even when noise adds to their totals. */
#include "transform/diff/blame.h"

#include "stack/labels.h"

struct suspect {
	struct fg_finding *finding;
	fg_weight *charged; /* by run */
	double growth;	    /* of that */
	bool calls_named;
	size_t last_call; /* in the inquiry's `calls`, plus one; or 0 */
};

/* A place where a suspect stands on a stack. The next is the nearest suspect that called it. */
struct call {
	struct suspect *suspect; /* NULL above the root, and once it is marked */
	size_t previous;	 /* the same suspect's, as `last_call` */
};

struct inquiry {
	const struct fg_comparison *comparison;
	struct fg_functions *functions;
	bool leaf_first;
	FG_ARRAY(struct suspect) suspects;
	uint32_t *of_function; /* the suspect plus one, or 0 */
	fg_weight *charged;    /* what the suspects point into */
	size_t run;
	FG_ARRAY(struct call) calls; /* of the suspects that call no named one */
};

/* The function that is `level` calls away from the leaf, if it fails. */
static struct suspect *suspect_at(const struct inquiry *inquiry, const struct fg_stack *stack,
				  uint32_t level)
{
	uint32_t frame = stack->frames[inquiry->leaf_first ? level : stack->depth - 1 - level];
	uint32_t number = inquiry->of_function[fg_function_of(inquiry->functions, frame)];
	return number ? &inquiry->suspects.items[number - 1] : NULL;
}

static struct fg_error *charge(void *context, const struct fg_stack *stack)
{
	const struct inquiry *inquiry = context;
	struct suspect *innermost = NULL;
	for (uint32_t level = 0; !innermost && level < stack->depth; level++)
		innermost = suspect_at(inquiry, stack, level);
	return innermost ? fg_weight_add(&innermost->charged[inquiry->run], stack->weight) : NULL;
}

static struct fg_error *mark_callers(void *context, const struct fg_stack *stack)
{
	bool named_below = false;
	for (uint32_t level = 0; level < stack->depth; level++) {
		struct suspect *suspect = suspect_at(context, stack, level);
		if (suspect) {
			named_below |= suspect->finding->standing == FG_REGRESSED;
			suspect->calls_named |= named_below;
		}
	}
	return NULL;
}

static struct fg_error *each_stack(struct inquiry *inquiry,
				   struct fg_error *(*visit)(void *, const struct fg_stack *))
{
	struct fg_consumer consumer = { visit, NULL, inquiry };
	struct fg_error *err = NULL;
	size_t runs = inquiry->comparison->diff->runs.count;
	for (inquiry->run = 0; !err && inquiry->run < runs; inquiry->run++)
		err = fg_comparison_each(inquiry->comparison, inquiry->run, &consumer);
	return err;
}

static bool list_suspects(struct inquiry *inquiry, struct fg_finding *findings, size_t count)
{
	size_t runs = inquiry->comparison->diff->runs.count;
	inquiry->of_function = fg_calloc(inquiry->functions->names.count, sizeof(uint32_t));
	inquiry->charged = fg_calloc(count, runs * sizeof(fg_weight));
	if (!inquiry->of_function || !inquiry->charged)
		return false;
	for (size_t i = 0; i < count; i++) {
		if (findings[i].standing != FG_EXPLAINED)
			continue;
		struct suspect suspect = { .finding = &findings[i],
					   .charged = inquiry->charged + i * runs };
		if (!FG_PUSH(&inquiry->suspects, suspect))
			return false;
		inquiry->of_function[findings[i].function] = inquiry->suspects.count;
	}
	return true;
}

static struct fg_error *name_by_charge(struct inquiry *inquiry)
{
	struct fg_error *err = each_stack(inquiry, charge);
	for (size_t i = 0; !err && i < inquiry->suspects.count; i++) {
		struct suspect *suspect = &inquiry->suspects.items[i];
		struct fg_change own = { 0 };
		err = fg_compare(inquiry->comparison, suspect->charged, &own);
		suspect->growth = (double)own.after - (double)own.before;
		if (own.too_large && own.p * (double)suspect->finding->test.factor <= FG_GATE_LEVEL)
			suspect->finding->standing = FG_REGRESSED;
	}
	return err;
}

static struct fg_error *list_calls(void *context, const struct fg_stack *stack)
{
	struct inquiry *inquiry = context;
	size_t before = inquiry->calls.count;
	for (uint32_t level = 0; level < stack->depth; level++) {
		struct suspect *suspect = suspect_at(inquiry, stack, level);
		if (!suspect || suspect->calls_named)
			continue;
		if (!FG_PUSH(&inquiry->calls, (struct call){ suspect, suspect->last_call }))
			return fg_error_no_memory();
		suspect->last_call = inquiry->calls.count;
	}
	return inquiry->calls.count == before || FG_PUSH(&inquiry->calls, (struct call){ 0 })
		       ? NULL
		       : fg_error_no_memory();
}

/* No call is passed twice, however many are named. */
static void name_suspect(struct call *calls, struct suspect *named)
{
	named->finding->standing = FG_REGRESSED;
	for (size_t place = named->last_call; place; place = calls[place - 1].previous) {
		for (struct call *call = &calls[place - 1]; call->suspect; call++) {
			call->suspect->calls_named = true;
			call->suspect = NULL;
		}
	}
}

static int compare_growth(const void *left, const void *right, void *names)
{
	const struct suspect *a = *(struct suspect *const *)left;
	const struct suspect *b = *(struct suspect *const *)right;
	const struct fg_str *items = names;
	return a->growth != b->growth
		       ? FG_COMPARE(b->growth, a->growth)
		       : fg_str_compare(items[a->finding->function], items[b->finding->function]);
}

/* Functions that call each other can split their growth so that no part is large enough. Of those
 * that call no named one, the one that grew most is named, until none is left. */
static struct fg_error *name_the_unexplained(struct inquiry *inquiry)
{
	FG_ARRAY(struct suspect *) left = { 0 };
	struct fg_error *err = each_stack(inquiry, mark_callers);
	for (size_t i = 0; !err && i < inquiry->suspects.count; i++)
		if (!inquiry->suspects.items[i].calls_named &&
		    !FG_PUSH(&left, &inquiry->suspects.items[i]))
			err = fg_error_no_memory();
	if (!err && left.count) {
		qsort_r(left.items, left.count, sizeof(*left.items), compare_growth,
			inquiry->functions->names.items);
		err = each_stack(inquiry, list_calls);
	}
	for (size_t i = 0; !err && i < left.count; i++)
		if (!left.items[i]->calls_named)
			name_suspect(inquiry->calls.items, left.items[i]);
	free(left.items);
	return err;
}

struct fg_error *fg_blame(const struct fg_comparison *comparison, struct fg_functions *functions,
			  struct fg_finding *findings, size_t count)
{
	struct fg_str labels = comparison->diff->series.items[comparison->series].labels;
	struct inquiry inquiry = { .comparison = comparison,
				   .functions = functions,
				   .leaf_first = fg_labels_leaf_first(labels) };
	struct fg_error *err =
		list_suspects(&inquiry, findings, count) ? NULL : fg_error_no_memory();
	if (!err && inquiry.suspects.count)
		err = name_by_charge(&inquiry);
	if (!err && inquiry.suspects.count)
		err = name_the_unexplained(&inquiry);
	free(inquiry.suspects.items);
	free(inquiry.of_function);
	free(inquiry.charged);
	free(inquiry.calls.items);
	return err;
}
