#include "stack/tree/states.h"

bool fg_series_has_states(const struct fg_tree_source *source, const struct fg_series *series)
{
	const struct fg_series_table *table = source->table;
	for (size_t set = 0; set < table->of_label_set.count; set++)
		if (&table->items[table->of_label_set.items[set]] == series &&
		    fg_labels_state(source->profile->label_sets.items[set]))
			return true;
	return false;
}

/* In a tree that keeps the order a frame can be several children of one node. The lines come in
 * that order too, so `cursor` only moves on: it is the first child that may reach `position`. */
static uint32_t child_at(const struct fg_tree *tree, uint32_t parent, uint32_t *cursor,
			 fg_weight position)
{
	uint32_t row = *cursor ? *cursor : parent + 1;
	while (row < tree->end[parent] && tree->start[row] + tree->total[row] <= position)
		row = tree->end[row];
	*cursor = row;
	return row < tree->end[parent] && tree->start[row] <= position ? row : FG_NONE;
}

struct fg_error *fg_tree_weigh_states(const struct fg_tree *tree,
				      const struct fg_tree_source *source,
				      const struct fg_series *series,
				      struct fg_state_weights **weights)
{
	const struct fg_profile *profile = source->profile;
	struct fg_intern rows = { 0 }; /* by parent and frame */
	uint32_t *cursors = fg_calloc(tree->count, sizeof(*cursors));
	*weights = fg_calloc(tree->count, sizeof(**weights));
	bool ok = cursors && *weights;
	for (uint32_t row = 0; ok && !tree->keep_order && row < tree->count; row++) {
		uint32_t key[] = { tree->parent[row], tree->frame[row] };
		ok = fg_intern(&rows, FG_KEY(key)) == row;
	}

	fg_weight position = 0;
	for (uint32_t line = source->first_line[series - source->table->items];
	     ok && tree->count && line != FG_NONE; line = source->next_line[line]) {
		struct fg_stack stack = fg_profile_stack(profile, line);
		enum fg_thread_state state = fg_labels_state(stack.labels);
		/* The way down ends early where the tree was pruned. */
		for (uint32_t row = 0, depth = 0; row != FG_NONE; depth++) {
			(*weights)[row].of[state] += stack.weight;
			if (depth == stack.depth)
				break;
			uint32_t key[] = { row, stack.frames[depth] };
			row = tree->keep_order ? child_at(tree, row, &cursors[row], position)
					       : fg_intern_find(&rows, FG_KEY(key));
		}
		position += stack.weight;
	}
	fg_intern_release(&rows);
	free(cursors);
	return ok ? NULL : fg_error_no_memory();
}
