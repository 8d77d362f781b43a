/* A machine changes all functions by one ratio, and a commit only some. So the profile's parts
 * vote, each with the ratio of its weight after to that before. Those that are within their
 * noise of the median are steady, and their sum measures each run. The median alone would not do:
 * many changed functions pull it to the edge of the steady ones, and its error would not show in
 * the runs' spread, which is all that the gate's test sees. */
#include "transform/diff/speed.h"

#include <math.h>

#include "transform/diff/parts.h"
#include "transform/diff/statistics.h"

enum {
	FEWEST_STEADY = 3,
	EQUAL_VOTERS = 3, /* so many of the heaviest have the same votes, and none can win alone */
	MOST_VOTES = 1000,
	RECENTRINGS = 3,
};

#define WITHIN_NOISE 2.5 /* standard errors */
#define BEYOND_NOISE 3.0
#define LEAST_NOISE 1e-12 /* so that equal ratios agree despite rounding */

/* Ratios and their standard errors are logarithms. */
struct voter {
	const fg_weight *by_run;
	double weight; /* its mean before plus its mean after */
	double ratio, noise;
	uint64_t votes;
	bool steady, counted;
};

struct poll {
	const struct fg_diff *diff;
	struct fg_parts parts;
	FG_ARRAY(struct voter) voters;
	double drift; /* the standard error of the machine's own ratio; 0 with too few runs */
};

/* `weights` is by run. */
static void means_of(const struct fg_diff *diff, const fg_weight *weights, double means[2])
{
	means[FG_BEFORE] = means[FG_AFTER] = 0;
	for (size_t run = 0; run < diff->runs.count; run++) {
		enum fg_when when = diff->runs.items[run].when;
		means[when] += (double)weights[run] / (double)diff->run_count[when];
	}
}

/* 0 if some run lacks the part. */
static double weight_of(const struct fg_diff *diff, const fg_weight *by_run)
{
	for (size_t run = 0; run < diff->runs.count; run++)
		if (!by_run[run])
			return 0;
	double means[2];
	means_of(diff, by_run, means);
	return means[FG_BEFORE] + means[FG_AFTER];
}

static int heavier_first(const void *a, const void *b)
{
	return FG_COMPARE(((const struct voter *)b)->weight, ((const struct voter *)a)->weight);
}

static int by_ratio(const void *a, const void *b)
{
	return FG_COMPARE(((const struct voter *)a)->ratio, ((const struct voter *)b)->ratio);
}

/* A voter has half a percent of the profile or, in a flat one, a tenth of the heaviest's weight.
 * Its votes go by the square root of that, as the precision of a count of samples does. */
static bool enrol(struct poll *poll, const fg_weight *totals)
{
	for (size_t i = 0; i < poll->parts.count; i++) {
		struct voter voter = { .by_run = poll->parts.weights + i * poll->diff->runs.count };
		voter.weight = weight_of(poll->diff, voter.by_run);
		if (voter.weight > 0 && !FG_PUSH(&poll->voters, voter))
			return false;
	}
	struct voter *voters = poll->voters.items;
	if (!poll->voters.count)
		return true;
	qsort(voters, poll->voters.count, sizeof(*voters), heavier_first);
	double wholes[2];
	means_of(poll->diff, totals, wholes);
	double least = fmin(fmin(wholes[FG_BEFORE], wholes[FG_AFTER]) / 100, voters[0].weight / 10);
	while (voters[poll->voters.count - 1].weight < least)
		poll->voters.count--;
	double most = voters[FG_MIN(poll->voters.count, EQUAL_VOTERS) - 1].weight;
	for (size_t i = 0; i < poll->voters.count; i++)
		voters[i].votes =
			(uint64_t)ceil(MOST_VOTES * sqrt(fmin(voters[i].weight / most, 1)));
	return true;
}

static void sum_steady(const struct poll *poll, fg_weight *sums)
{
	for (size_t run = 0; run < poll->diff->runs.count; run++) {
		sums[run] = 0;
		for (size_t i = 0; i < poll->voters.count; i++)
			if (poll->voters.items[i].steady)
				sums[run] += poll->voters.items[i].by_run[run];
	}
}

static double noise_of(const struct poll *poll, const struct fg_moments sides[2])
{
	return fg_diff_can_test(poll->diff) ? fg_standard_error(sides[FG_BEFORE], sides[FG_AFTER])
					    : 0;
}

/* A voter's noise is taken beside the others, which leaves the machine's out. `sums` is room for
 * a weight a run. */
static void measure_voters(struct poll *poll, fg_weight *sums)
{
	const struct fg_diff *diff = poll->diff;
	for (size_t i = 0; i < poll->voters.count; i++)
		poll->voters.items[i].steady = true;
	sum_steady(poll, sums);
	struct fg_moments machine[2] = { 0 };
	for (size_t run = 0; run < diff->runs.count; run++)
		fg_moments_add(&machine[diff->runs.items[run].when], log((double)sums[run]));
	poll->drift = noise_of(poll, machine);

	for (size_t i = 0; i < poll->voters.count; i++) {
		struct voter *voter = &poll->voters.items[i];
		struct fg_moments alone[2] = { 0 }, beside[2] = { 0 };
		for (size_t run = 0; run < diff->runs.count; run++) {
			enum fg_when when = diff->runs.items[run].when;
			fg_weight own = voter->by_run[run];
			fg_moments_add(&alone[when], log((double)own));
			fg_moments_add(&beside[when],
				       log((double)own / (double)FG_MAX(sums[run] - own, 1)));
		}
		voter->ratio = alone[FG_AFTER].mean - alone[FG_BEFORE].mean;
		voter->noise = fmax(noise_of(poll, beside), LEAST_NOISE);
	}
	qsort(poll->voters.items, poll->voters.count, sizeof(struct voter), by_ratio);
}

static uint64_t count_votes(const struct poll *poll)
{
	uint64_t votes = 0;
	for (size_t i = 0; i < poll->voters.count; i++)
		votes += poll->voters.items[i].counted ? poll->voters.items[i].votes : 0;
	return votes;
}

/* Of the voters that are counted. A tie goes to the one that says the machine changed less. */
static double median_ratio(const struct poll *poll)
{
	uint64_t all = count_votes(poll), below = 0;
	double median = INFINITY;
	for (size_t i = 0; i < poll->voters.count && 2 * below <= all; i++) {
		const struct voter *voter = &poll->voters.items[i];
		if (!voter->counted)
			continue;
		below += voter->votes;
		if (2 * below >= all && fabs(voter->ratio) < fabs(median))
			median = voter->ratio;
	}
	return median;
}

/* Marks as steady the voters around the median, and returns their mean ratio. Each mean minimizes
 * their squared distances in standard errors, so one of them is always near it. */
static double settle(struct poll *poll)
{
	double centre = median_ratio(poll);
	for (int round = 0; round < RECENTRINGS; round++) {
		double shift = 0, precision = 0;
		for (size_t i = 0; i < poll->voters.count; i++) {
			struct voter *voter = &poll->voters.items[i];
			double distance = voter->ratio - centre;
			voter->steady = fabs(distance) <= WITHIN_NOISE * voter->noise;
			if (voter->steady) {
				shift += distance / (voter->noise * voter->noise);
				precision += 1 / (voter->noise * voter->noise);
			}
		}
		centre += shift / precision;
	}
	return centre;
}

/* A change to a function with many callees can win the vote. That shows when the winners moved
 * more than the machine's speed varies, while a good part of the others did not move at all. */
static void choose_steady(struct poll *poll)
{
	for (size_t i = 0; i < poll->voters.count; i++)
		poll->voters.items[i].counted = true;
	uint64_t all = count_votes(poll);
	if (fabs(settle(poll)) <= BEYOND_NOISE * poll->drift)
		return;
	size_t unmoved = 0;
	for (size_t i = 0; i < poll->voters.count; i++) {
		struct voter *voter = &poll->voters.items[i];
		voter->counted =
			!voter->steady &&
			fabs(voter->ratio) <= WITHIN_NOISE * hypot(voter->noise, poll->drift);
		unmoved += voter->counted;
	}
	if (unmoved > 1 && count_votes(poll) >= all / 5)
		settle(poll);
}

/* Returns how many voters were steady. One that outweighs all the others of them would be measured
 * against itself, so it is taken out. */
static size_t drop_dominant(struct poll *poll)
{
	struct voter *heaviest = NULL;
	double weight = 0;
	size_t steady = 0;
	for (size_t i = 0; i < poll->voters.count; i++) {
		struct voter *voter = &poll->voters.items[i];
		if (!voter->steady)
			continue;
		steady++;
		weight += voter->weight;
		if (!heaviest || voter->weight > heaviest->weight)
			heaviest = voter;
	}
	if (steady >= FEWEST_STEADY && heaviest->weight > weight / 2)
		heaviest->steady = false;
	return steady;
}

struct fg_error *fg_speed_estimate(const struct fg_diff *diff, uint32_t series,
				   const struct fg_tally *tallies, fg_weight *yardsticks,
				   struct fg_speed *speed)
{
	struct poll poll = { .diff = diff };
	for (size_t run = 0; run < diff->runs.count; run++)
		yardsticks[run] = tallies[run].total;
	struct fg_error *err = fg_parts_cut(&poll.parts, diff, series, tallies);
	if (!err && !enrol(&poll, yardsticks))
		err = fg_error_no_memory();
	size_t steady = 0;
	if (!err && poll.voters.count) {
		measure_voters(&poll, yardsticks);
		choose_steady(&poll);
		steady = drop_dominant(&poll);
		sum_steady(&poll, yardsticks);
	}
	double means[2];
	means_of(diff, yardsticks, means);
	speed->factor = means[FG_AFTER] / means[FG_BEFORE];
	/* Without a measure of noise only the median is steady, however well the others agree. */
	bool tested = fg_diff_can_test(diff);
	speed->unsure = poll.voters.count <= FEWEST_STEADY || (tested && steady < FEWEST_STEADY);
	speed->beyond_noise = tested && steady && log(speed->factor) > BEYOND_NOISE * poll.drift;
	free(poll.parts.weights);
	free(poll.voters.items);
	return err;
}
