#include "transform/steps.h"

static void move_frame(struct fg_path *path, uint32_t to, uint32_t from)
{
	path->frames[to] = path->frames[from];
	if (path->origins)
		path->origins[to] = path->origins[from];
}

static void hide_frame(struct fg_matcher *matchers, size_t count, struct fg_path *path)
{
	(void)count;
	uint32_t kept = 0;
	for (uint32_t i = 0; i < path->depth; i++)
		if (!fg_matches(matchers, path->frames[i]))
			move_frame(path, kept++, i);
	path->depth = kept;
}

/* The frame by which all have matched, or FG_NONE. */
static uint32_t all_matched_by(struct fg_matcher *matchers, size_t count,
			       const struct fg_path *path)
{
	uint32_t place = 0;
	for (size_t i = 0; i < count; i++) {
		uint32_t first = fg_first_match(&matchers[i], path->frames, path->depth);
		place = FG_MAX(place, first);
	}
	return place;
}

static void show_from(struct fg_matcher *matchers, size_t count, struct fg_path *path)
{
	uint32_t start = all_matched_by(matchers, count, path);
	start = FG_MIN(start, path->depth);
	path->frames += start;
	if (path->origins)
		path->origins += start;
	path->depth -= start;
}

static void prune(struct fg_matcher *matchers, size_t count, struct fg_path *path)
{
	uint32_t last = all_matched_by(matchers, count, path);
	if (last != FG_NONE)
		path->depth = last + 1;
}

static void show_stack(struct fg_matcher *matchers, size_t count, struct fg_path *path)
{
	if (all_matched_by(matchers, count, path) == FG_NONE)
		path->depth = 0;
}

static void hide_stack(struct fg_matcher *matchers, size_t count, struct fg_path *path)
{
	if (all_matched_by(matchers, count, path) != FG_NONE)
		path->depth = 0;
}

static void leaf(struct fg_matcher *matchers, size_t count, struct fg_path *path)
{
	struct fg_path last = { path->frames + path->depth - 1, NULL, 1 };
	if (all_matched_by(matchers, count, &last) == FG_NONE)
		path->depth = 0;
}

static const struct {
	const char *name;
	void (*run)(struct fg_matcher *matchers, size_t count, struct fg_path *path);
	bool needs_all; /* each pattern has a matcher of its own; otherwise they share one */
	bool function_only, rewrites;
} kinds[FG_STEP_COUNT] = {
	[FG_HIDE_FRAME] = { "--hide-frame", hide_frame, .rewrites = true },
	[FG_SHOW_FROM] = { "--show-from", show_from, .needs_all = true, .rewrites = true },
	[FG_PRUNE] = { "--prune", prune, .function_only = true, .rewrites = true },
	[FG_SHOW_STACK] = { "--show-stack", show_stack, .needs_all = true },
	[FG_HIDE_STACK] = { "--hide-stack", hide_stack },
	[FG_LEAF] = { "--leaf", leaf, .needs_all = true, .function_only = true },
};

struct fg_error *fg_steps_add(struct fg_steps *steps, enum fg_step step, struct fg_str pattern)
{
	struct fg_matcher fresh = { .matching = steps->matching,
				    .function_only = kinds[step].function_only };
	if ((kinds[step].needs_all || !steps->matchers[step].count) &&
	    !FG_PUSH(&steps->matchers[step], fresh))
		return fg_error_no_memory();
	struct fg_matcher *matcher = &steps->matchers[step].items[steps->matchers[step].count - 1];
	struct fg_error *err = fg_matcher_add(matcher, pattern);
	return err ? fg_error_at(err, "%s", kinds[step].name) : NULL;
}

void fg_steps_release(struct fg_steps *steps)
{
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++) {
		for (size_t i = 0; i < steps->matchers[step].count; i++)
			fg_matcher_release(&steps->matchers[step].items[i]);
		free(steps->matchers[step].items);
	}
	free(steps->places.items);
}

bool fg_steps_rewrite(const struct fg_steps *steps)
{
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++)
		if (kinds[step].rewrites && steps->matchers[step].count)
			return true;
	return steps->recursion || steps->max_depth;
}

static void merge_neighbours(struct fg_path *path)
{
	uint32_t kept = 0;
	for (uint32_t i = 0; i < path->depth; i++)
		if (!kept || path->frames[i] != path->frames[kept - 1])
			move_frame(path, kept++, i);
	path->depth = kept;
}

/* `places` is never cleared: an entry counts only if that frame still stands there. */
static bool cut_loops(struct fg_ids *places, struct fg_path *path)
{
	uint32_t kept = 0;
	for (uint32_t i = 0; i < path->depth; i++) {
		uint32_t id = path->frames[i];
		if (!FG_EXTEND(places, (size_t)id + 1))
			return false;
		uint32_t *place = &places->items[id];
		if (*place >= kept || path->frames[*place] != id) {
			*place = kept;
			move_frame(path, kept, i);
		}
		kept = *place + 1;
	}
	path->depth = kept;
	return true;
}

struct fg_error *fg_steps_apply(struct fg_steps *steps, struct fg_path *path)
{
	for (enum fg_step step = 0; path->depth && step < FG_STEP_COUNT; step++) {
		if (!steps->matchers[step].count)
			continue;
		steps->furthest = FG_MAX(steps->furthest, step);
		kinds[step].run(steps->matchers[step].items, steps->matchers[step].count, path);
	}
	if (steps->matching->error)
		return fg_matching_error(steps->matching);
	if (steps->recursion == FG_RECURSION_DIRECT)
		merge_neighbours(path);
	if (steps->recursion == FG_RECURSION_ALL && !cut_loops(&steps->places, path))
		return fg_error_no_memory();
	if (steps->max_depth)
		path->depth = FG_MIN(path->depth, steps->max_depth);
	return NULL;
}

void fg_steps_explain(const struct fg_steps *steps, struct fg_buf *message)
{
	enum fg_step step = steps->furthest;
	fg_buf_printf(message, "%s left no stack", kinds[step].name);
	for (size_t i = 0; i < steps->matchers[step].count; i++) {
		const struct fg_matcher *matcher = &steps->matchers[step].items[i];
		if (!matcher->matched) {
			fg_buf_printf(message, ": no %sframe that came to it matches ",
				      step == FG_LEAF ? "last " : "");
			fg_matcher_explain(matcher, message);
			return;
		}
	}
	fg_buf_puts(message, kinds[step].needs_all   ? ": none matches all its patterns"
			     : step == FG_HIDE_FRAME ? ": every frame matches"
						     : ": every stack matches");
}
