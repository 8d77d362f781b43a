/* One walk from the roots shows each frame once to the steps of fg-filter and to fg-pivot's rule. A
 * frame on a cycle, or below an index that dangles, is never reached. */
#include "transform/forest/filtered.h"

#include "stack/frame.h"

/* The last frame that stayed of a stack: its index in the result, and its id for matching. */
struct tip {
	uint32_t index, id;
};

struct filter {
	const struct fg_forest *forest;
	const uint32_t *metric_of_column;
	struct fg_intern *names;
	struct fg_filtered *result;

	struct fg_steps *steps;
	struct fg_pivot *pivot;

	struct fg_intern keys;
	/* With extras, a frame's id for matching is that of its list of ids in `names`. */
	struct fg_intern lists;
	uint32_t *list;
	struct fg_str *texts;

	FG_ARRAY(struct tip) tips; /* by depth */
	fg_weight *totals;	   /* by column */
};

static const struct fg_str *describe(const void *context, uint32_t id, size_t *count)
{
	const struct filter *filter = context;
	const uint32_t *list = (const void *)filter->lists.items[id].data;
	*count = 1 + filter->forest->extra_count;
	for (size_t i = 0; i < *count; i++)
		filter->texts[i] = filter->names->items[list[i]];
	return filter->texts;
}

/* FG_NONE when memory runs out. */
static uint32_t id_for_matching(struct filter *filter, uint32_t frame, uint32_t name)
{
	if (!filter->steps->matching->describe || name == FG_NONE)
		return name;
	uint32_t *end = filter->list;
	*end++ = name;
	for (size_t i = 0; i < filter->forest->extra_count; i++, end++) {
		*end = fg_intern(filter->names, fg_str(filter->forest->extras[i][frame]));
		if (*end == FG_NONE)
			return FG_NONE;
	}
	return fg_intern(&filter->lists, fg_span((char *)filter->list, (char *)end));
}

/* Puts a frame that stays below `*tip`, and makes it the tip. */
static bool keep_frame(struct filter *filter, uint32_t frame, uint32_t name, uint32_t id,
		       struct tip *tip)
{
	struct fg_filtered *result = filter->result;
	const uint64_t *keys = filter->forest->keys;
	struct fg_filtered_frame kept = {
		.origin = frame,
		.parent = tip->index,
		.key = keys ? fg_intern(&filter->keys, FG_KEY(keys[frame])) : name,
		.name = name,
		.pivot = tip->index == FG_NONE ? FG_NONE : result->frames[tip->index].pivot,
	};
	if (filter->pivot)
		kept.pivot = fg_pivot_next(filter->pivot->matcher, filter->pivot->outermost,
					   kept.pivot, id, result->count);
	*tip = (struct tip){ result->count, id };
	result->frames[result->count++] = kept;
	return kept.key != FG_NONE;
}

static struct fg_error *weigh(struct filter *filter, uint32_t frame, uint32_t index)
{
	fg_weight *weights = fg_filtered_weights(filter->result, index);
	for (size_t column = 0; column < filter->forest->metric_count; column++) {
		const double *values = filter->forest->values[filter->metric_of_column[column]];
		fg_weight weight;
		if (!fg_weight_from_double(values[frame], &weight))
			return fg_weight_too_large();
		struct fg_error *err = fg_weight_add(&filter->totals[column], weight);
		if (err)
			return err;
		weights[column] += weight;
	}
	return NULL;
}

static struct fg_error *visit(struct filter *filter, uint32_t frame, uint32_t depth)
{
	struct fg_str text = fg_str(filter->forest->names[frame]);
	uint32_t name = fg_intern(filter->names, text.len ? text : fg_str(FG_UNKNOWN));
	uint32_t id = id_for_matching(filter, frame, name);
	if (id == FG_NONE || !FG_RESERVE(&filter->tips, (size_t)depth + 1))
		return fg_error_no_memory();

	struct tip *tip = &filter->tips.items[depth];
	*tip = depth ? tip[-1] : (struct tip){ FG_NONE, FG_NONE };
	struct fg_steps *steps = filter->steps->has_patterns ? filter->steps : NULL;
	if (steps)
		fg_steps_rewind(steps, depth);
	if ((!steps || fg_steps_next(steps, id)) && !keep_frame(filter, frame, name, id, tip))
		return fg_error_no_memory();
	bool kept = (!steps || fg_steps_keep(steps, tip->id)) &&
		    (!filter->pivot || filter->result->frames[tip->index].pivot != FG_NONE);
	struct fg_error *err = fg_matching_error(filter->steps->matching);
	return err || !kept ? err : weigh(filter, frame, tip->index);
}

struct fg_links *fg_links_new(size_t count)
{
	struct fg_links *links = reallocarray(NULL, count + 1, sizeof(*links));
	for (size_t frame = 0; links && frame <= count; frame++)
		links[frame] = (struct fg_links){ FG_NONE, FG_NONE };
	return links;
}

static struct fg_links *link_children(const struct fg_forest *forest)
{
	size_t count = forest->frame_count;
	struct fg_links *links = fg_links_new(count);
	for (size_t frame = count; links && frame-- > 0;) {
		uint32_t parent = forest->parents[frame];
		if (parent < count || parent == FG_NO_PARENT)
			fg_link(links, FG_MIN(parent, count), frame);
	}
	return links;
}

static struct fg_error *walk(struct filter *filter, const struct fg_links *links)
{
	uint32_t frame = links[filter->forest->frame_count].first_child, depth = 0;
	while (frame != FG_NONE) {
		struct fg_error *err = visit(filter, frame, depth);
		if (err)
			return fg_error_at(err, "frame %u", frame);
		if (links[frame].first_child != FG_NONE) {
			frame = links[frame].first_child;
			depth++;
			continue;
		}
		for (; depth && links[frame].next_sibling == FG_NONE; depth--)
			frame = filter->forest->parents[frame];
		frame = links[frame].next_sibling;
	}
	return NULL;
}

struct fg_error *fg_forest_filter(const struct fg_forest *forest, struct fg_steps *steps,
				  struct fg_pivot *pivot, const uint32_t *metric_of_column,
				  struct fg_intern *names, struct fg_filtered *result)
{
	*result = (struct fg_filtered){
		.metric_count = forest->metric_count,
		.frames = fg_calloc(forest->frame_count, sizeof(*result->frames)),
		.weights = fg_calloc(forest->frame_count, forest->metric_count * sizeof(fg_weight)),
		.pivots = pivot,
	};
	struct filter filter = {
		.forest = forest,
		.metric_of_column = metric_of_column,
		.names = names,
		.result = result,
		.steps = steps,
		.pivot = pivot,
		.list = fg_calloc(1 + forest->extra_count, sizeof(*filter.list)),
		.texts = fg_calloc(1 + forest->extra_count, sizeof(*filter.texts)),
		.totals = fg_calloc(forest->metric_count, sizeof(fg_weight)),
	};
	steps->matching->describe = forest->extra_count && steps->has_patterns ? describe : NULL;
	steps->matching->context = &filter;
	struct fg_links *links = link_children(forest);
	bool ok = result->frames && result->weights && filter.list && filter.texts &&
		  filter.totals && links;
	struct fg_error *err = ok ? walk(&filter, links) : fg_error_no_memory();
	steps->matching->describe = NULL;
	steps->matching->context = NULL;
	result->key_count = forest->keys ? filter.keys.count : names->count;
	free(links);
	fg_intern_release(&filter.keys);
	fg_intern_release(&filter.lists);
	free(filter.list);
	free(filter.texts);
	free(filter.tips.items);
	free(filter.totals);
	return err;
}

void fg_filtered_release(struct fg_filtered *filtered)
{
	free(filtered->frames);
	free(filtered->weights);
}
