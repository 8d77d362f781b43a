#include "transform/diff/comparison.h"

bool fg_comparison_stack(const struct fg_comparison *comparison, size_t run, size_t index,
			 struct fg_stack *stack)
{
	const struct fg_run *kept = &comparison->diff->runs.items[run];
	uint32_t series = comparison->series;
	if (series >= kept->lines.count || index >= kept->lines.items[series].count)
		return false;
	const struct fg_run_line *line = &kept->lines.items[series].items[index];
	*stack = fg_profile_stack(&comparison->diff->sums, line->line);
	stack->differential = false;
	stack->weight = line->weight;
	stack->before = 0;
	return true;
}

/* Scales `weights`, and adds them up by side. */
static struct fg_error *sum_sides(const struct fg_comparison *comparison, fg_weight *weights,
				  fg_weight sums[2])
{
	const struct fg_diff *diff = comparison->diff;
	struct fg_error *err = NULL;
	sums[FG_BEFORE] = sums[FG_AFTER] = 0;
	for (size_t run = 0; !err && run < diff->runs.count; run++) {
		if (comparison->scales)
			err = fg_weight_scale(&weights[run], comparison->scales[run]);
		if (!err)
			err = fg_weight_add(&sums[diff->runs.items[run].when], weights[run]);
	}
	return err;
}

static struct fg_error *mean_of(const struct fg_comparison *comparison, enum fg_when when,
				fg_weight sum, fg_weight *mean)
{
	const size_t *runs = comparison->diff->run_count;
	fg_weight divisor = runs[when] * (comparison->scales ? runs[FG_AFTER] : 1);
	*mean = sum;
	return fg_weight_scale(mean, (struct fg_ratio){ 1, divisor });
}

/* Turns a side's sum into its mean times both counts of runs, which needs no rounding. */
static struct fg_error *cross_multiply(const struct fg_diff *diff, enum fg_when when,
				       fg_weight *sum)
{
	return fg_weight_scale(sum, (struct fg_ratio){ diff->run_count[!when], 1 });
}

/* Sets the scales, and turns `*total_before`, a sum over the runs, into that of the scaled runs. */
static struct fg_error *scale_runs(struct fg_comparison *comparison, fg_weight target,
				   fg_weight *total_before)
{
	const struct fg_diff *diff = comparison->diff;
	comparison->scales = fg_calloc(diff->runs.count, sizeof(*comparison->scales));
	struct fg_error *err = comparison->scales ? NULL : fg_error_no_memory();
	*total_before = 0;
	for (size_t run = 0; !err && run < diff->runs.count; run++) {
		fg_weight total = 0;
		struct fg_stack stack;
		for (size_t i = 0; fg_comparison_stack(comparison, run, i, &stack); i++)
			total += stack.weight;
		comparison->scales[run] = (struct fg_ratio){ target, FG_MAX(total, 1) };
		if (total && diff->runs.items[run].when == FG_BEFORE)
			err = fg_weight_add(total_before, target);
	}
	return err;
}

struct fg_error *fg_comparison_start(struct fg_comparison *comparison, const struct fg_diff *diff,
				     uint32_t series, fg_weight percent)
{
	*comparison = (struct fg_comparison){ .diff = diff, .series = series };
	const struct fg_series *sums = &diff->series.items[series];
	fg_weight total = sums->total_before;
	struct fg_error *err = diff->normalize && total && sums->total
				       ? scale_runs(comparison, sums->total, &total)
				       : NULL;
	if (!err)
		err = mean_of(comparison, FG_BEFORE, total, &comparison->whole);
	if (!err)
		err = cross_multiply(diff, FG_BEFORE, &total);
	comparison->allowed = total;
	struct fg_ratio share = { percent, fg_weight_of(100) };
	return err ? err : fg_weight_scale_down(&comparison->allowed, share);
}

static double test(const struct fg_diff *diff, const fg_weight *weights)
{
	/* Measured from the least, large weights that differ a little still differ as doubles. */
	fg_weight least = weights[0];
	for (size_t run = 1; run < diff->runs.count; run++)
		least = FG_MIN(least, weights[run]);
	struct fg_moments sides[2] = { 0 };
	for (size_t run = 0; run < diff->runs.count; run++)
		fg_moments_add(&sides[diff->runs.items[run].when], (double)(weights[run] - least));
	return fg_welch_p(sides[FG_BEFORE], sides[FG_AFTER]);
}

struct fg_error *fg_compare(const struct fg_comparison *comparison, fg_weight *weights,
			    struct fg_change *change)
{
	const struct fg_diff *diff = comparison->diff;
	fg_weight sums[2], *means[] = { &change->before, &change->after };
	struct fg_error *err = sum_sides(comparison, weights, sums);
	for (enum fg_when when = FG_BEFORE; !err && when <= FG_AFTER; when++) {
		err = mean_of(comparison, when, sums[when], means[when]);
		if (!err)
			err = cross_multiply(diff, when, &sums[when]);
	}
	change->too_large = sums[FG_AFTER] > sums[FG_BEFORE] + comparison->allowed;
	change->p = fg_diff_can_test(diff) ? test(diff, weights) : 0;
	return err;
}
