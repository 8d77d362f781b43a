/* What the gate says of one function in one series. */
#ifndef FG_TRANSFORM_DIFF_FINDING_H
#define FG_TRANSFORM_DIFF_FINDING_H

#include "transform/diff/comparison.h"

/* The chance of a false alarm, over all functions and series together. */
#define FG_GATE_LEVEL 0.05

enum fg_standing {
	FG_REGRESSED,
	FG_INCONCLUSIVE, /* it grew past the limit, but the test does not agree */
	FG_IMPROVED,
	FG_STANDING_COUNT,
};

/* Only a function that moved past the limit has one. */
struct fg_finding {
	const struct fg_comparison *comparison;
	uint32_t function;
	enum fg_standing standing;
	bool named; /* its callees do not explain it */
	struct fg_change total;
	uint32_t test; /* in the family of its direction */
	struct fg_hypothesis outcome;

	/* These are known if it is named. */
	uint32_t caller;     /* the function through which most of the change came, or FG_NONE */
	double caller_share; /* of what changed in that direction, from 0 to 1 */
	uint32_t hottest;    /* a frame of its heaviest source line, or FG_NONE */
};

/* The findings of one series. */
struct fg_findings {
	const struct fg_comparison *comparison;
	struct fg_finding *items;
	size_t count;
	struct fg_functions *functions;
	/* Room that all series share, so that each costs only its own size. */
	uint32_t *by_function; /* zeros, and to be left so */
	uint32_t *by_line;     /* of the sums */
};

/* The distinct stacks of the series, as lines of the sums. */
static inline const struct fg_ids *fg_findings_lines(const struct fg_findings *findings)
{
	const struct fg_comparison *comparison = findings->comparison;
	return &comparison->diff->presence.items[comparison->series].lines;
}

#endif
