/* A stack counts for a name at the first frame that has it. The frames that a line shares with the
 * one before are not looked at again: their names stay open, and gain all the weight that passes
 * until a line no longer shares them. */
#include "render/svg/totals.h"

#include "stack/frame.h"

struct opening {
	uint32_t name, depth;
};

struct walk {
	const struct fg_totals *of;
	bool *is_open;		  /* by name */
	struct opening *openings; /* the open names, from the root */
	size_t open_count;
	uint32_t *opened_at; /* by frame: the depth at which its names were last opened */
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

static void open_names(struct walk *walk, struct fg_stack stack, uint32_t from)
{
	for (uint32_t depth = from; depth < stack.depth; depth++) {
		uint32_t frame = stack.frames[depth], earlier = walk->opened_at[frame];
		if (earlier < depth && stack.frames[earlier] == frame)
			continue;
		walk->opened_at[frame] = depth;
		walk->of->occurs[frame] = true;
		const uint32_t *names = walk->of->names_of[frame];
		for (size_t kind = 0; kind < FG_NAME_KINDS; kind++) {
			if (names[kind] == FG_NONE || walk->is_open[names[kind]])
				continue;
			walk->is_open[names[kind]] = true;
			walk->totals[names[kind]] -= walk->passed;
			walk->openings[walk->open_count++] = (struct opening){ names[kind], depth };
		}
	}
}

static void close_names(struct walk *walk, uint32_t from)
{
	while (walk->open_count && walk->openings[walk->open_count - 1].depth >= from) {
		uint32_t name = walk->openings[--walk->open_count].name;
		walk->is_open[name] = false;
		walk->totals[name] += walk->passed;
	}
}

/* NULL when memory runs out. */
static fg_weight *sum(struct walk walk, const struct fg_view *view, unsigned side, bool before)
{
	const struct fg_profile *profile = view->profile;
	struct fg_stack last = { 0 };
	walk.totals = fg_calloc(walk.of->names.count, sizeof(*walk.totals));
	for (size_t line = 0; walk.totals && line < profile->lines.count; line++) {
		uint32_t set = fg_profile_label_set(profile, line);
		if (&view->series.items[view->series.of_label_set.items[set]] !=
		    view->shown.series[side])
			continue;
		struct fg_stack stack = fg_profile_stack(profile, line);
		uint32_t shared =
			fg_common_ids(last.frames, stack.frames, FG_MIN(last.depth, stack.depth));
		close_names(&walk, shared);
		open_names(&walk, stack, shared);
		walk.passed += before ? stack.before : stack.weight;
		last = stack;
	}
	close_names(&walk, 0);
	return walk.totals;
}

struct fg_error *fg_totals_build(struct fg_totals *totals, const struct fg_view *view)
{
	*totals = (struct fg_totals){ 0 };
	if (!find_names(totals, view->profile->names))
		return fg_error_no_memory();
	size_t count = totals->names.count;
	struct walk walk = {
		.of = totals,
		.is_open = fg_calloc(count, sizeof(*walk.is_open)),
		.openings = fg_calloc(count, sizeof(*walk.openings)),
		.opened_at = fg_calloc(view->profile->names->count, sizeof(*walk.opened_at)),
	};
	totals->occurs = fg_calloc(view->profile->names->count, sizeof(*totals->occurs));
	bool done = totals->occurs && walk.is_open && walk.openings && walk.opened_at;
	for (unsigned side = 0; done && side < view->shown.count; side++) {
		done = (totals->total[side] = sum(walk, view, side, false));
		if (done && view->profile->differential)
			done = (totals->total_before[side] = sum(walk, view, side, true));
	}
	free(walk.is_open);
	free(walk.openings);
	free(walk.opened_at);
	return done ? NULL : fg_error_no_memory();
}

void fg_totals_release(struct fg_totals *totals)
{
	fg_intern_release(&totals->names);
	free(totals->names_of);
	free(totals->occurs);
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
