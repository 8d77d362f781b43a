/* Lines are taken as a walk through the tree: a name gains the weight that passes between its first
 * frame's entry and its last frame's exit. So the frames that neighbours share cost nothing. */
#include "render/svg/totals.h"

#include "stack/frame.h"

struct walk {
	uint32_t (*names_of)[FG_NAME_KINDS];
	uint32_t *open; /* by name: how often the stack has it */
	fg_weight *totals;
	fg_weight passed;
};

static bool find_names(struct fg_totals *totals, const struct fg_intern *frames)
{
	totals->names_of = fg_calloc(frames->count, sizeof(*totals->names_of));
	for (size_t id = 0; totals->names_of && id < frames->count; id++) {
		struct fg_frame frame = fg_frame_parse(frames->items[id]);
		struct fg_str parts[] = { frames->items[id], frame.function, frame.module,
					  frame.file };
		for (size_t i = 0; i < FG_NAME_KINDS; i++) {
			uint32_t name =
				parts[i].len ? fg_intern(&totals->names, parts[i]) : FG_NONE;
			if (parts[i].len && name == FG_NONE)
				return false;
			totals->names_of[id][i] = name;
		}
	}
	return totals->names_of;
}

static void enter(struct walk *walk, const uint32_t *frames, uint32_t from, uint32_t depth)
{
	for (uint32_t i = from; i < depth; i++)
		for (size_t kind = 0; kind < FG_NAME_KINDS; kind++) {
			uint32_t name = walk->names_of[frames[i]][kind];
			if (name != FG_NONE && !walk->open[name]++)
				walk->totals[name] -= walk->passed;
		}
}

static void leave(struct walk *walk, const uint32_t *frames, uint32_t from, uint32_t depth)
{
	for (uint32_t i = from; i < depth; i++)
		for (size_t kind = 0; kind < FG_NAME_KINDS; kind++) {
			uint32_t name = walk->names_of[frames[i]][kind];
			if (name != FG_NONE && !--walk->open[name])
				walk->totals[name] += walk->passed;
		}
}

/* NULL when memory runs out. */
static fg_weight *sum(struct walk walk, size_t name_count, const struct fg_view *view,
		      unsigned side, bool before)
{
	const struct fg_profile *profile = view->profile;
	struct fg_stack last = { 0 };
	walk.totals = fg_calloc(name_count, sizeof(*walk.totals));
	for (size_t line = 0; walk.totals && line < profile->lines.count; line++) {
		uint32_t set = fg_profile_label_set(profile, line);
		if (&view->series.items[view->series.of_label_set.items[set]] !=
		    view->shown.series[side])
			continue;
		struct fg_stack stack = fg_profile_stack(profile, line);
		uint32_t shared =
			fg_common_ids(last.frames, stack.frames, FG_MIN(last.depth, stack.depth));
		leave(&walk, last.frames, shared, last.depth);
		enter(&walk, stack.frames, shared, stack.depth);
		walk.passed += before ? stack.before : stack.weight;
		last = stack;
	}
	leave(&walk, last.frames, 0, last.depth);
	return walk.totals;
}

struct fg_error *fg_totals_build(struct fg_totals *totals, const struct fg_view *view)
{
	*totals = (struct fg_totals){ 0 };
	if (!find_names(totals, view->profile->names))
		return fg_error_no_memory();
	size_t count = totals->names.count;
	struct walk walk = { .names_of = totals->names_of,
			     .open = fg_calloc(count, sizeof(*walk.open)) };
	bool done = walk.open;
	for (unsigned side = 0; done && side < view->shown.count; side++) {
		done = (totals->total[side] = sum(walk, count, view, side, false));
		if (done && view->profile->differential)
			done = (totals->total_before[side] = sum(walk, count, view, side, true));
	}
	free(walk.open);
	return done ? NULL : fg_error_no_memory();
}

void fg_totals_release(struct fg_totals *totals)
{
	fg_intern_release(&totals->names);
	free(totals->names_of);
	for (unsigned side = 0; side < 2; side++) {
		free(totals->total[side]);
		free(totals->total_before[side]);
	}
}

fg_weight fg_totals_most(const struct fg_totals *totals, uint32_t name, bool before)
{
	fg_weight *const *sides = before ? totals->total_before : totals->total;
	return FG_MAX(sides[0] ? sides[0][name] : 0, sides[1] ? sides[1][name] : 0);
}
