/* What the filters leave of a caller's forest: its frames in preorder, not yet merged. */
#ifndef FG_TRANSFORM_FOREST_FILTERED_H
#define FG_TRANSFORM_FOREST_FILTERED_H

#include "transform/filter/steps.h"
#include "transform/pivot.h"

/* Leads from a frame to its children; FG_NONE ends the list. */
struct fg_links {
	uint32_t first_child, next_sibling;
};

/* Links for `count` frames without children, and for one more whose children are the roots. NULL
 * when memory runs out. */
struct fg_links *fg_links_new(size_t count);

/* Makes `frame` the first child of `parent`. */
static inline void fg_link(struct fg_links *links, uint32_t parent, uint32_t frame)
{
	links[frame].next_sibling = links[parent].first_child;
	links[parent].first_child = frame;
}

struct fg_filtered_frame {
	uint32_t origin; /* its index in the forest */
	uint32_t parent; /* a lesser index here, or FG_NONE */
	uint32_t key;	 /* less than `key_count` */
	uint32_t name;
	uint32_t pivot; /* where the stack that ends here is split, or FG_NONE */
};

struct fg_filtered {
	uint32_t count, key_count;
	size_t metric_count;
	bool pivots; /* each stack starts at its pivot */
	struct fg_filtered_frame *frames;
	fg_weight *weights; /* by frame and then column, of the kept stacks that end there */
};

/* Adds the frames' names to `names`, which the steps and the pivot match. `pivot` may be NULL; it
 * keeps only the weight of stacks that have it. No sum of the weights reaches the limit. Release
 * the result after an error too. */
struct fg_error *fg_forest_filter(const struct fg_forest *forest, struct fg_steps *steps,
				  struct fg_pivot *pivot, const uint32_t *metric_of_column,
				  struct fg_intern *names, struct fg_filtered *result);
void fg_filtered_release(struct fg_filtered *filtered);

static inline fg_weight *fg_filtered_weights(const struct fg_filtered *filtered, uint32_t frame)
{
	return filtered->weights + frame * filtered->metric_count;
}

static inline bool fg_filtered_has_weight(const struct fg_filtered *filtered, uint32_t frame)
{
	const fg_weight *weights = fg_filtered_weights(filtered, frame);
	for (size_t metric = 0; metric < filtered->metric_count; metric++)
		if (weights[metric])
			return true;
	return false;
}

#endif
