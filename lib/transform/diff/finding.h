/* What the gate says of one function in one series. */
#ifndef FG_TRANSFORM_DIFF_FINDING_H
#define FG_TRANSFORM_DIFF_FINDING_H

#include <stddef.h>

#include "stack/labels.h"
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

/* A stack's frames from its leaf, whichever way they are written. */
struct fg_ascent {
	const uint32_t *leaf;
	ptrdiff_t step;
	uint32_t depth;
};

static inline struct fg_ascent fg_findings_ascent(const struct fg_findings *findings, size_t line)
{
	struct fg_stack stack = fg_profile_stack(&findings->comparison->diff->sums, line);
	if (fg_labels_leaf_first(stack.labels))
		return (struct fg_ascent){ stack.frames, 1, stack.depth };
	return (struct fg_ascent){ stack.frames + stack.depth - 1, -1, stack.depth };
}

/* The frame that is `level` calls away from the leaf. */
static inline uint32_t fg_ascent_frame(struct fg_ascent ascent, uint32_t level)
{
	return ascent.leaf[ascent.step * level];
}

#endif
