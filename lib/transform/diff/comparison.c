#include "transform/diff/comparison.h"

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

/* How many times too large the scales leave a weight. */
static size_t excess_of(const struct fg_comparison *comparison)
{
	return comparison->scales ? comparison->diff->run_count[FG_BEFORE] : 1;
}

static struct fg_error *mean_of(const struct fg_comparison *comparison, enum fg_when when,
				fg_weight sum, fg_weight *mean)
{
	fg_weight divisor = (fg_weight)comparison->diff->run_count[when] * excess_of(comparison);
	*mean = sum;
	return fg_weight_scale(mean, (struct fg_ratio){ 1, divisor });
}

/* Turns a side's sum into its mean times both counts of runs, which needs no rounding. */
static struct fg_error *cross_multiply(const struct fg_diff *diff, enum fg_when when,
				       fg_weight *sum)
{
	return fg_weight_scale(sum, (struct fg_ratio){ diff->run_count[!when], 1 });
}

/* `yardsticks` is room for a weight a run. */
static struct fg_error *scale_runs(struct fg_comparison *comparison, const struct fg_tally *tallies,
				   fg_weight *yardsticks)
{
	const struct fg_diff *diff = comparison->diff;
	fg_weight sums[2];
	struct fg_error *err = fg_speed_estimate(diff, comparison->series, tallies, yardsticks,
						 &comparison->speed);
	if (!err)
		err = sum_sides(comparison, yardsticks, sums);
	if (err)
		return err;
	comparison->scales = fg_calloc(diff->runs.count, sizeof(*comparison->scales));
	if (!comparison->scales)
		return fg_error_no_memory();
	for (size_t run = 0; run < diff->runs.count; run++)
		comparison->scales[run] =
			(struct fg_ratio){ sums[FG_BEFORE], FG_MAX(yardsticks[run], 1) };
	return NULL;
}

static struct fg_error *set_limit(struct fg_comparison *comparison, fg_weight *totals,
				  fg_weight percent)
{
	struct fg_ratio share = { percent, fg_weight_of(100) };
	fg_weight sums[2];
	struct fg_error *err = sum_sides(comparison, totals, sums);
	if (!err)
		err = mean_of(comparison, FG_BEFORE, sums[FG_BEFORE], &comparison->whole);
	comparison->allowed = sums[FG_BEFORE];
	comparison->limit = comparison->whole;
	if (!err)
		err = cross_multiply(comparison->diff, FG_BEFORE, &comparison->allowed);
	if (!err)
		err = fg_weight_scale_down(&comparison->allowed, share);
	return err ? err : fg_weight_scale_down(&comparison->limit, share);
}

static fg_weight *list_totals(const struct fg_diff *diff, const struct fg_tally *tallies,
			      fg_weight *totals)
{
	for (size_t run = 0; run < diff->runs.count; run++)
		totals[run] = tallies[run].total;
	return totals;
}

struct fg_error *fg_comparison_start(struct fg_comparison *comparison, const struct fg_diff *diff,
				     uint32_t series, const struct fg_tally *tallies,
				     fg_weight percent)
{
	*comparison = (struct fg_comparison){ .diff = diff, .series = series };
	fg_weight *weights = fg_calloc(diff->runs.count, sizeof(*weights));
	if (!weights)
		return fg_error_no_memory();
	struct fg_change *unscaled = &comparison->unscaled;
	struct fg_error *err =
		fg_compare(comparison, list_totals(diff, tallies, weights), unscaled);
	if (!err && diff->normalize && unscaled->before && unscaled->after)
		err = scale_runs(comparison, tallies, weights);
	if (!err)
		err = set_limit(comparison, list_totals(diff, tallies, weights), percent);
	free(weights);
	return err;
}

double fg_comparison_scale(const struct fg_comparison *comparison, size_t run)
{
	if (!comparison->scales)
		return 1;
	struct fg_ratio scale = comparison->scales[run];
	return (double)scale.numerator / (double)scale.denominator / (double)excess_of(comparison);
}

static void take_moments(const struct fg_diff *diff, const fg_weight *weights,
			 struct fg_moments sides[2])
{
	/* Measured from the least, large weights that differ a little still differ as doubles. */
	fg_weight least = weights[0];
	for (size_t run = 1; run < diff->runs.count; run++)
		least = FG_MIN(least, weights[run]);
	for (size_t run = 0; run < diff->runs.count; run++)
		fg_moments_add(&sides[diff->runs.items[run].when], (double)(weights[run] - least));
}

struct fg_error *fg_compare(const struct fg_comparison *comparison, fg_weight *weights,
			    struct fg_change *change)
{
	const struct fg_diff *diff = comparison->diff;
	*change = (struct fg_change){ 0 };
	fg_weight sums[2], *means[] = { &change->before, &change->after };
	struct fg_error *err = sum_sides(comparison, weights, sums);
	for (enum fg_when when = FG_BEFORE; !err && when <= FG_AFTER; when++) {
		err = mean_of(comparison, when, sums[when], means[when]);
		if (!err)
			err = cross_multiply(diff, when, &sums[when]);
	}
	if (fg_weight_distance(sums[FG_BEFORE], sums[FG_AFTER]) > comparison->allowed)
		change->past_limit = sums[FG_AFTER] > sums[FG_BEFORE] ? FG_GROWTH : FG_DECLINE;
	take_moments(diff, weights, change->sides);
	return err;
}

double fg_change_p(const struct fg_change *change, enum fg_direction direction)
{
	struct fg_moments before = change->sides[FG_BEFORE], after = change->sides[FG_AFTER];
	if (FG_MIN(before.count, after.count) < FG_RUNS_FOR_A_TEST)
		return 0;
	return direction == FG_GROWTH ? fg_welch_p(before, after) : fg_welch_p(after, before);
}
