/* One walk from the roots shows each frame once to the steps of fg-filter and to fg-pivot's rule. A
 * frame on a cycle, or below an index that dangles, is never reached. */
#include "transform/forest/sifted.h"

#include "stack/frame.h"
#include "transform/filter/steps.h"
#include "transform/pivot.h"

/* The last frame that stayed of a stack: its index in the result, and its id for matching. */
struct tip {
	uint32_t index, id;
};

struct sifter {
	const struct fg_forest *forest;
	const uint32_t *metric_of_column;
	struct fg_intern *names;
	struct fg_sifted *result;

	struct fg_matching matching;
	struct fg_steps steps;
	struct fg_matcher pivot;
	bool pivots, outermost;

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
	const struct sifter *sifter = context;
	const uint32_t *list = (const void *)sifter->lists.items[id].data;
	*count = 1 + sifter->forest->extra_count;
	for (size_t i = 0; i < *count; i++)
		sifter->texts[i] = sifter->names->items[list[i]];
	return sifter->texts;
}

static struct fg_error *add_patterns(struct sifter *sifter, const struct fg_trees_opts *opts)
{
	const char *const *lists[FG_STEP_COUNT] = {
		[FG_HIDE_FRAME] = opts->hide_frame,
		[FG_SHOW_FROM] = opts->show_from,
		[FG_SHOW_STACK] = opts->show_stack,
		[FG_HIDE_STACK] = opts->hide_stack,
	};
	struct fg_error *err = NULL;
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++)
		for (const char *const *pattern = lists[step]; !err && pattern && *pattern;
		     pattern++)
			err = fg_steps_add(&sifter->steps, step, fg_str(*pattern));
	if (err || !sifter->pivots)
		return err;
	err = fg_matcher_add(&sifter->pivot, fg_str(opts->pivot));
	return err ? fg_error_at(err, "pivot") : NULL;
}

static struct fg_error *prepare(struct sifter *sifter, const struct fg_trees_opts *opts)
{
	const struct fg_forest *forest = sifter->forest;
	struct fg_sifted *result = sifter->result;
	sifter->matching = (struct fg_matching){
		.names = sifter->names,
		.opts = { .ignore_case = opts->flags & FG_MATCH_ANY_CASE,
			  .literal = opts->flags & FG_MATCH_LITERAL,
			  .whole = opts->flags & FG_MATCH_WHOLE },
		.context = sifter,
	};
	sifter->steps.matching = sifter->pivot.matching = &sifter->matching;
	sifter->pivot.function_only = true;
	sifter->pivots = opts->view == FG_PIVOT;
	sifter->outermost = opts->flags & FG_PIVOT_OUTERMOST;

	sifter->list = fg_calloc(1 + forest->extra_count, sizeof(*sifter->list));
	sifter->texts = fg_calloc(1 + forest->extra_count, sizeof(*sifter->texts));
	sifter->totals = fg_calloc(forest->metric_count, sizeof(fg_weight));
	result->frames = fg_calloc(forest->frame_count, sizeof(*result->frames));
	result->weights = fg_calloc(forest->frame_count, forest->metric_count * sizeof(fg_weight));
	if (!sifter->list || !sifter->texts || !sifter->totals || !result->frames ||
	    !result->weights)
		return fg_error_no_memory();
	struct fg_error *err = add_patterns(sifter, opts);
	if (forest->extra_count && sifter->steps.has_patterns)
		sifter->matching.describe = describe;
	return err;
}

/* FG_NONE when memory runs out. */
static uint32_t id_for_matching(struct sifter *sifter, uint32_t frame, uint32_t name)
{
	if (!sifter->matching.describe || name == FG_NONE)
		return name;
	uint32_t *end = sifter->list;
	*end++ = name;
	for (size_t i = 0; i < sifter->forest->extra_count; i++, end++) {
		*end = fg_intern(sifter->names, fg_str(sifter->forest->extras[i][frame]));
		if (*end == FG_NONE)
			return FG_NONE;
	}
	return fg_intern(&sifter->lists, fg_span((char *)sifter->list, (char *)end));
}

/* Puts a frame that stays below `*tip`, and makes it the tip. */
static bool keep_frame(struct sifter *sifter, uint32_t frame, uint32_t name, uint32_t id,
		       struct tip *tip)
{
	struct fg_sifted *result = sifter->result;
	const uint64_t *keys = sifter->forest->keys;
	struct fg_sifted_frame kept = {
		.origin = frame,
		.parent = tip->index,
		.key = keys ? fg_intern(&sifter->keys, FG_KEY(keys[frame])) : name,
		.name = name,
		.pivot = tip->index == FG_NONE ? FG_NONE : result->frames[tip->index].pivot,
	};
	if (sifter->pivots)
		kept.pivot = fg_pivot_next(&sifter->pivot, sifter->outermost, kept.pivot, id,
					   result->count);
	*tip = (struct tip){ result->count, id };
	result->frames[result->count++] = kept;
	return kept.key != FG_NONE;
}

static struct fg_error *weigh(struct sifter *sifter, uint32_t frame, uint32_t index)
{
	fg_weight *weights = fg_sifted_weights(sifter->result, index);
	for (size_t column = 0; column < sifter->forest->metric_count; column++) {
		const double *values = sifter->forest->values[sifter->metric_of_column[column]];
		fg_weight weight;
		if (!fg_weight_from_double(values[frame], &weight))
			return fg_weight_too_large();
		struct fg_error *err = fg_weight_add(&sifter->totals[column], weight);
		if (err)
			return err;
		weights[column] += weight;
	}
	return NULL;
}

static struct fg_error *visit(struct sifter *sifter, uint32_t frame, uint32_t depth)
{
	struct fg_str text = fg_str(sifter->forest->names[frame]);
	uint32_t name = fg_intern(sifter->names, text.len ? text : fg_str(FG_UNKNOWN));
	uint32_t id = id_for_matching(sifter, frame, name);
	if (id == FG_NONE || !FG_RESERVE(&sifter->tips, (size_t)depth + 1))
		return fg_error_no_memory();

	struct tip *tip = &sifter->tips.items[depth];
	*tip = depth ? tip[-1] : (struct tip){ FG_NONE, FG_NONE };
	struct fg_steps *steps = sifter->steps.has_patterns ? &sifter->steps : NULL;
	if (steps)
		fg_steps_rewind(steps, depth);
	if ((!steps || fg_steps_next(steps, id)) && !keep_frame(sifter, frame, name, id, tip))
		return fg_error_no_memory();
	bool kept = (!steps || fg_steps_keep(steps, tip->id)) &&
		    (!sifter->pivots || sifter->result->frames[tip->index].pivot != FG_NONE);
	struct fg_error *err = fg_matching_error(&sifter->matching);
	return err || !kept ? err : weigh(sifter, frame, tip->index);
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

static struct fg_error *walk(struct sifter *sifter, const struct fg_links *links)
{
	uint32_t frame = links[sifter->forest->frame_count].first_child, depth = 0;
	while (frame != FG_NONE) {
		struct fg_error *err = visit(sifter, frame, depth);
		if (err)
			return fg_error_at(err, "frame %u", frame);
		if (links[frame].first_child != FG_NONE) {
			frame = links[frame].first_child;
			depth++;
			continue;
		}
		for (; depth && links[frame].next_sibling == FG_NONE; depth--)
			frame = sifter->forest->parents[frame];
		frame = links[frame].next_sibling;
	}
	return NULL;
}

struct fg_error *fg_sift(const struct fg_forest *forest, const struct fg_trees_opts *opts,
			 const uint32_t *metric_of_column, struct fg_intern *names,
			 struct fg_sifted *sifted)
{
	*sifted = (struct fg_sifted){ .metric_count = forest->metric_count };
	struct sifter sifter = { .forest = forest,
				 .metric_of_column = metric_of_column,
				 .names = names,
				 .result = sifted };
	struct fg_links *links = NULL;
	struct fg_error *err = prepare(&sifter, opts);
	if (!err) {
		links = link_children(forest);
		err = links ? walk(&sifter, links) : fg_error_no_memory();
	}
	sifted->key_count = forest->keys ? sifter.keys.count : names->count;
	free(links);
	fg_steps_release(&sifter.steps);
	fg_matcher_release(&sifter.pivot);
	fg_intern_release(&sifter.keys);
	fg_intern_release(&sifter.lists);
	free(sifter.list);
	free(sifter.texts);
	free(sifter.tips.items);
	free(sifter.totals);
	return err;
}

void fg_sifted_release(struct fg_sifted *sifted)
{
	free(sifted->frames);
	free(sifted->weights);
}
