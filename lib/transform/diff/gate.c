#include "transform/diff/gate.h"

#include "transform/diff/blame.h"
#include "transform/filter/strip.h"

/* V8 writes "JS:*parse app.js:10:4". The tier that runs a function varies from run to run, and its
 * line from build to build, so neither is part of a function here. */
#define V8_RULE "s/^((?:[^`]*`)?" FG_V8_PREFIX ")(?:" FG_V8_TIER ")?(.*?)(?::\\d+){0,2}$/\\1\\2/"

/* `weights` has room for one a run. */
static struct fg_error *measure_function(struct fg_gate *gate,
					 const struct fg_comparison *comparison,
					 const struct fg_tally *tallies, uint32_t function,
					 fg_weight *weights)
{
	size_t runs = gate->diff->runs.count;
	for (size_t run = 0; run < runs; run++)
		weights[run] = fg_tally_cost(&tallies[run], function).total;
	struct fg_finding finding = { .series = comparison->series,
				      .function = function,
				      .whole = comparison->whole };
	struct fg_error *err = fg_compare(comparison, weights, &finding.total);
	finding.test.p = finding.total.p;
	for (size_t run = 0; run < runs; run++)
		weights[run] = fg_tally_cost(&tallies[run], function).self;
	if (!err)
		err = fg_compare(comparison, weights, &finding.self);
	return err || FG_PUSH(&gate->findings, finding) ? err : fg_error_no_memory();
}

/* Whether `run` is the first in which the function weighs something. */
static bool first_weighs_in(const struct fg_tally *tallies, size_t run, uint32_t function)
{
	size_t first = 0;
	while (first <= run && !fg_tally_cost(&tallies[first], function).total)
		first++;
	return first == run;
}

static struct fg_error *measure_series(struct fg_gate *gate, struct fg_comparison *comparison,
				       uint32_t series)
{
	size_t runs = gate->diff->runs.count;
	struct fg_tally *tallies = fg_calloc(runs, sizeof(*tallies));
	fg_weight *weights = fg_calloc(runs, sizeof(*weights));
	struct fg_error *err = tallies && weights ? fg_comparison_start(comparison, gate->diff,
									series, gate->percent)
						  : fg_error_no_memory();
	for (size_t run = 0; !err && run < runs; run++) {
		tallies[run].functions = &gate->functions;
		struct fg_stack stack;
		for (size_t i = 0; !err && fg_comparison_stack(comparison, run, i, &stack); i++)
			err = fg_tally_add(&tallies[run], &stack);
		fg_tally_settle(&tallies[run]);
	}
	for (size_t run = 0; !err && run < runs; run++) {
		for (size_t i = 0; !err && i < tallies[run].entries.count; i++) {
			uint32_t function = tallies[run].entries.items[i].function;
			if (first_weighs_in(tallies, run, function))
				err = measure_function(gate, comparison, tallies, function,
						       weights);
		}
	}
	for (size_t run = 0; tallies && run < runs; run++)
		fg_tally_release(&tallies[run]);
	free(tallies);
	free(weights);
	return err;
}

static struct fg_error *judge(struct fg_gate *gate)
{
	struct fg_hypothesis **family = fg_calloc(gate->findings.count, sizeof(*family));
	if (!family)
		return fg_error_no_memory();
	for (size_t i = 0; i < gate->findings.count; i++)
		family[i] = &gate->findings.items[i].test;
	fg_holm_adjust(family, gate->findings.count);
	free(family);
	for (size_t i = 0; i < gate->findings.count; i++) {
		struct fg_finding *finding = &gate->findings.items[i];
		if (finding->total.too_large)
			finding->standing = finding->test.adjusted <= FG_GATE_LEVEL
						    ? FG_EXPLAINED
						    : FG_WITHIN_NOISE;
	}
	return NULL;
}

struct fg_error *fg_gate_run(struct fg_gate *gate)
{
	size_t series_count = gate->diff->series.count;
	struct fg_comparison *comparisons = fg_calloc(series_count, sizeof(*comparisons));
	if (!comparisons)
		return fg_error_no_memory();
	gate->functions.frames = gate->diff->names;
	gate->functions.rename = &gate->v8_rule;
	struct fg_error *err = fg_rename_parse(&gate->v8_rule, fg_str(V8_RULE));
	for (uint32_t series = 0; !err && series < series_count; series++)
		if (fg_diff_shares(gate->diff, series))
			err = measure_series(gate, &comparisons[series], series);
	if (!err)
		err = judge(gate);
	if (!err)
		err = fg_blame(comparisons, &gate->functions, gate->findings.items,
			       gate->findings.count);
	for (size_t i = 0; i < gate->findings.count; i++)
		gate->count[gate->findings.items[i].standing]++;
	for (size_t series = 0; series < series_count; series++)
		free(comparisons[series].scales);
	free(comparisons);
	return err;
}

void fg_gate_release(struct fg_gate *gate)
{
	fg_rename_release(&gate->v8_rule);
	fg_functions_release(&gate->functions);
	free(gate->findings.items);
}
