/* How the weight of each node of a tree divides among the states of its threads. */
#ifndef FG_STACK_TREE_STATES_H
#define FG_STACK_TREE_STATES_H

#include "stack/state.h"
#include "stack/tree/build.h"

struct fg_state_weights {
	fg_weight of[FG_STATE_COUNT];
};

/* Whether any line of the series has a state. */
bool fg_series_has_states(const struct fg_tree_source *source, const struct fg_series *series);

/* Gives the weights by row, to be freed. `tree` was built of `series`, and is not differential. */
struct fg_error *fg_tree_weigh_states(const struct fg_tree *tree,
				      const struct fg_tree_source *source,
				      const struct fg_series *series,
				      struct fg_state_weights **weights);

#endif
