#include "render/svg/paint.h"

#include <math.h>

#include "stack/frame.h"

#define PIVOT_COLOR 0x4d5366
#define OTHER_MODULES_COLOR 0xb0aaa2

static struct fg_str frame_text(const struct fg_svg_painter *painter, uint32_t frame)
{
	return painter->layout->view->profile->names->items[frame];
}

static double change_of(const struct fg_layout *layout, const struct fg_part *part, uint32_t row,
			bool total)
{
	struct fg_cost cost = fg_layout_cost(layout, part->side, row);
	return total ? fg_weight_change(cost.total_before, cost.total)
		     : fg_weight_change(cost.self_before, cost.self);
}

static void scale_changes(struct fg_svg_painter *painter)
{
	const struct fg_layout *layout = painter->layout;
	for (const struct fg_part *part = layout->parts; part < layout->parts + layout->part_count;
	     part++)
		for (uint32_t i = part->first; i < part->end; i++)
			for (int total = 0; total < 2; total++) {
				double change =
					change_of(layout, part, layout->boxes.items[i].row, total);
				painter->most_change[total] =
					FG_MAX(painter->most_change[total], fabs(change));
			}
	const struct fg_legend_item items[] = {
		{ "shrank", fg_change_color(-1) },
		{ "same", fg_change_color(0) },
		{ "grew", fg_change_color(1) },
		{ "new function", FG_NEW_COLOR },
		{ "vanished function", FG_VANISHED_COLOR },
	};
	memcpy(painter->legend, items, sizeof(items));
	painter->legend_title =
		painter->by == FG_COLOR_BY_TOTAL_CHANGE ? "Total change:" : "Self change:";
}

/* A path that only one profile has may be chance, so it is the function that is marked. */
struct fg_svg_paint fg_svg_paint_change(const struct fg_svg_painter *painter,
					const struct fg_part *part, const struct fg_box *box,
					bool total)
{
	const struct fg_layout *layout = painter->layout;
	bool negate = painter->opts->negate;
	if (fg_layout_is_context(layout, part, box->row))
		return (struct fg_svg_paint){ .fill = FG_NEUTRAL };
	if (box->row) {
		uint32_t frame = fg_layout_frame(layout, part, box);
		uint32_t function = painter->totals->names_of[frame][FG_NAME_FUNCTION];
		struct fg_str text = frame_text(painter, frame);
		if (fg_frame_is_separator(text))
			return (struct fg_svg_paint){
				.fill = fg_frame_color(&painter->opts->coloring, text, false)
			};
		if (function != FG_NONE &&
		    !fg_totals_most(painter->totals, function, !part->vanished))
			return (struct fg_svg_paint){
				.fill = part->vanished == negate ? FG_NEW_COLOR : FG_VANISHED_COLOR,
				.marked = true,
			};
	}
	double change =
		change_of(layout, part, box->row, total) / FG_MAX(painter->most_change[total], 1);
	return (struct fg_svg_paint){ .fill = fg_change_color(negate ? -change : change) };
}

static size_t rank_of_module(const struct fg_svg_painter *painter, uint32_t module)
{
	size_t rank = 0;
	while (rank < painter->module_count && painter->modules[rank] != module)
		rank++;
	return rank;
}

static bool is_heavier(const struct fg_totals *totals, uint32_t a, uint32_t b)
{
	int order = FG_COMPARE(fg_totals_most(totals, a, false), fg_totals_most(totals, b, false));
	return order ? order > 0
		     : fg_str_compare(totals->names.items[a], totals->names.items[b]) < 0;
}

/* Keeps the heaviest modules in order. Says whether that left one out. */
static bool rank_module(struct fg_svg_painter *painter, uint32_t module)
{
	if (rank_of_module(painter, module) < painter->module_count)
		return false;
	for (uint32_t *kept = painter->modules; kept < painter->modules + painter->module_count;
	     kept++) {
		uint32_t lighter = is_heavier(painter->totals, module, *kept) ? *kept : module;
		*kept = lighter == module ? *kept : module;
		module = lighter;
	}
	if (painter->module_count == FG_NAMED_MODULES)
		return true;
	painter->modules[painter->module_count++] = module;
	return false;
}

/* A module gets the colour that its name picks, unless a heavier one has it. */
static void color_modules(struct fg_svg_painter *painter)
{
	const struct fg_totals *totals = painter->totals;
	bool others = false, bare = false, taken[FG_NAMED_MODULES] = { 0 };
	for (size_t frame = 0; frame < painter->layout->view->profile->names->count; frame++) {
		const uint32_t *names = totals->names_of[frame];
		if (!fg_totals_most(totals, names[FG_NAME_TEXT], false))
			continue;
		if (names[FG_NAME_MODULE] == FG_NONE)
			bare = true;
		else
			others |= rank_module(painter, names[FG_NAME_MODULE]);
	}
	struct fg_legend_item *item = painter->legend;
	for (size_t rank = 0; rank < painter->module_count; rank++) {
		struct fg_str name = totals->names.items[painter->modules[rank]];
		size_t pick = fg_module_pick(name, painter->opts->coloring.seed);
		while (taken[pick %= FG_NAMED_MODULES])
			pick++;
		taken[pick] = true;
		*item++ = (struct fg_legend_item){ name.data, fg_module_colors[pick] };
	}
	if (others)
		*item++ = (struct fg_legend_item){ "other modules", OTHER_MODULES_COLOR };
	if (bare)
		*item = (struct fg_legend_item){ "no module", FG_NEUTRAL };
	if (!painter->module_count)
		fg_warn(painter->opts->log,
			"no frame has a module to colour by; fg-collapse --modules writes them");
}

static void color_kinds(struct fg_svg_painter *painter)
{
	for (size_t i = 0; fg_kind_legend[i].name; i++)
		painter->legend[i] = fg_kind_legend[i];
	for (size_t id = 0; id < painter->layout->view->profile->names->count; id++) {
		struct fg_frame frame = fg_frame_parse(frame_text(painter, id));
		if (frame.module.len || frame.mark)
			return;
	}
	fg_warn(painter->opts->log, "no frame has a mark, so kernel and JIT code look native; "
				    "fg-collapse --all writes them");
}

static struct fg_error *color_states(struct fg_svg_painter *painter)
{
	const struct fg_view *view = painter->layout->view;
	struct fg_error *err = NULL;
	for (unsigned side = 0; !err && side < view->shown.count; side++)
		err = fg_tree_weigh_states(&painter->layout->trees[side], &view->source,
					   view->shown.series[side], &painter->states[side]);
	for (size_t i = 0; !err && i < FG_STATE_COUNT; i++)
		if (fg_state_legend_order[i] || painter->states[0]->of[FG_STATE_NONE])
			painter->legend[i] = fg_state_legend[i];
	return err;
}

static struct fg_svg_paint paint_states(const struct fg_svg_painter *painter,
					const struct fg_part *part, const struct fg_box *box)
{
	struct fg_bands bands = fg_bands_of(&painter->states[part->side][box->row]);
	int single = fg_bands_single(bands);
	return (struct fg_svg_paint){
		.fill = single < 0 ? FG_NEUTRAL : fg_state_legend[single].color,
		.banded = single < 0,
		.bands = bands,
	};
}

struct fg_error *fg_svg_put_gradients(const struct fg_svg_painter *painter, struct fg_buf *buf)
{
	const struct fg_layout *layout = painter->layout;
	struct fg_intern written = { 0 };
	bool ok = true;
	for (unsigned p = 0; painter->by == FG_COLOR_BY_STATE && p < layout->part_count; p++) {
		const struct fg_part *part = &layout->parts[p];
		for (uint32_t i = part->first; ok && i < part->end; i++) {
			struct fg_svg_paint paint =
				paint_states(painter, part, &layout->boxes.items[i]);
			size_t count = written.count;
			ok = !paint.banded || fg_intern(&written, FG_KEY(paint.bands)) != FG_NONE;
			if (written.count > count)
				fg_bands_put_gradient(buf, paint.bands);
		}
	}
	fg_intern_release(&written);
	return ok ? NULL : fg_error_no_memory();
}

static enum fg_color_by choose_key(const struct fg_svg_opts *opts, const struct fg_view *view)
{
	enum fg_color_by by = opts->coloring.by;
	bool differential = view->profile->differential;
	const struct fg_series *series = view->shown.series[0];
	bool implied = !opts->coloring.chosen && by == FG_COLOR_BY_NAME &&
		       fg_str_is(series->metric, FG_WALL_METRIC);
	if (!differential && (implied || by == FG_COLOR_BY_STATE)) {
		if (fg_series_has_states(&view->source, series))
			return FG_COLOR_BY_STATE;
		if (!implied)
			fg_warn(opts->log, "ignored --color-by: no stack has a state; fg-record "
					   "--wall and fg-collapse --wall write them");
		return FG_COLOR_BY_NAME;
	}
	if (differential == (by == FG_COLOR_BY_SELF_CHANGE || by == FG_COLOR_BY_TOTAL_CHANGE))
		return by;
	if (by != FG_COLOR_BY_NAME)
		fg_warn(opts->log, "ignored --color-by: %s",
			differential ? "a differential graph is coloured by change"
				     : "only a differential has changes; fg-diff writes one");
	if (!differential)
		return FG_COLOR_BY_NAME;
	/* Callers have no weight of their own. */
	return view->shown.count == 2 ? FG_COLOR_BY_TOTAL_CHANGE : FG_COLOR_BY_SELF_CHANGE;
}

struct fg_error *fg_svg_painter_init(struct fg_svg_painter *painter, const struct fg_svg_opts *opts,
				     const struct fg_layout *layout, const struct fg_totals *totals)
{
	const struct fg_profile *profile = layout->view->profile;
	*painter = (struct fg_svg_painter){
		.opts = opts,
		.layout = layout,
		.totals = totals,
		.by = choose_key(opts, layout->view),
		.paints = fg_calloc(profile->names->count + 1, sizeof(*painter->paints)),
	};
	if (!painter->paints)
		return fg_error_no_memory();
	if (profile->differential)
		scale_changes(painter);
	else if (painter->by == FG_COLOR_BY_MODULE)
		color_modules(painter);
	else if (painter->by == FG_COLOR_BY_KIND)
		color_kinds(painter);
	return painter->by == FG_COLOR_BY_STATE ? color_states(painter) : NULL;
}

void fg_svg_painter_release(struct fg_svg_painter *painter)
{
	free(painter->paints);
	free(painter->states[0]);
	free(painter->states[1]);
}

/* `text` is empty for a root, as in flamegraph.pl's palette.map. */
static fg_color own_color(const struct fg_svg_painter *painter, uint32_t frame, struct fg_str text,
			  bool waker)
{
	if (!text.len && painter->by != FG_COLOR_BY_NAME)
		return FG_NEUTRAL;
	struct fg_coloring coloring = painter->opts->coloring;
	coloring.by = painter->by;
	if (painter->by != FG_COLOR_BY_MODULE || fg_frame_is_separator(text))
		return fg_frame_color(&coloring, text, waker);
	uint32_t module = painter->totals->names_of[frame][FG_NAME_MODULE];
	size_t rank = rank_of_module(painter, module);
	if (rank < painter->module_count)
		return painter->legend[rank].color;
	return module == FG_NONE ? FG_NEUTRAL : OTHER_MODULES_COLOR;
}

static struct fg_error *settle_with_map(const struct fg_svg_opts *opts, struct fg_str text,
					bool waker, fg_color *color)
{
	struct fg_buf key = { 0 };
	fg_buf_add(&key, text);
	fg_buf_puts(&key, waker && opts->coloring.palette == FG_PALETTE_CHAIN ? "_[w]" : "");
	struct fg_error *err = fg_buf_error(&key);
	if (!err)
		err = fg_palette_map_settle(opts->palette_map, fg_buf_str(&key), color);
	fg_buf_release(&key);
	return err;
}

struct fg_error *fg_svg_paint_box(struct fg_svg_painter *painter, const struct fg_part *part,
				  const struct fg_box *box, bool waker, struct fg_svg_paint *paint)
{
	const struct fg_profile *profile = painter->layout->view->profile;
	if (profile->differential) {
		*paint = fg_svg_paint_change(painter, part, box,
					     painter->by == FG_COLOR_BY_TOTAL_CHANGE);
		return NULL;
	}
	if (fg_is_pivot(painter->layout, box)) {
		*paint = (struct fg_svg_paint){ .fill = PIVOT_COLOR, .white_ink = true };
		return NULL;
	}
	if (painter->by == FG_COLOR_BY_STATE) {
		*paint = paint_states(painter, part, box);
		return NULL;
	}
	uint32_t frame =
		box->row ? fg_layout_frame(painter->layout, part, box) : profile->names->count;
	struct fg_svg_paint *kept = &painter->paints[frame][waker];
	struct fg_error *err = NULL;
	if (!kept->known) {
		struct fg_str text = box->row ? frame_text(painter, frame) : fg_str("");
		kept->fill = own_color(painter, frame, text, waker);
		if (painter->opts->palette_map && !fg_frame_is_separator(text))
			err = settle_with_map(painter->opts, text, waker, &kept->fill);
		kept->white_ink = fg_color_ink(kept->fill) == FG_WHITE;
		kept->known = true;
	}
	*paint = *kept;
	return err;
}
