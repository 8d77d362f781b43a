/* What lies behind struct fg_trees of fg.h, for the two things that trees are made from. */
#ifndef FG_API_TREES_H
#define FG_API_TREES_H

#include "stack/sides.h"
#include "transform/forest/merge.h"

/* One side's tree, and the columns in which the caller sees it. */
struct fg_published_tree {
	struct fg_tree tree; /* it has no row if the view lacks it */
	struct fg_members members;
	struct fg_nodes nodes;
	uint32_t *parents;
	double *values;
	const double **columns; /* the self of each metric, then the cumulative */
};

struct fg_trees {
	struct fg_intern names;
	struct fg_series_table series;
	struct fg_sides_list metrics; /* in the order of the trees' metrics */
	uint32_t *metric_numbers;     /* the caller's number for each; NULL if it is the same */
	const char **labels;	      /* the name of each metric, then the unit */
	struct fg_arena label_texts;
	struct fg_published_tree sides[2]; /* the callees, and the callers */
};

/* What a caller's options ask for. `pivot` is NULL unless the view is FG_PIVOT. */
struct fg_trees_query {
	enum fg_trees_view view;
	struct fg_steps *steps;
	struct fg_pivot *pivot;
};

/* Checks `opts`, has `fill` make the names, the metrics and the trees of `input`, and publishes
 * them. Stores NULL after an error. */
struct fg_error *fg_trees_make(struct fg_error *(*fill)(struct fg_trees *trees, const void *input,
							const struct fg_trees_query *query),
			       const void *input, const struct fg_trees_opts *opts,
			       struct fg_trees **trees);

#endif
