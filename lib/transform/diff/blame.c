/* Each stack is charged to its innermost suspect, and a suspect is named if what it is charged with
 * would give it the same standing. So callers go unnamed even when noise adds to their totals. */
#include "transform/diff/blame.h"

struct suspect {
	struct fg_finding *finding;
	fg_weight *charged; /* by run */
	double change;	    /* of that, in the finding's direction */
	bool calls_named;
	size_t last_call; /* in the `calls`, plus one; or 0 */
};

/* A frame of a suspect. The next entry is the nearest suspect that calls it on that stack. */
struct call {
	struct suspect *suspect; /* NULL above the root, and once it is marked */
	size_t previous;	 /* the same suspect's, as `last_call` */
};

/* In `findings`, `by_function` and `by_line` hold a suspect plus one, or 0. */
struct blame {
	const struct fg_findings *findings;
	enum fg_standing standing; /* of the suspects that may be named now */
	FG_ARRAY(struct suspect) suspects;
	fg_weight *charged;	     /* what the suspects point into */
	size_t unexplained;	     /* how many of that standing call no named one */
	FG_ARRAY(struct call) calls; /* of those */
};

static uint32_t number_at(const struct blame *blame, struct fg_ascent ascent, uint32_t level)
{
	const struct fg_findings *findings = blame->findings;
	uint32_t function = fg_function_of(findings->functions, fg_ascent_frame(ascent, level));
	return findings->by_function[function];
}

static struct suspect *suspect_at(const struct blame *blame, struct fg_ascent ascent,
				  uint32_t level)
{
	uint32_t number = number_at(blame, ascent, level);
	return number ? &blame->suspects.items[number - 1] : NULL;
}

static bool is_unexplained(const struct blame *blame, const struct suspect *suspect)
{
	return suspect->finding->standing == blame->standing && !suspect->calls_named;
}

/* Growth that is confirmed also explains a caller's that is not. */
static bool is_suspect(const struct blame *blame, const struct fg_finding *finding)
{
	return finding->standing == blame->standing ||
	       (finding->standing == FG_REGRESSED && blame->standing == FG_INCONCLUSIVE);
}

static bool list_suspects(struct blame *blame)
{
	const struct fg_findings *findings = blame->findings;
	for (size_t i = 0; i < findings->count; i++) {
		struct fg_finding *finding = &findings->items[i];
		if (!is_suspect(blame, finding))
			continue;
		if (!FG_PUSH(&blame->suspects, (struct suspect){ .finding = finding }))
			return false;
		findings->by_function[finding->function] = blame->suspects.count;
		blame->unexplained += finding->standing == blame->standing;
	}
	size_t runs = findings->comparison->diff->runs.count;
	blame->charged = fg_calloc(blame->suspects.count, runs * sizeof(fg_weight));
	for (size_t i = 0; blame->charged && i < blame->suspects.count; i++)
		blame->suspects.items[i].charged = blame->charged + i * runs;
	return blame->charged;
}

/* No sum can pass the run's total, so none overflows. */
static void charge(struct blame *blame)
{
	const struct fg_findings *findings = blame->findings;
	const struct fg_ids *lines = fg_findings_lines(findings);
	for (size_t i = 0; i < lines->count; i++) {
		struct fg_ascent ascent =
			fg_diff_ascent(findings->comparison->diff, lines->items[i]);
		uint32_t innermost = 0;
		for (uint32_t level = 0; !innermost && level < ascent.depth; level++)
			innermost = number_at(blame, ascent, level);
		findings->by_line[lines->items[i]] = innermost;
	}
	const struct fg_comparison *comparison = findings->comparison;
	for (size_t run = 0; run < comparison->diff->runs.count; run++) {
		struct fg_run_lines kept =
			fg_diff_run_lines(comparison->diff, run, comparison->series);
		for (size_t i = 0; i < kept.count; i++) {
			uint32_t innermost = findings->by_line[kept.items[i].line];
			if (innermost)
				blame->suspects.items[innermost - 1].charged[run] +=
					kept.items[i].weight;
		}
	}
}

static void explain(struct blame *blame, struct suspect *suspect)
{
	blame->unexplained -= is_unexplained(blame, suspect);
	suspect->calls_named = true;
}

static struct fg_error *name_by_charge(struct blame *blame)
{
	charge(blame);
	for (size_t i = 0; i < blame->suspects.count; i++) {
		struct suspect *suspect = &blame->suspects.items[i];
		struct fg_finding *finding = suspect->finding;
		if (finding->standing != blame->standing)
			continue;
		struct fg_change own;
		struct fg_error *err = fg_compare(finding->comparison, suspect->charged, &own);
		if (err)
			return err;
		enum fg_direction direction = finding->total.past_limit;
		double growth = fg_weight_change(own.before, own.after);
		suspect->change = direction == FG_GROWTH ? growth : -growth;
		finding->named = own.past_limit == direction &&
				 (finding->standing == FG_INCONCLUSIVE ||
				  fg_change_p(&own, direction) * (double)finding->outcome.factor <=
					  FG_GATE_LEVEL);
		if (finding->named)
			explain(blame, suspect);
	}
	return NULL;
}

static void mark_callers(struct blame *blame, struct fg_ascent ascent)
{
	bool named_below = false;
	for (uint32_t level = 0; level < ascent.depth; level++) {
		struct suspect *suspect = suspect_at(blame, ascent, level);
		named_below |= suspect && suspect->finding->named;
		if (suspect && named_below)
			explain(blame, suspect);
	}
}

static bool list_calls(struct blame *blame, struct fg_ascent ascent)
{
	size_t before = blame->calls.count;
	for (uint32_t level = 0; level < ascent.depth; level++) {
		struct suspect *suspect = suspect_at(blame, ascent, level);
		if (!suspect || !is_unexplained(blame, suspect))
			continue;
		if (!FG_PUSH(&blame->calls, (struct call){ suspect, suspect->last_call }))
			return false;
		suspect->last_call = blame->calls.count;
	}
	return blame->calls.count == before || FG_PUSH(&blame->calls, (struct call){ 0 });
}

/* Also marks its callers. Clearing each call that it visits keeps the total work linear. */
static void name_suspect(struct call *calls, struct suspect *named)
{
	named->finding->named = true;
	for (size_t place = named->last_call; place; place = calls[place - 1].previous) {
		for (struct call *call = &calls[place - 1]; call->suspect; call++) {
			call->suspect->calls_named = true;
			call->suspect = NULL;
		}
	}
}

static int compare_changes(const void *left, const void *right, void *names)
{
	const struct suspect *a = *(struct suspect *const *)left;
	const struct suspect *b = *(struct suspect *const *)right;
	const struct fg_str *items = names;
	return a->change != b->change
		       ? FG_COMPARE(b->change, a->change)
		       : fg_str_compare(items[a->finding->function], items[b->finding->function]);
}

/* Functions that call each other can split their change so that no part is large enough. Of those
 * that call no named one, the one that changed most is named, until none is left. */
static struct fg_error *name_the_unexplained(struct blame *blame)
{
	const struct fg_findings *findings = blame->findings;
	const struct fg_ids *lines = fg_findings_lines(findings);
	for (size_t i = 0; blame->unexplained && i < lines->count; i++)
		if (findings->by_line[lines->items[i]])
			mark_callers(blame,
				     fg_diff_ascent(findings->comparison->diff, lines->items[i]));
	if (!blame->unexplained)
		return NULL;

	FG_ARRAY(struct suspect *) left = { 0 };
	bool fits = true;
	for (size_t i = 0; fits && i < blame->suspects.count; i++)
		if (is_unexplained(blame, &blame->suspects.items[i]))
			fits = FG_PUSH(&left, &blame->suspects.items[i]);
	for (size_t i = 0; fits && i < lines->count; i++)
		if (findings->by_line[lines->items[i]])
			fits = list_calls(
				blame, fg_diff_ascent(findings->comparison->diff, lines->items[i]));
	if (fits && left.count)
		qsort_r(left.items, left.count, sizeof(*left.items), compare_changes,
			findings->functions->names.items);
	for (size_t i = 0; fits && i < left.count; i++)
		if (!left.items[i]->calls_named)
			name_suspect(blame->calls.items, left.items[i]);
	free(left.items);
	return fits ? NULL : fg_error_no_memory();
}

struct fg_error *fg_blame(const struct fg_findings *findings)
{
	struct fg_error *err = NULL;
	for (enum fg_standing standing = 0; !err && standing < FG_STANDING_COUNT; standing++) {
		struct blame blame = { .findings = findings, .standing = standing };
		err = list_suspects(&blame) ? NULL : fg_error_no_memory();
		if (!err && blame.unexplained)
			err = name_by_charge(&blame);
		if (!err)
			err = name_the_unexplained(&blame);
		for (size_t i = 0; i < blame.suspects.count; i++)
			findings->by_function[blame.suspects.items[i].finding->function] = 0;
		free(blame.suspects.items);
		free(blame.charged);
		free(blame.calls.items);
	}
	return err;
}
