/* With the stacks sorted, the tree grows in one pass and without a lookup: close the nodes that the
 * next stack does not share, and open its new ones. */
#include "stack/tree/build.h"

#include "stack/sort.h"

struct fg_error *fg_tree_source_init(struct fg_tree_source *source,
				     const struct fg_profile *profile,
				     const struct fg_series_table *table)
{
	*source = (struct fg_tree_source){
		.profile = profile,
		.table = table,
		.first_line = fg_calloc(table->count, sizeof(uint32_t)),
		.next_line = fg_calloc(profile->lines.count, sizeof(uint32_t)),
		.ranks = fg_calloc(profile->names->count, 2 * sizeof(uint32_t)),
	};
	uint32_t *order = source->first_line && source->next_line && source->ranks
				  ? fg_intern_sorted(profile->names)
				  : NULL;
	if (!order)
		return fg_error_no_memory();
	for (size_t i = 0; i < profile->names->count; i++) {
		source->ranks[fg_rank_index(order[i], true)] = i * 2;
		source->ranks[fg_rank_index(order[i], false)] = i * 2 + 1;
	}
	free(order);
	for (size_t series = 0; series < table->count; series++)
		source->first_line[series] = FG_NONE;
	for (size_t line = profile->lines.count; line-- > 0;) {
		uint32_t series = table->of_label_set.items[fg_profile_label_set(profile, line)];
		source->next_line[line] = source->first_line[series];
		source->first_line[series] = line;
	}
	return NULL;
}

void fg_tree_source_release(struct fg_tree_source *source)
{
	free(source->first_line);
	free(source->next_line);
	free(source->ranks);
}

/* An item's `tie` is its metric. */
static bool grow(struct fg_tree *tree, const struct fg_profile *profile,
		 const struct fg_sort_item *item, const struct fg_sort_item *end)
{
	bool ok = fg_tree_open(tree, &(uint32_t){ FG_NONE }, 1);
	for (uint32_t shared = 0, shared_next; ok && item < end; item++, shared = shared_next) {
		const struct fg_profile_line *line = &profile->lines.items[item->line];
		shared_next = item + 1 == end ? 0
					      : fg_common_ids(item->ids, item[1].ids,
							      FG_MIN(item->len, item[1].len));
		/* The nodes that a light line has to itself would only be left out again. */
		bool light = FG_MAX(line->weight, line->before) < tree->least_total;
		uint32_t depth = light ? FG_MAX(shared, shared_next) : item->len;
		fg_tree_close(tree, shared);
		ok = fg_tree_open(tree, item->ids + shared, depth - shared);
		if (depth < item->len)
			fg_tree_add_below(tree, line->weight, line->before);
		else
			ok = ok && fg_tree_add(tree, item->tie, line->weight, line->before);
	}
	if (ok)
		fg_tree_close(tree, 0);
	return ok;
}

struct fg_error *fg_tree_build(struct fg_tree *tree, const struct fg_tree_source *source,
			       const struct fg_sides *metrics, uint32_t metric_count, bool callers,
			       fg_weight least_total)
{
	const struct fg_profile *profile = source->profile;
	*tree = (struct fg_tree){ .leaf_first = callers,
				  .differential = profile->differential,
				  .keep_order = profile->keep_order,
				  .least_total = metric_count == 1 ? least_total : 0 };
	FG_ARRAY(struct fg_sort_item) items = { 0 };
	bool ok = true;
	for (uint32_t metric = 0; metric < metric_count; metric++) {
		const struct fg_series *series = fg_sides_get(&metrics[metric], callers);
		if (fg_series_is_callers(series) != callers)
			continue;
		for (uint32_t line = source->first_line[series - source->table->items];
		     ok && line != FG_NONE; line = source->next_line[line]) {
			struct fg_stack stack = fg_profile_stack(profile, line);
			ok = FG_PUSH(&items, (struct fg_sort_item){ stack.frames, stack.depth,
								    metric, line, 0 });
		}
	}
	if (ok && items.count)
		ok = (profile->keep_order || fg_sort(items.items, items.count, source->ranks)) &&
		     grow(tree, profile, items.items, items.items + items.count);
	free(items.items);
	return ok ? NULL : fg_error_no_memory();
}
