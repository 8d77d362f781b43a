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

struct fg_hypothesis {
	double p;
	double adjusted; /* reject at any level from this on */
	size_t factor;	 /* what Holm's method multiplies `p` by */
};

/* Sets `adjusted` and `factor` by Holm's method, and leaves the list sorted by p. */
void fg_holm_adjust(struct fg_hypothesis **family, size_t count);

#endif
