#include "transform/diff/gate.h"

#include "transform/diff/blame.h"
#include "transform/diff/places.h"
#include "transform/filter/strip.h"

/* V8 writes "JS:*parse app.js:10:4". The tier that runs a function varies from run to run, and its
 * line from build to build, so neither is part of a function here. */
#define V8_RULE "s/^((?:[^`]*`)?" FG_V8_PREFIX ")(?:" FG_V8_TIER ")?(.*?)(?::\\d+){0,2}$/\\1\\2/"

/* Room that serves each series in turn. */
struct measuring {
	struct fg_tally *tallies;  /* by run */
	fg_weight *weights;	   /* by run */
	struct fg_ids last_series; /* by function: where it was measured last, plus one */
};

static struct fg_family *family_of(struct fg_gate *gate, enum fg_direction direction)
{
	return direction == FG_GROWTH ? &gate->growth : &gate->decline;
}

/* A function is tested for growth if it would be past the limit had it weighed nothing before, and
 * likewise for decline. To correct for the others would only hide what the gate is to find. */
static bool join_family(struct fg_gate *gate, enum fg_direction direction, const fg_weight *weights,
			struct fg_finding *finding)
{
	const struct fg_change *change = &finding->total;
	bool moved = change->past_limit == direction;
	fg_weight heavier = direction == FG_GROWTH ? change->after : change->before;
	if (!moved && heavier <= finding->comparison->limit)
		return true;
	struct fg_family *family = family_of(gate, direction);
	struct fg_str key = { (const char *)weights, gate->diff->runs.count * sizeof(*weights) };
	uint32_t test = fg_intern(&family->weights, key);
	if (moved)
		finding->test = test;
	if (test == FG_NONE)
		return false;
	return test < family->tests.count ||
	       FG_PUSH(&family->tests,
		       (struct fg_hypothesis){ .p = fg_change_p(change, direction) });
}

static struct fg_error *measure_function(struct fg_gate *gate, struct measuring *measuring,
					 const struct fg_comparison *comparison, uint32_t function)
{
	fg_weight *weights = measuring->weights;
	for (size_t run = 0; run < gate->diff->runs.count; run++)
		weights[run] = fg_tally_cost(&measuring->tallies[run], function).total;
	struct fg_finding finding = { .comparison = comparison, .function = function };
	struct fg_error *err = fg_compare(comparison, weights, &finding.total);
	if (err)
		return err;
	bool fits = join_family(gate, FG_GROWTH, weights, &finding) &&
		    join_family(gate, FG_DECLINE, weights, &finding) &&
		    (!finding.total.past_limit || FG_PUSH(&gate->findings, finding));
	return fits ? NULL : fg_error_no_memory();
}

/* A mean can be above the limit only if some run is. Half of it leaves room for rounding. */
static struct fg_error *measure_heavy(struct fg_gate *gate, struct measuring *measuring,
				      const struct fg_comparison *comparison, size_t run)
{
	const struct fg_tally *tally = &measuring->tallies[run];
	double light = (double)comparison->limit / 2 / fg_comparison_scale(comparison, run);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < tally->entries.count; i++) {
		const struct fg_tally_entry *entry = &tally->entries.items[i];
		uint32_t *last_series = &measuring->last_series.items[entry->function];
		if (*last_series == comparison->series + 1 || (double)entry->cost.total <= light)
			continue;
		*last_series = comparison->series + 1;
		err = measure_function(gate, measuring, comparison, entry->function);
	}
	return err;
}

static struct fg_error *tally_run(const struct fg_diff *diff, size_t run, uint32_t series,
				  struct fg_tally *tally)
{
	struct fg_run_lines lines = fg_diff_run_lines(diff, run, series);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < lines.count; i++) {
		struct fg_stack stack = fg_profile_stack(&diff->sums, lines.items[i].line);
		stack.weight = lines.items[i].weight;
		stack.before = 0;
		err = fg_tally_add(tally, &stack);
	}
	fg_tally_settle(tally);
	return err;
}

static struct fg_error *measure_series(struct fg_gate *gate, struct measuring *measuring,
				       uint32_t series)
{
	struct fg_comparison *comparison = &gate->comparisons.items[series];
	struct fg_tally *tallies = measuring->tallies;
	size_t runs = gate->diff->runs.count;
	struct fg_error *err = NULL;
	for (size_t run = 0; !err && run < runs; run++) {
		tallies[run].functions = &gate->functions;
		err = tally_run(gate->diff, run, series, &tallies[run]);
	}
	if (!err && !FG_EXTEND(&measuring->last_series, gate->functions.names.count))
		err = fg_error_no_memory();
	if (!err)
		err = fg_comparison_start(comparison, gate->diff, series, tallies, gate->percent);
	for (size_t run = 0; !err && run < runs; run++)
		err = measure_heavy(gate, measuring, comparison, run);
	for (size_t run = 0; run < runs; run++)
		fg_tally_release(&tallies[run]);
	return err;
}

static struct fg_error *measure(struct fg_gate *gate)
{
	const struct fg_diff *diff = gate->diff;
	struct measuring measuring = {
		.tallies = fg_calloc(diff->runs.count, sizeof(*measuring.tallies)),
		.weights = fg_calloc(diff->runs.count, sizeof(*measuring.weights)),
	};
	bool fits = measuring.tallies && measuring.weights &&
		    FG_EXTEND(&gate->comparisons, diff->series.count);
	struct fg_error *err = fits ? NULL : fg_error_no_memory();
	for (uint32_t series = 0; !err && series < diff->series.count; series++)
		if (fg_diff_shares(diff, series))
			err = measure_series(gate, &measuring, series);
	free(measuring.tallies);
	free(measuring.weights);
	free(measuring.last_series.items);
	return err;
}

static bool adjust(struct fg_family *family)
{
	struct fg_hypothesis **list = fg_calloc(family->tests.count, sizeof(*list));
	if (!list)
		return false;
	for (size_t i = 0; i < family->tests.count; i++)
		list[i] = &family->tests.items[i];
	fg_holm_adjust(list, family->tests.count);
	free(list);
	return true;
}

/* A decline that the test does not confirm is dropped: nobody needs to act on it. */
static struct fg_error *judge(struct fg_gate *gate)
{
	if (!adjust(&gate->growth) || !adjust(&gate->decline))
		return fg_error_no_memory();
	size_t kept = 0;
	for (size_t i = 0; i < gate->findings.count; i++) {
		struct fg_finding finding = gate->findings.items[i];
		finding.outcome =
			family_of(gate, finding.total.past_limit)->tests.items[finding.test];
		bool grew = finding.total.past_limit == FG_GROWTH;
		bool confirmed = finding.outcome.adjusted <= FG_GATE_LEVEL;
		finding.standing = !grew ? FG_IMPROVED : confirmed ? FG_REGRESSED : FG_INCONCLUSIVE;
		if (grew || confirmed)
			gate->findings.items[kept++] = finding;
	}
	gate->findings.count = kept;
	return NULL;
}

static struct fg_error *explain(struct fg_gate *gate)
{
	struct fg_findings series = {
		.functions = &gate->functions,
		.by_function = fg_calloc(gate->functions.names.count, sizeof(uint32_t)),
		.by_line = fg_calloc(gate->diff->sums.lines.count, sizeof(uint32_t)),
	};
	struct fg_error *err = series.by_function && series.by_line ? NULL : fg_error_no_memory();
	for (size_t start = 0; !err && start < gate->findings.count; start += series.count) {
		series.items = &gate->findings.items[start];
		series.comparison = series.items->comparison;
		series.count = 1;
		while (start + series.count < gate->findings.count &&
		       series.items[series.count].comparison == series.comparison)
			series.count++;
		err = fg_blame(&series);
		if (!err)
			err = fg_find_places(&series);
	}
	free(series.by_function);
	free(series.by_line);
	return err;
}

struct fg_error *fg_gate_run(struct fg_gate *gate)
{
	gate->functions.frames = &gate->folders.frames;
	gate->functions.rename = &gate->v8_rule;
	struct fg_error *err = fg_rename_parse(&gate->v8_rule, fg_str(V8_RULE));
	if (!err)
		err = fg_folders_find(&gate->folders, gate->diff);
	if (!err)
		err = measure(gate);
	if (!err)
		err = judge(gate);
	if (!err)
		err = explain(gate);
	for (size_t i = 0; !err && i < gate->findings.count; i++) {
		const struct fg_finding *finding = &gate->findings.items[i];
		gate->named[finding->standing] += finding->named;
		gate->explained += finding->standing == FG_REGRESSED && !finding->named;
	}
	return err;
}

size_t fg_gate_runs_needed(const struct fg_finding *finding)
{
	return fg_runs_needed(finding->total.sides[FG_BEFORE], finding->total.sides[FG_AFTER],
			      FG_GATE_LEVEL / (double)finding->outcome.factor);
}

static void release_family(struct fg_family *family)
{
	fg_intern_release(&family->weights);
	free(family->tests.items);
}

void fg_gate_release(struct fg_gate *gate)
{
	fg_rename_release(&gate->v8_rule);
	fg_folders_release(&gate->folders);
	fg_functions_release(&gate->functions);
	for (size_t i = 0; i < gate->comparisons.count; i++)
		free(gate->comparisons.items[i].scales);
	free(gate->comparisons.items);
	release_family(&gate->growth);
	release_family(&gate->decline);
	free(gate->findings.items);
}
