/* The answer to one query: all that the viewer draws, worked out beforehand so that a key costs no
 * more than what is on the screen. A finished scene never changes. */
#ifndef FG_TUI_SCENE_SCENE_H
#define FG_TUI_SCENE_SCENE_H

#include "stack/tree/states.h"
#include "transform/functions.h"
#include "tui/scene/merging.h"
#include "tui/scene/selection.h"

/* What is shown of one series: a metric's only side, or one of a butterfly's two. */
struct fg_side {
	const struct fg_series *series;
	uint32_t opposite; /* the other side of a butterfly, or FG_NONE */
	bool upward;	   /* it is a butterfly's callers */
	/* The metric's total before in the whole input, whatever the query; NULL if the input is a
	 * butterfly, which does not hold it. */
	const fg_weight *whole_before;

	struct fg_tree tree;		 /* children heaviest first */
	double *left;			 /* by row: the weight to its left */
	struct fg_state_weights *states; /* by row; NULL unless its lines have states */
	uint32_t height;
	fg_weight matched;  /* of the stacks that the search finds, each once */
	fg_weight vanished; /* the weight before of the stacks that weigh nothing after */
	double most_change; /* of any node's self weight */

	struct fg_tally tally;
	struct fg_ids ranking; /* its functions, in the query's order */
};

struct fg_scene {
	struct fg_query query;
	uint64_t version; /* of the query */
	bool final;	  /* the input has ended */

	struct fg_intern names; /* as written; borrowed */
	struct fg_merging merging;
	/* With frames as written. A finished scene keeps it only if it has source lines. */
	struct fg_profile profile;
	bool differential;
	bool collapsed; /* the input was not all folded text */
	struct fg_buf default_metric;
	struct fg_series_table wholes; /* of the input, if it is differential */
	struct fg_series_table series;
	struct fg_sides_list metrics;
	struct fg_tree_source source; /* until the scene is finished; merged if the scene is */
	struct fg_functions functions;
	bool *found; /* by frame: the search matches it, or a line that it merges */
	bool *found_function;
	FG_ARRAY(struct fg_side) sides; /* in the order of `metrics`; none if no stack is left */
	struct fg_strips strips;
};

/* A row of a side's tree. */
struct fg_node {
	uint32_t side, row;
};

/* Starting reads the store and finishing does not, so the store need be locked only for the first.
 * Free the scene after an error too. */
struct fg_error *fg_scene_start(const struct fg_store *store, const struct fg_query *query,
				struct fg_scene **scene);
struct fg_error *fg_scene_finish(struct fg_scene *scene, unsigned threads);
void fg_scene_free(struct fg_scene *scene);

/* The side to show first, of `metric` or of the default if that is NULL. There is a side. */
struct fg_error *fg_scene_choose(const struct fg_scene *scene, const char *metric,
				 const struct fg_log *log, uint32_t *side);

static inline bool fg_scene_is_merged(const struct fg_scene *scene)
{
	return scene->query.merged && scene->merging.has_lines;
}

/* The frame of the scene's trees that stands for a frame as written. */
static inline uint32_t fg_scene_frame(const struct fg_scene *scene, uint32_t frame)
{
	return scene->query.merged ? scene->merging.merged[frame] : frame;
}

static inline struct fg_str fg_scene_name(const struct fg_scene *scene, uint32_t frame)
{
	return (scene->query.merged ? &scene->merging.names : &scene->names)->items[frame];
}

/* The series of a line of the scene's profile. */
static inline const struct fg_series *fg_scene_series_of(const struct fg_scene *scene, size_t line)
{
	uint32_t label_set = fg_profile_label_set(&scene->profile, line);
	return &scene->series.items[scene->series.of_label_set.items[label_set]];
}

static inline struct fg_cost fg_side_cost(const struct fg_side *side, uint32_t row)
{
	return fg_tree_row_cost(&side->tree, row);
}

/* The side that stands for a metric: of a butterfly, the callees. */
static inline uint32_t fg_scene_main_side(const struct fg_scene *scene, uint32_t side)
{
	return scene->sides.items[side].upward ? scene->sides.items[side].opposite : side;
}

static inline uint32_t fg_scene_function(const struct fg_scene *scene, uint32_t frame)
{
	return scene->functions.of_frame.items[frame] - 1;
}

static inline bool fg_same_node(struct fg_node a, struct fg_node b)
{
	return a.side == b.side && a.row == b.row;
}

#endif
