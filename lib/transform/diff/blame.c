/* Each stack is charged to its innermost failing function, and a function is named if what it is
 * charged with fails the gate too. So callers go unnamed even when noise adds to their totals. */
#include "transform/diff/blame.h"

#include "stack/labels.h"

/* A function that fails the gate. */
struct failure {
	struct fg_finding *finding;
	fg_weight *charged; /* by run */
	double growth;	    /* of that */
	bool calls_named;
	size_t last_call; /* in the `calls`, plus one; or 0 */
};

/* A frame of a failing function. The next entry is its nearest failing caller on that stack. */
struct call {
	struct failure *failure; /* NULL above the root, and once it is marked */
	size_t previous;	 /* the same failure's, as `last_call` */
};

struct blame {
	const struct fg_comparison *comparison;
	struct fg_functions *functions;
	bool leaf_first;
	FG_ARRAY(struct failure) failures;
	uint32_t *of_function; /* the failure plus one, or 0 */
	fg_weight *charged;    /* what the failures point into */
	size_t run;
	FG_ARRAY(struct call) calls; /* of the failures that call no named one */
};

/* The function that is `level` calls away from the leaf, if it fails. */
static struct failure *failure_at(const struct blame *blame, const struct fg_stack *stack,
				  uint32_t level)
{
	uint32_t frame = stack->frames[blame->leaf_first ? level : stack->depth - 1 - level];
	uint32_t number = blame->of_function[fg_function_of(blame->functions, frame)];
	return number ? &blame->failures.items[number - 1] : NULL;
}

static struct fg_error *charge(struct blame *blame, const struct fg_stack *stack)
{
	struct failure *innermost = NULL;
	for (uint32_t level = 0; !innermost && level < stack->depth; level++)
		innermost = failure_at(blame, stack, level);
	return innermost ? fg_weight_add(&innermost->charged[blame->run], stack->weight) : NULL;
}

static struct fg_error *mark_callers(struct blame *blame, const struct fg_stack *stack)
{
	bool named_below = false;
	for (uint32_t level = 0; level < stack->depth; level++) {
		struct failure *failure = failure_at(blame, stack, level);
		if (failure) {
			named_below |= failure->finding->standing == FG_REGRESSED;
			failure->calls_named |= named_below;
		}
	}
	return NULL;
}

static struct fg_error *
each_stack(struct blame *blame, struct fg_error *(*visit)(struct blame *, const struct fg_stack *))
{
	struct fg_error *err = NULL;
	struct fg_stack stack;
	for (blame->run = 0; blame->run < blame->comparison->diff->runs.count; blame->run++)
		for (size_t i = 0;
		     !err && fg_comparison_stack(blame->comparison, blame->run, i, &stack); i++)
			err = visit(blame, &stack);
	return err;
}

static bool list_failures(struct blame *blame, struct fg_finding *findings, size_t count)
{
	size_t runs = blame->comparison->diff->runs.count;
	blame->charged = fg_calloc(count, runs * sizeof(fg_weight));
	if (!blame->charged)
		return false;
	for (size_t i = 0; i < count; i++) {
		if (findings[i].standing != FG_EXPLAINED)
			continue;
		struct failure failure = { .finding = &findings[i],
					   .charged = blame->charged + i * runs };
		if (!FG_PUSH(&blame->failures, failure))
			return false;
		blame->of_function[findings[i].function] = blame->failures.count;
	}
	return true;
}

static struct fg_error *name_by_charge(struct blame *blame)
{
	struct fg_error *err = each_stack(blame, charge);
	for (size_t i = 0; !err && i < blame->failures.count; i++) {
		struct failure *failure = &blame->failures.items[i];
		struct fg_change own = { 0 };
		err = fg_compare(blame->comparison, failure->charged, &own);
		failure->growth = (double)own.after - (double)own.before;
		if (own.too_large && own.p * (double)failure->finding->test.factor <= FG_GATE_LEVEL)
			failure->finding->standing = FG_REGRESSED;
	}
	return err;
}

static struct fg_error *list_calls(struct blame *blame, const struct fg_stack *stack)
{
	size_t before = blame->calls.count;
	for (uint32_t level = 0; level < stack->depth; level++) {
		struct failure *failure = failure_at(blame, stack, level);
		if (!failure || failure->calls_named)
			continue;
		if (!FG_PUSH(&blame->calls, (struct call){ failure, failure->last_call }))
			return fg_error_no_memory();
		failure->last_call = blame->calls.count;
	}
	return blame->calls.count == before || FG_PUSH(&blame->calls, (struct call){ 0 })
		       ? NULL
		       : fg_error_no_memory();
}

/* Also marks its callers. Clearing each call that it visits keeps the total work linear. */
static void name_failure(struct call *calls, struct failure *named)
{
	named->finding->standing = FG_REGRESSED;
	for (size_t place = named->last_call; place; place = calls[place - 1].previous) {
		for (struct call *call = &calls[place - 1]; call->failure; call++) {
			call->failure->calls_named = true;
			call->failure = NULL;
		}
	}
}

static int compare_growth(const void *left, const void *right, void *names)
{
	const struct failure *a = *(struct failure *const *)left;
	const struct failure *b = *(struct failure *const *)right;
	const struct fg_str *items = names;
	return a->growth != b->growth
		       ? FG_COMPARE(b->growth, a->growth)
		       : fg_str_compare(items[a->finding->function], items[b->finding->function]);
}

/* Functions that call each other can split their growth so that no part is large enough. Of those
 * that call no named one, the one that grew most is named, until none is left. */
static struct fg_error *name_the_unexplained(struct blame *blame)
{
	FG_ARRAY(struct failure *) left = { 0 };
	struct fg_error *err = each_stack(blame, mark_callers);
	for (size_t i = 0; !err && i < blame->failures.count; i++)
		if (!blame->failures.items[i].calls_named &&
		    !FG_PUSH(&left, &blame->failures.items[i]))
			err = fg_error_no_memory();
	if (!err && left.count) {
		qsort_r(left.items, left.count, sizeof(*left.items), compare_growth,
			blame->functions->names.items);
		err = each_stack(blame, list_calls);
	}
	for (size_t i = 0; !err && i < left.count; i++)
		if (!left.items[i]->calls_named)
			name_failure(blame->calls.items, left.items[i]);
	free(left.items);
	return err;
}

static struct fg_error *blame_series(struct blame *blame, struct fg_finding *findings, size_t count)
{
	const struct fg_comparison *comparison = blame->comparison;
	blame->leaf_first =
		fg_labels_leaf_first(comparison->diff->series.items[comparison->series].labels);
	struct fg_error *err = list_failures(blame, findings, count) ? NULL : fg_error_no_memory();
	if (!err && blame->failures.count)
		err = name_by_charge(blame);
	if (!err && blame->failures.count)
		err = name_the_unexplained(blame);
	for (size_t i = 0; i < count; i++)
		blame->of_function[findings[i].function] = 0;
	free(blame->failures.items);
	free(blame->charged);
	free(blame->calls.items);
	return err;
}

struct fg_error *fg_blame(const struct fg_comparison *comparisons, struct fg_functions *functions,
			  struct fg_finding *findings, size_t count)
{
	uint32_t *of_function = fg_calloc(functions->names.count, sizeof(*of_function));
	struct fg_error *err = of_function ? NULL : fg_error_no_memory();
	for (size_t start = 0, end = 0; !err && start < count; start = end) {
		while (end < count && findings[end].series == findings[start].series)
			end++;
		struct blame blame = { .comparison = &comparisons[findings[start].series],
				       .functions = functions,
				       .of_function = of_function };
		err = blame_series(&blame, findings + start, end - start);
	}
	free(of_function);
	return err;
}
