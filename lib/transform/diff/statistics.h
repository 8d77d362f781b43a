/* The tests that tell growth from noise. */
#ifndef FG_TRANSFORM_DIFF_STATISTICS_H
#define FG_TRANSFORM_DIFF_STATISTICS_H

#include <stddef.h>

/* Ready for use when zeroed. */
struct fg_moments {
	size_t count;
	double mean;
	double squares; /* of the distances from the mean; exactly 0 while all values are equal */
};

void fg_moments_add(struct fg_moments *moments, double value);

/* The chance that Student's t with these degrees of freedom, whole or not, is above `t`. */
double fg_student_tail(double t, double freedom);

/* The p-value of Welch's one-sided test that the mean grew. Each side has two values or more. If
 * neither varies, it is 0 for any growth and 1 for none. */
double fg_welch_p(struct fg_moments before, struct fg_moments after);

/* The standard error of the difference between the two means. */
double fg_standard_error(struct fg_moments before, struct fg_moments after);

/* Half the width of the 95% interval of `ratio`, the mean after over the mean before, which is
 * `base`. The moments' own means may be measured from anywhere. */
double fg_ratio_margin(struct fg_moments before, struct fg_moments after, double base,
		       double ratio);

#define FG_MOST_RUNS 1000

/* The fewest values a side with which Welch's test would, four times in five, confirm at `level` a
 * growth and a noise like these. It is more than the lesser side has, and past FG_MOST_RUNS only a
 * bound. */
size_t fg_runs_needed(struct fg_moments before, struct fg_moments after, double level);

struct fg_hypothesis {
	double p;
	double adjusted; /* reject at any level from this on */
	size_t factor;	 /* what Holm's method multiplies `p` by */
};

/* Sets `adjusted` and `factor` by Holm's method, and leaves the list sorted by p. */
void fg_holm_adjust(struct fg_hypothesis **family, size_t count);

#endif
