#include "transform/filter/steps.h"

static const struct {
	const char *name;
	bool needs_all; /* each pattern has a matcher of its own; otherwise they share one */
	bool function_only, rewrites;
} kinds[FG_STEP_COUNT] = {
	[FG_HIDE_FRAME] = { "--hide-frame", .rewrites = true },
	[FG_KEEP_FRAME] = { "--keep-frame", .rewrites = true },
	[FG_SHOW_FROM] = { "--show-from", .needs_all = true, .rewrites = true },
	[FG_PRUNE] = { "--prune", .function_only = true, .rewrites = true },
	[FG_SHOW_STACK] = { "--show-stack", .needs_all = true },
	[FG_HIDE_STACK] = { .name = "--hide-stack" },
	[FG_LEAF] = { "--leaf", .needs_all = true, .function_only = true },
};

struct fg_error *fg_steps_add(struct fg_steps *steps, enum fg_step step, struct fg_str pattern)
{
	struct fg_step_matcher fresh = { .matcher = { .matching = steps->matching,
						      .function_only =
							      kinds[step].function_only } };
	if ((kinds[step].needs_all || !steps->matchers[step].count) &&
	    !FG_PUSH(&steps->matchers[step], fresh))
		return fg_error_no_memory();
	steps->has_patterns = true;
	size_t last = steps->matchers[step].count - 1;
	struct fg_error *err = fg_matcher_add(&steps->matchers[step].items[last].matcher, pattern);
	return err ? fg_error_at(err, "%s", kinds[step].name) : NULL;
}

void fg_steps_release(struct fg_steps *steps)
{
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++) {
		for (size_t i = 0; i < steps->matchers[step].count; i++)
			fg_matcher_release(&steps->matchers[step].items[i].matcher);
		free(steps->matchers[step].items);
	}
	free(steps->places.items);
	free(steps->frames.items);
}

bool fg_steps_rewrite(const struct fg_steps *steps)
{
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++)
		if (kinds[step].rewrites && steps->matchers[step].count)
			return true;
	return steps->recursion || steps->max_depth;
}

void fg_steps_rewind(struct fg_steps *steps, uint32_t depth)
{
	if (depth == steps->depth)
		return;
	steps->depth = depth;
	if (steps->visible_at > depth)
		steps->visible_at = 0;
	if (steps->kept_at > depth)
		steps->kept_at = 0;
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++)
		for (size_t i = 0; i < steps->matchers[step].count; i++)
			if (steps->matchers[step].items[i].matched_at > depth)
				steps->matchers[step].items[i].matched_at = 0;
}

/* Shows a frame to those of a step's matchers that still wait, and says whether none is left. */
static inline bool advance(struct fg_steps *steps, enum fg_step step, uint32_t frame)
{
	bool all = true;
	for (size_t i = 0; i < steps->matchers[step].count; i++) {
		struct fg_step_matcher *waiting = &steps->matchers[step].items[i];
		if (!waiting->matched_at && fg_matches(&waiting->matcher, frame))
			waiting->matched_at = steps->depth;
		all &= waiting->matched_at != 0;
	}
	return all;
}

static inline bool all_have_matched(const struct fg_steps *steps, enum fg_step step)
{
	for (size_t i = 0; i < steps->matchers[step].count; i++)
		if (!steps->matchers[step].items[i].matched_at)
			return false;
	return true;
}

static inline bool all_match(struct fg_steps *steps, enum fg_step step, uint32_t frame)
{
	for (size_t i = 0; i < steps->matchers[step].count; i++)
		if (!fg_matches(&steps->matchers[step].items[i].matcher, frame))
			return false;
	return true;
}

/* The steps after those that drop single frames. */
static inline bool follow(struct fg_steps *steps, uint32_t frame)
{
	if (!advance(steps, FG_SHOW_FROM, frame))
		return false;
	if (steps->matchers[FG_PRUNE].count && all_have_matched(steps, FG_PRUNE))
		return false;
	advance(steps, FG_PRUNE, frame);
	advance(steps, FG_SHOW_STACK, frame);
	advance(steps, FG_HIDE_STACK, frame);
	return true;
}

bool fg_steps_next(struct fg_steps *steps, uint32_t frame)
{
	steps->depth++;
	if (steps->matchers[FG_HIDE_FRAME].count && all_match(steps, FG_HIDE_FRAME, frame))
		return false;
	if (!steps->visible_at)
		steps->visible_at = steps->depth;
	if (!all_match(steps, FG_KEEP_FRAME, frame))
		return false;
	if (!steps->kept_at)
		steps->kept_at = steps->depth;
	return follow(steps, frame);
}

static bool passes(struct fg_steps *steps, enum fg_step step, uint32_t last)
{
	switch (step) {
	case FG_HIDE_FRAME:
		return steps->visible_at;
	case FG_KEEP_FRAME:
	case FG_PRUNE:
		return true;
	case FG_HIDE_STACK:
		return !all_have_matched(steps, step);
	case FG_LEAF:
		return all_match(steps, step, last);
	default:
		return all_have_matched(steps, step);
	}
}

bool fg_steps_keep(struct fg_steps *steps, uint32_t last)
{
	for (enum fg_step step = 0; step < FG_STEP_COUNT; step++) {
		if (!steps->matchers[step].count)
			continue;
		steps->furthest = FG_MAX(steps->furthest, step);
		if (!passes(steps, step, last))
			return false;
	}
	return true;
}

static void match_path(struct fg_steps *steps, struct fg_path *path)
{
	uint32_t kept = 0;
	fg_steps_rewind(steps, 0);
	for (uint32_t i = 0; i < path->depth; i++)
		if (fg_steps_next(steps, path->frames[i]))
			path->frames[kept++] = path->frames[i];
	if (steps->visible_at && !steps->kept_at && follow(steps, steps->other))
		path->frames[kept++] = steps->other;
	path->depth = fg_steps_keep(steps, kept ? path->frames[kept - 1] : FG_NONE) ? kept : 0;
}

static void merge_neighbours(struct fg_path *path)
{
	uint32_t kept = 0;
	for (uint32_t i = 0; i < path->depth; i++)
		if (!kept || path->frames[i] != path->frames[kept - 1])
			path->frames[kept++] = path->frames[i];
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
			path->frames[kept] = id;
		}
		kept = *place + 1;
	}
	path->depth = kept;
	return true;
}

struct fg_error *fg_steps_apply(struct fg_steps *steps, struct fg_path *path)
{
	if (path->depth && steps->has_patterns)
		match_path(steps, path);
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

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_steps *steps = context;
	if (!FG_RESERVE(&steps->frames, stack->depth))
		return fg_error_no_memory();
	struct fg_path path = { steps->frames.items, stack->depth };
	memcpy(path.frames, stack->frames, stack->depth * sizeof(*stack->frames));
	struct fg_error *err = fg_steps_apply(steps, &path);
	struct fg_stack left = *stack;
	left.frames = path.frames;
	left.depth = path.depth;
	return err || !left.depth ? err : steps->next.add(steps->next.context, &left);
}

struct fg_consumer fg_steps_consumer(struct fg_steps *steps)
{
	return (struct fg_consumer){ .add = add, .context = steps };
}

void fg_steps_report(const struct fg_steps *steps, const struct fg_log *log)
{
	const struct fg_step_matcher *keeper = steps->matchers[FG_KEEP_FRAME].items;
	if (!keeper || keeper->matcher.matched)
		return;
	struct fg_buf message = { 0 };
	fg_matcher_explain(&keeper->matcher, &message);
	fg_warn(log, "--keep-frame left only " FG_OTHER ": no frame that came to it matches %s",
		fg_buf_cstr(&message));
	fg_buf_release(&message);
}

void fg_steps_explain(const struct fg_steps *steps, struct fg_buf *message)
{
	enum fg_step step = steps->furthest;
	fg_buf_printf(message, "%s left no stack", kinds[step].name);
	for (size_t i = 0; i < steps->matchers[step].count; i++) {
		const struct fg_matcher *matcher = &steps->matchers[step].items[i].matcher;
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
