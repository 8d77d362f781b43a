/* The boxes are their own queue: each in turn appends its children. */
#include "render/svg/layout.h"

enum {
	FRAME_BUDGET = 16000,	     /* which a browser opens in about a second */
	NAME_BYTES_PER_FRAME = 1000, /* a name this long costs it as much as another frame */
	SCREENFUL = 48,		     /* of levels; a lower graph is never cut */
	LEAST_LEVELS_CUT = 10,
	/* In percent. A level is thin if it has no frame this wide, and is not this full. */
	VISIBLE_FRAME = 1,
	FULL_LEVEL = 25,
};

struct builder {
	struct fg_layout *layout;
	const struct fg_layout_opts *opts;
	fg_weight least;
	bool shared_pivots;
};

/* Of a frame that is drawn at this depth. */
static fg_weight least_weight(const struct builder *builder, uint32_t depth)
{
	const struct fg_layout *layout = builder->layout;
	return depth > layout->raised_beyond ? builder->least * layout->raised : builder->least;
}

/* A butterfly's sides have the same first frames, unless they were filtered apart. */
static bool have_same_pivots(const struct fg_tree *a, const struct fg_tree *b)
{
	uint32_t i = 1, j = 1;
	for (; i < a->count && j < b->count; i = a->end[i], j = b->end[j])
		if (a->frame[i] != b->frame[j] || a->total[i] != b->total[j] ||
		    (a->start && a->start[i] != b->start[j]))
			return false;
	return i == a->count && j == b->count && a->total[0] == b->total[0];
}

static int compare_heaviest_first(const void *left, const void *right)
{
	const struct fg_box *a = left, *b = right;
	return a->weight != b->weight ? FG_COMPARE(b->weight, a->weight)
				      : FG_COMPARE(a->row, b->row);
}

/* The part of a box's weight that is in none of its children. */
static fg_weight own_weight(const struct fg_tree *tree, const struct fg_part *part, uint32_t row)
{
	if (!part->vanished)
		return tree->self[row];
	return tree->total[row] ? 0 : tree->self_before[row];
}

static bool add_children(const struct builder *builder, struct fg_part *part, uint32_t index)
{
	struct fg_layout *layout = builder->layout;
	const struct fg_tree *tree = &layout->trees[part->side];
	const fg_weight *weights = part->vanished ? tree->vanished : tree->total;
	const struct fg_box parent = layout->boxes.items[index];
	size_t first = layout->boxes.count;
	/* The tree is pruned already, so what it lacks is found by subtraction. */
	fg_weight hidden = weights[parent.row] - own_weight(tree, part, parent.row);
	for (uint32_t row = parent.row + 1; row < tree->end[parent.row]; row = tree->end[row]) {
		struct fg_box child = {
			.weight = weights[row],
			.row = row,
			.parent = index,
			.level = parent.level + (part->side ? -1 : 1),
		};
		if (child.weight < least_weight(builder, tree->depth[row]))
			continue;
		hidden -= child.weight;
		if (!FG_PUSH(&layout->boxes, child))
			return false;
	}
	layout->boxes.items[index].hidden = hidden;
	part->hidden += hidden;

	struct fg_box *children = layout->boxes.items + first;
	size_t count = layout->boxes.count - first;
	if (builder->opts->sort == FG_SORT_WEIGHT && !tree->start)
		qsort(children, count, sizeof(*children), compare_heaviest_first);
	fg_weight next = parent.start;
	for (struct fg_box *child = children; child < children + count; child++) {
		child->start = tree->start && !part->vanished ? tree->start[child->row] : next;
		next += child->weight;
	}
	return true;
}

/* The callees come first, and their pivots follow their root in the same order as these. */
static void hang_from_pivots(struct fg_layout *layout, uint32_t first)
{
	for (uint32_t i = first; i < layout->boxes.count; i++) {
		layout->boxes.items[i].implicit = true;
		layout->boxes.items[i].parent = 1 + i - first;
	}
}

static bool add_part(const struct builder *builder, unsigned side, bool vanished)
{
	struct fg_layout *layout = builder->layout;
	struct fg_box root = {
		.weight = vanished ? layout->trees[side].vanished[0] : layout->whole,
		.parent = FG_NONE,
		.level = side ? -1 : 0,
		.implicit = builder->shared_pivots && !vanished,
	};
	if (!vanished && layout->view->shown.count == 2)
		root.weight = layout->trees[side].total[0];
	if (!root.weight)
		return true;
	if (root.implicit)
		root.level = side ? 1 : -1;

	struct fg_part *part = &layout->parts[layout->part_count++];
	*part = (struct fg_part){ .first = layout->boxes.count,
				  .side = side,
				  .vanished = vanished };
	if (!FG_PUSH(&layout->boxes, root) || !add_children(builder, part, part->first))
		return false;
	if (root.implicit && side)
		hang_from_pivots(layout, part->first + 1);
	for (uint32_t i = part->first + 1; i < layout->boxes.count; i++)
		if (!add_children(builder, part, i))
			return false;
	part->end = layout->boxes.count;
	return true;
}

static void find_whole(struct fg_layout *layout, const struct fg_layout_opts *opts)
{
	for (unsigned side = 0; side < layout->view->shown.count; side++)
		layout->whole = FG_MAX(layout->whole, layout->view->shown.series[side]->total);
	if (opts->total && opts->total < layout->whole)
		fg_warn(opts->log, "ignored --total, which is only %.2f%% of the profile's weight",
			fg_weight_percent(opts->total, layout->whole));
	layout->whole = FG_MAX(layout->whole, opts->total);
}

static struct fg_error *find_least(struct builder *builder)
{
	struct fg_ratio share = builder->opts->least_share;
	fg_weight span = builder->layout->whole + builder->layout->vanished;
	struct fg_error *err = NULL;
	builder->least = span;
	if (share.numerator > share.denominator)
		builder->least++;
	else
		err = fg_weight_scale(&builder->least, share);
	builder->least = FG_MAX(builder->least, 1);
	return err;
}

static struct fg_error *build_tree(struct builder *builder, unsigned side, fg_weight least)
{
	struct fg_layout *layout = builder->layout;
	struct fg_tree *tree = &layout->trees[side];
	struct fg_error *err = fg_view_tree(layout->view, side, least, tree);
	if (err || !tree->vanished)
		return err;
	layout->vanished = FG_MAX(layout->vanished, tree->vanished[0]);
	return find_least(builder);
}

static size_t count_frames(const struct builder *builder)
{
	const struct fg_layout *layout = builder->layout;
	const struct fg_str *names = layout->view->profile->names->items;
	size_t count = 0, bytes = 0;
	for (unsigned side = 0; side < layout->view->shown.count; side++) {
		const struct fg_tree *tree = &layout->trees[side];
		for (uint32_t row = 1; row < tree->count; row++) {
			fg_weight least = least_weight(builder, tree->depth[row]);
			size_t boxes = (tree->total[row] >= least) +
				       (tree->vanished && tree->vanished[row] >= least);
			count += boxes;
			bytes += boxes * names[tree->frame[row]].len;
		}
	}
	return count + bytes / NAME_BYTES_PER_FRAME;
}

/* Where many frames are equally narrow, raising the threshold over them would empty the graph. So
 * it is raised only beyond the greatest depth that the budget allows. */
static void spare_first_levels(const struct builder *builder)
{
	for (uint32_t more = 1 << 16; more; more /= 2) {
		builder->layout->raised_beyond += more;
		if (count_frames(builder) > FRAME_BUDGET)
			builder->layout->raised_beyond -= more;
	}
}

/* A graph that no step brings within the budget is deep rather than finely divided. */
static void meet_budget(const struct builder *builder)
{
	static const unsigned steps[] = { 2, 3, 5, 7, 10, 15, 20, 30, 50, 100 };
	unsigned useful = 1;
	size_t count = count_frames(builder);
	for (size_t i = 0; count > FRAME_BUDGET && i < FG_COUNT(steps); i++) {
		builder->layout->raised = steps[i];
		size_t fewer = count_frames(builder);
		useful = fewer < count ? steps[i] : useful;
		count = fewer;
	}
	builder->layout->raised = useful;
	if (useful > 1 && count < FRAME_BUDGET / 4)
		spare_first_levels(builder);
}

static bool cut_thin_towers(struct fg_layout *layout)
{
	struct fg_levels all = layout->levels, *shown = &layout->shown;
	int32_t count = all.highest - all.lowest + 1;
	/* In a flame chart it is usual for all frames to be thin. */
	if (count <= SCREENFUL || layout->view->profile->keep_order)
		return true;
	fg_weight *weights = fg_calloc(count, sizeof(*weights));
	if (!weights)
		return false;
	fg_weight *by_level = weights - all.lowest;
	fg_weight percent = (layout->view->shown.series[0]->total + layout->vanished) / 100;
	fg_weight full = percent * FULL_LEVEL;
	for (const struct fg_box *box = layout->boxes.items;
	     box < layout->boxes.items + layout->boxes.count; box++)
		if (!box->implicit)
			by_level[box->level] +=
				box->weight >= percent * VISIBLE_FRAME ? full : box->weight;
	while (shown->highest > 1 && by_level[shown->highest] < full)
		shown->highest--;
	while (shown->lowest < -1 && by_level[shown->lowest] < full)
		shown->lowest++;
	if (count - (shown->highest - shown->lowest + 1) < LEAST_LEVELS_CUT)
		*shown = all;
	free(weights);
	return true;
}

static struct fg_error *add_parts(struct builder *builder)
{
	struct fg_layout *layout = builder->layout;
	unsigned sides = layout->view->shown.count;
	if (!layout->whole && !layout->vanished)
		return fg_error_new("no stacks to draw: every weight is zero");
	if (builder->opts->adapt)
		meet_budget(builder);
	builder->shared_pivots =
		sides == 2 && have_same_pivots(&layout->trees[0], &layout->trees[1]);
	for (unsigned i = 0; i < (layout->vanished ? 2 * sides : sides); i++)
		if (!add_part(builder, i % sides, i >= sides))
			return fg_error_no_memory();
	for (const struct fg_box *box = layout->boxes.items;
	     box < layout->boxes.items + layout->boxes.count; box++) {
		if (box->implicit)
			continue;
		layout->levels.lowest = FG_MIN(layout->levels.lowest, box->level);
		layout->levels.highest = FG_MAX(layout->levels.highest, box->level);
	}
	layout->shown = layout->levels;
	return !builder->opts->adapt || cut_thin_towers(layout) ? NULL : fg_error_no_memory();
}

struct fg_error *fg_layout_build(struct fg_layout *layout, const struct fg_view *view,
				 const struct fg_layout_opts *opts)
{
	*layout = (struct fg_layout){ .view = view, .raised = 1 };
	struct builder builder = { .layout = layout, .opts = opts };
	find_whole(layout, opts);
	struct fg_error *err = find_least(&builder);
	/* What vanished will only raise this. Both sides are pruned alike, to be comparable. */
	fg_weight least = builder.least;
	for (unsigned side = 0; !err && side < view->shown.count; side++)
		err = build_tree(&builder, side, least);
	if (!err)
		err = add_parts(&builder);
	return err;
}

void fg_layout_release(struct fg_layout *layout)
{
	fg_tree_release(&layout->trees[0]);
	fg_tree_release(&layout->trees[1]);
	free(layout->boxes.items);
}
