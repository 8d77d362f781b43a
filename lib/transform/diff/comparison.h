/* One series of a diff, run by run: how a weight, given for each run, changed. */
#ifndef FG_TRANSFORM_DIFF_COMPARISON_H
#define FG_TRANSFORM_DIFF_COMPARISON_H

#include "transform/diff/speed.h"
#include "transform/diff/statistics.h"

enum fg_direction {
	FG_NEITHER,
	FG_GROWTH,
	FG_DECLINE,
};

struct fg_change {
	fg_weight before, after; /* means */
	enum fg_direction past_limit;
	struct fg_moments sides[2]; /* by fg_when, of the weights less the least of them */
};

struct fg_comparison {
	const struct fg_diff *diff; /* NULL for a series that a side lacks */
	uint32_t series;
	struct fg_change unscaled; /* of all stacks, as measured */
	/* If not NULL, these bring each run to the sum of the yardsticks before. Their mean would
	 * have to be rounded, and could tip a growth that is just at the limit. */
	struct fg_ratio *scales;
	struct fg_speed speed; /* if there are scales */
	fg_weight whole;       /* the mean total before */
	fg_weight allowed;     /* the most growth that passes, times both counts of runs */
	fg_weight limit;       /* the same for a mean, rounded down */
};

/* `diff` keeps its runs, `tallies` has those of the series, and `percent` of the whole is the most
 * growth that passes. Free `scales`, after an error too. */
struct fg_error *fg_comparison_start(struct fg_comparison *comparison, const struct fg_diff *diff,
				     uint32_t series, const struct fg_tally *tallies,
				     fg_weight percent);

/* What a weight in that run is multiplied by. */
double fg_comparison_scale(const struct fg_comparison *comparison, size_t run);

/* `weights` is by run, and is left scaled. */
struct fg_error *fg_compare(const struct fg_comparison *comparison, fg_weight *weights,
			    struct fg_change *change);

/* The p-value of a change in that direction; 0 if there are too few runs for a test. */
double fg_change_p(const struct fg_change *change, enum fg_direction direction);

#endif
