/* Telling the machine's speed in each run from the changes of the program. */
#ifndef FG_TRANSFORM_DIFF_SPEED_H
#define FG_TRANSFORM_DIFF_SPEED_H

#include "transform/diff/diff.h"
#include "transform/functions.h"

struct fg_speed {
	double factor;	   /* what unchanged code weighs after, over what it weighs before */
	bool unsure;	   /* too few functions agree on it */
	bool beyond_noise; /* it is further above 1 than the runs' own spread explains */
};

/* Sets `yardsticks` to what the functions that did not change weigh in each run, or if there are
 * none to the run's total. Both arrays are by run, and each side weighs something. */
struct fg_error *fg_speed_estimate(const struct fg_diff *diff, uint32_t series,
				   const struct fg_tally *tallies, fg_weight *yardsticks,
				   struct fg_speed *speed);

#endif
