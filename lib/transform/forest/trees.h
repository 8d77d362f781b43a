/* What lies behind struct fg_trees of fg.h. */
#ifndef FG_TRANSFORM_FOREST_TREES_H
#define FG_TRANSFORM_FOREST_TREES_H

#include "transform/forest/merge.h"

/* One tree, with exact weights and as the caller sees it. A tree that the view lacks has no row. */
struct fg_half {
	struct fg_merged merged;
	struct fg_nodes nodes;
	uint32_t *parents;
	double *values;
	const double **columns; /* the self of each metric, then the cumulative */
};

struct fg_trees {
	struct fg_intern names;
	struct fg_intern metrics;   /* in the caller's order */
	uint32_t *metric_of_column; /* of a tree; they are in order by name, as in a report */
	struct fg_half downward, upward;
};

#endif
