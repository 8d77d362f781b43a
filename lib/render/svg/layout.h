/* Where the frames of a flame graph go, in weights and levels rather than pixels. */
#ifndef FG_RENDER_SVG_LAYOUT_H
#define FG_RENDER_SVG_LAYOUT_H

#include "render/view.h"

#define FG_SORT_NAMES "name|weight"
enum fg_sort_order {
	FG_SORT_NAME, /* or the order of the input, if the profile keeps it */
	FG_SORT_WEIGHT,
};

struct fg_layout_opts {
	enum fg_sort_order sort;
	fg_weight total;	     /* stands for the whole, if it is more than the profile's */
	struct fg_ratio least_share; /* of the span; narrower frames are left out */
	/* Keep the graph light enough for a browser by raising `least_share`, and its first sight
	 * full by cutting off thin towers. */
	bool adapt;
	const struct fg_log *log;
};

struct fg_box {
	fg_weight start, weight; /* from the left of its part */
	fg_weight hidden;	 /* the weight of its children that are left out */
	uint32_t row;		 /* in its side's tree */
	uint32_t parent;	 /* FG_NONE for the root of a part */
	int32_t level; /* 0 is the root or the pivot; a butterfly's callers are negative */
	/* Not drawn. A butterfly has no roots, and its callers hang from the callees' pivots,
	 * through an implicit copy of each. These boxes come first in their part. */
	bool implicit;
};

/* A run of boxes, parents first: one side, or the code that vanished from it. Vanished code is as
 * wide as it was before, and stands on the callers that it had. */
struct fg_part {
	uint32_t first, end;
	unsigned side;
	bool vanished;
	fg_weight hidden;
};

struct fg_levels {
	int32_t lowest, highest;
};

struct fg_layout {
	const struct fg_view *view;
	struct fg_tree trees[2];
	FG_ARRAY(struct fg_box) boxes;
	struct fg_part parts[4];
	unsigned part_count;
	fg_weight whole;    /* the width of the graph, and 100% */
	fg_weight vanished; /* the width of what stands beside it */
	/* To adapt, frames deeper than `raised_beyond` had to be `raised` times `least_share`. */
	unsigned raised, raised_beyond;
	struct fg_levels levels, shown; /* of all boxes, and without the thin towers */
};

/* Release the layout after an error too. */
struct fg_error *fg_layout_build(struct fg_layout *layout, const struct fg_view *view,
				 const struct fg_layout_opts *opts);
void fg_layout_release(struct fg_layout *layout);

static inline struct fg_cost fg_layout_cost(const struct fg_layout *layout, unsigned side,
					    uint32_t row)
{
	return fg_tree_row_cost(&layout->trees[side], row);
}

/* Whether a box only shows where code vanished from, and is itself still in the graph. */
static inline bool fg_layout_is_context(const struct fg_layout *layout, const struct fg_part *part,
					uint32_t row)
{
	return part->vanished && (!row || layout->trees[part->side].total[row]);
}

/* The frame of a box that is no root. */
static inline uint32_t fg_layout_frame(const struct fg_layout *layout, const struct fg_part *part,
				       const struct fg_box *box)
{
	return layout->trees[part->side].frame[box->row];
}

#endif
