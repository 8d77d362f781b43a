/* The answer to one query: all that the viewer draws, worked out beforehand so that a key costs no
 * more than what is on the screen. A finished scene never changes. */
#ifndef FG_TUI_SCENE_H
#define FG_TUI_SCENE_H

#include "stack/tree/build.h"
#include "transform/functions.h"
#include "tui/selection.h"

/* The call tree of one metric, or of one side of it. */
struct fg_wing {
	const struct fg_series *series;
	bool leaf_first;
	uint32_t partner; /* the other wing of a butterfly, or FG_NONE */
	bool upward;	  /* it is a butterfly's callers */

	struct fg_tree tree; /* children heaviest first */
	double *left;	     /* by row: the weight to its left */
	uint32_t height;
	fg_weight matched; /* of the stacks that the search finds, each once */
	fg_weight vanished;
	double most_change; /* of any node's self weight */

	struct fg_tally tally;
	struct fg_ids ranking; /* its functions, in the query's order */
};

struct fg_scene {
	struct fg_query query;
	uint64_t version; /* of the query */
	bool final;	  /* the input has ended */

	struct fg_intern names;	   /* borrowed */
	struct fg_profile profile; /* until the scene is finished */
	bool differential;
	struct fg_series_table series;
	struct fg_sides_list metrics;
	struct fg_tree_source source; /* until the scene is finished */
	struct fg_functions functions;
	bool *found; /* by frame: the search matches it */
	bool *found_function;
	FG_ARRAY(struct fg_wing) wings; /* in the order of their labels; none if no stack is left */
	struct fg_strips strips;
};

/* A node: a row of a wing's tree. */
struct fg_place {
	uint32_t wing, row;
};

/* Starting reads the store and finishing does not, so the store need be locked only for the first.
 * Free the scene after an error too. */
struct fg_error *fg_scene_start(const struct fg_store *store, const struct fg_query *query,
				struct fg_scene **scene);
struct fg_error *fg_scene_finish(struct fg_scene *scene, unsigned threads);
void fg_scene_free(struct fg_scene *scene);

/* The wing to show first, of `metric` or of the default if that is NULL. There is a wing. */
struct fg_error *fg_scene_choose(const struct fg_scene *scene, const char *metric,
				 const struct fg_log *log, uint32_t *wing);

static inline struct fg_cost fg_wing_cost(const struct fg_wing *wing, uint32_t row)
{
	return fg_tree_row_cost(&wing->tree, row);
}

/* The wing that stands for a metric: of a butterfly, the callees. */
static inline uint32_t fg_scene_main_wing(const struct fg_scene *scene, uint32_t wing)
{
	return scene->wings.items[wing].upward ? scene->wings.items[wing].partner : wing;
}

static inline uint32_t fg_scene_function(const struct fg_scene *scene, uint32_t frame)
{
	return scene->functions.of_frame.items[frame] - 1;
}

static inline bool fg_same_place(struct fg_place a, struct fg_place b)
{
	return a.wing == b.wing && a.row == b.row;
}

#endif
