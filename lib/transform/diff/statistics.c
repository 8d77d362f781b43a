#include "transform/diff/statistics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/str.h"

void fg_moments_add(struct fg_moments *moments, double value)
{
	double step = value - moments->mean;
	moments->mean += step / (double)++moments->count;
	moments->squares += step * (value - moments->mean);
}

static double log_gamma(double x)
{
	int sign;
	return lgamma_r(x, &sign);
}

/* The regularized incomplete beta function by its hypergeometric series. All terms are positive,
 * so a far tail keeps its precision. `rest` is 1 - x, which the caller knows more exactly. */
static double beta_series(double a, double b, double x, double rest)
{
	double sum = 1, term = 1;
	for (unsigned n = 0; term > sum * DBL_EPSILON; n++) {
		term *= x * (a + b + n) / (a + 1 + n);
		sum += term;
	}
	double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
	return exp(a * log(x) + b * log(rest) - log_beta) * sum / a;
}

double fg_student_tail(double t, double freedom)
{
	double a = freedom / 2, b = 0.5;
	double x = freedom / (freedom + t * t), rest = 1 / (1 + freedom / (t * t));
	/* Past this point the series of the complement converges sooner. */
	double both_tails = x < (a + 1) / (a + b + 2) ? beta_series(a, b, x, rest)
						      : 1 - beta_series(b, a, rest, x);
	return t > 0 ? both_tails / 2 : 1 - both_tails / 2;
}

static double variance_of_mean(struct fg_moments side)
{
	return side.squares / (double)(side.count - 1) / (double)side.count;
}

double fg_standard_error(struct fg_moments before, struct fg_moments after)
{
	return sqrt(variance_of_mean(before) + variance_of_mean(after));
}

/* By Welch and Satterthwaite. Some side varies. */
static double freedom_of(struct fg_moments before, struct fg_moments after)
{
	double part =
		variance_of_mean(before) / (variance_of_mean(before) + variance_of_mean(after));
	return 1 / (part * part / (double)(before.count - 1) +
		    (1 - part) * (1 - part) / (double)(after.count - 1));
}

double fg_welch_p(struct fg_moments before, struct fg_moments after)
{
	double growth = after.mean - before.mean, error = fg_standard_error(before, after);
	if (error == 0)
		return growth > 0 ? 0 : 1;
	return fg_student_tail(growth / error, freedom_of(before, after));
}

/* The t that leaves 2.5% above it. That is 12.7 at most, with one degree of freedom. */
static double t_of_interval(double freedom)
{
	double low = 0, high = 16;
	while (high - low > 1e-6) {
		double middle = (low + high) / 2;
		*(fg_student_tail(middle, freedom) > 0.025 ? &low : &high) = middle;
	}
	return high;
}

/* By the delta method: the noise before counts `ratio` times. */
double fg_ratio_margin(struct fg_moments before, struct fg_moments after, double base, double ratio)
{
	before.squares *= ratio * ratio;
	double error = fg_standard_error(before, after);
	return error == 0 ? 0 : t_of_interval(freedom_of(before, after)) * error / base;
}

static struct fg_moments with_count(struct fg_moments side, size_t count)
{
	side.squares *= (double)(count - 1) / (double)(side.count - 1);
	side.count = count;
	return side;
}

static bool runs_suffice(struct fg_moments before, struct fg_moments after, double level,
			 size_t runs)
{
	const double four_in_five = 0.8416; /* of a normal distribution lie below this */
	before = with_count(before, runs);
	after = with_count(after, runs);
	after.mean -= four_in_five * fg_standard_error(before, after);
	return fg_welch_p(before, after) <= level;
}

size_t fg_runs_needed(struct fg_moments before, struct fg_moments after, double level)
{
	size_t too_few = FG_MIN(before.count, after.count);
	size_t enough = FG_MAX(too_few, FG_MOST_RUNS) + 1;
	while (enough - too_few > 1) {
		size_t middle = (too_few + enough) / 2;
		*(runs_suffice(before, after, level, middle) ? &enough : &too_few) = middle;
	}
	return enough;
}

static int compare_p(const void *a, const void *b)
{
	return FG_COMPARE((*(struct fg_hypothesis *const *)a)->p,
			  (*(struct fg_hypothesis *const *)b)->p);
}

void fg_holm_adjust(struct fg_hypothesis **family, size_t count)
{
	qsort(family, count, sizeof(*family), compare_p);
	double adjusted = 0;
	for (size_t i = 0; i < count; i++) {
		struct fg_hypothesis *hypothesis = family[i];
		bool tied = i && hypothesis->p == family[i - 1]->p;
		hypothesis->factor = tied ? family[i - 1]->factor : count - i;
		adjusted = fmax(adjusted, hypothesis->p * (double)hypothesis->factor);
		hypothesis->adjusted = fmin(adjusted, 1);
	}
}
