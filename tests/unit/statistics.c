#include "transform/diff/statistics.h"

#include <math.h>

#include "check.h"

static bool near(double actual, double expected, double tolerance)
{
	return fabs(actual - expected) <= tolerance * fabs(expected);
}

static struct fg_moments moments_of(const double *values, size_t count)
{
	struct fg_moments moments = { 0 };
	for (size_t i = 0; i < count; i++)
		fg_moments_add(&moments, values[i]);
	return moments;
}

#define MOMENTS(...) moments_of((double[]){ __VA_ARGS__ }, FG_COUNT(((double[]){ __VA_ARGS__ })))

TEST(tails_are_those_of_the_usual_table)
{
	static const double tails[] = { 0.1, 0.05, 0.025, 0.01, 0.005, 0.001 };
	static const struct {
		double freedom, t[6];
	} rows[] = {
		{ 1, { 3.078, 6.314, 12.706, 31.821, 63.657, 318.309 } },
		{ 2, { 1.886, 2.920, 4.303, 6.965, 9.925, 22.327 } },
		{ 4, { 1.533, 2.132, 2.776, 3.747, 4.604, 7.173 } },
		{ 8, { 1.397, 1.860, 2.306, 2.896, 3.355, 4.501 } },
		{ 30, { 1.310, 1.697, 2.042, 2.457, 2.750, 3.385 } },
		{ 100, { 1.290, 1.660, 1.984, 2.364, 2.626, 3.174 } },
	};
	for (size_t i = 0; i < FG_COUNT(rows); i++) {
		for (size_t j = 0; j < FG_COUNT(tails); j++) {
			/* The table is rounded to three decimals. */
			CHECK(fg_student_tail(rows[i].t[j] - 0.0005, rows[i].freedom) > tails[j]);
			CHECK(fg_student_tail(rows[i].t[j] + 0.0005, rows[i].freedom) < tails[j]);
		}
	}
}

TEST(far_tails_agree_with_the_closed_forms)
{
	for (int power = -20; power <= 40; power++) {
		double t = ldexp(1, power), root = sqrt(2 + t * t);
		CHECK(near(fg_student_tail(t, 1), atan(1 / t) / M_PI, 1e-12));
		CHECK(near(fg_student_tail(t, 2), 1 / (root * (root + t)), 1e-12));
		CHECK(near(fg_student_tail(-t, 2), 1 - 1 / (root * (root + t)), 1e-12));
	}
	CHECK(fg_student_tail(0, 5) == 0.5);
	CHECK(fg_student_tail(1e200, 5) == 0);
}

/* With t = sqrt(freedom) / tan(angle), the density is proportional to sin(angle)^(freedom - 1). */
static double area_to(double angle, double freedom)
{
	const int steps = 20000;
	double sum = 0;
	for (int i = 0; i < steps; i++)
		sum += pow(sin(angle * (i + 0.5) / steps), freedom - 1);
	return sum * angle / steps;
}

TEST(fractional_degrees_of_freedom_agree_with_integration)
{
	static const double freedoms[] = { 2.3, 4.71, 7.999, 17.5, 250.25 };
	static const double ts[] = { -3, 0.2, 1.7, 4, 12 };
	for (size_t i = 0; i < FG_COUNT(freedoms); i++) {
		for (size_t j = 0; j < FG_COUNT(ts); j++) {
			double freedom = freedoms[i], angle = atan2(sqrt(freedom), ts[j]);
			double expected = area_to(angle, freedom) / area_to(M_PI, freedom);
			CHECK(near(fg_student_tail(ts[j], freedom), expected, 1e-5));
		}
	}
}

TEST(welch_on_the_sleep_data_of_student)
{
	/* R's t.test(extra ~ group, sleep) gives t = -1.8608, df = 17.776 and, two-sided, 0.07939.
	 */
	struct fg_moments one = MOMENTS(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0);
	struct fg_moments two = MOMENTS(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4);
	CHECK(near(2 * fg_welch_p(one, two), 0.07939, 1e-4));
	CHECK(near(2 * (1 - fg_welch_p(two, one)), 0.07939, 1e-4));
}

TEST(welch_without_variance)
{
	CHECK(fg_welch_p(MOMENTS(0.1, 0.1, 0.1), MOMENTS(0.3, 0.3, 0.3)) == 0);
	CHECK(fg_welch_p(MOMENTS(0.1, 0.1, 0.1), MOMENTS(0.1, 0.1, 0.1, 0.1)) == 1);
	CHECK(fg_welch_p(MOMENTS(3, 3, 3), MOMENTS(1, 1, 1)) == 1);
	/* One steady side leaves the other's two degrees of freedom, and t is 2 sqrt(3). */
	CHECK(near(fg_welch_p(MOMENTS(0, 0, 0, 0), MOMENTS(1, 2, 3)), (1 - sqrt(12.0 / 14)) / 2,
		   1e-12));
}

TEST(holm_steps_down_and_never_reorders)
{
	struct fg_hypothesis tests[] = {
		{ .p = 0.04 }, { .p = 0.01 }, { .p = 0.6 }, { .p = 0.011 }, { .p = 0.7 }
	};
	static const double expected[] = { 0.12, 0.05, 1, 0.05, 1 };
	struct fg_hypothesis *family[FG_COUNT(tests)];
	for (size_t i = 0; i < FG_COUNT(tests); i++)
		family[i] = &tests[i];
	fg_holm_adjust(family, FG_COUNT(tests));
	for (size_t i = 0; i < FG_COUNT(tests); i++)
		CHECK(near(tests[i].adjusted, expected[i], 1e-12));
}
