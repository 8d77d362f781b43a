#include "transform/diff/gate.h"

#include "transform/diff/blame.h"

/* Adds a finding if some run has the function. `weights` has room for one a run. */
static struct fg_error *measure_function(struct fg_gate *gate,
					 const struct fg_comparison *comparison,
					 const struct fg_tally *tallies, uint32_t function,
					 fg_weight *weights)
{
	size_t runs = gate->diff->runs.count;
	bool present = false;
	for (size_t run = 0; run < runs; run++) {
		weights[run] = fg_tally_cost(&tallies[run], function).total;
		present |= weights[run] != 0;
	}
	if (!present)
		return NULL;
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
		struct fg_consumer consumer = fg_tally_consumer(&tallies[run]);
		err = fg_comparison_each(comparison, run, &consumer);
		fg_tally_settle(&tallies[run]);
	}
	for (uint32_t function = 0; !err && function < gate->functions.names.count; function++)
		err = measure_function(gate, comparison, tallies, function, weights);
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

static struct fg_error *blame_each_series(struct fg_gate *gate,
					  const struct fg_comparison *comparisons)
{
	struct fg_finding *findings = gate->findings.items;
	struct fg_error *err = NULL;
	for (size_t start = 0, end = 0; !err && start < gate->findings.count; start = end) {
		uint32_t series = findings[start].series;
		while (end < gate->findings.count && findings[end].series == series)
			end++;
		err = fg_blame(&comparisons[series], &gate->functions, findings + start,
			       end - start);
	}
	return err;
}

struct fg_error *fg_gate_run(struct fg_gate *gate)
{
	size_t series_count = gate->diff->series.count;
	struct fg_comparison *comparisons = fg_calloc(series_count, sizeof(*comparisons));
	if (!comparisons)
		return fg_error_no_memory();
	gate->functions.frames = gate->diff->names;
	struct fg_error *err = NULL;
	for (uint32_t series = 0; !err && series < series_count; series++)
		if (fg_diff_shares(gate->diff, series))
			err = measure_series(gate, &comparisons[series], series);
	if (!err)
		err = judge(gate);
	if (!err)
		err = blame_each_series(gate, comparisons);
	for (size_t i = 0; i < gate->findings.count; i++)
		gate->count[gate->findings.items[i].standing]++;
	for (size_t series = 0; series < series_count; series++)
		fg_comparison_release(&comparisons[series]);
	free(comparisons);
	return err;
}

void fg_gate_release(struct fg_gate *gate)
{
	fg_functions_release(&gate->functions);
	free(gate->findings.items);
}
