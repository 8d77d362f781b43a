#include "render/palette.h"
#include "render/terminal.h"
#include "render/units.h"
#include "tui/draw/draw.h"
#include "tui/state/wording.h"

#define PERCENT_OF_ONE_STATE 90

/* A cell has one colour, so a frame that is in several states is grey. */
static fg_color color_of_states(const struct fg_side *side, uint32_t row)
{
	for (size_t i = 0; i < FG_STATE_COUNT; i++)
		if (fg_weight_percent(side->states[row].of[fg_state_legend_order[i]],
				      side->tree.total[row]) >= PERCENT_OF_ONE_STATE)
			return fg_state_legend[i].color;
	return FG_NEUTRAL;
}

static fg_color color_of(const struct fg_state *state, const struct fg_flame_box *box)
{
	const struct fg_side *side = fg_state_side(state, box->node.side);
	if (!box->node.row || box->context || box->too_narrow)
		return FG_NEUTRAL;
	if (side->states)
		return color_of_states(side, box->node.row);
	if (!state->scene->differential)
		return fg_frame_color(&(struct fg_coloring){ 0 },
				      fg_scene_name(state->scene, side->tree.frame[box->node.row]),
				      false);
	struct fg_cost cost = fg_side_cost(side, box->node.row);
	/* Callers have no self weight to show. */
	double change = side->tree.leaf_first ? fg_weight_change(cost.total_before, cost.total)
					      : fg_weight_change(cost.self_before, cost.self);
	return fg_change_color(side->most_change > 0 ? change / side->most_change : 0);
}

static struct fg_style style_of(const struct fg_painter *painter, const struct fg_state *state,
				const struct fg_flame_box *box)
{
	uint32_t frame = fg_state_tree(state, box->node)->frame[box->node.row];
	if (!box->too_narrow && painter->show_selection && fg_same_node(box->node, state->selected))
		return fg_plain(FG_REVERSE | FG_BOLD);
	if (!box->too_narrow && box->node.row && state->scene->found[frame])
		return fg_found_style(painter);
	fg_color color = color_of(state, box);
	/* The selection is white on a dark terminal, so grey must not be nearly white there. */
	if (color == FG_NEUTRAL && !painter->canvas.light)
		color = fg_color_mix(color, FG_BLACK, 0.6);
	return fg_on_color(painter, color, box->context || box->too_narrow ? FG_DIM : 0);
}

/* The share, and any change, stand at the right where the whole name leaves room. */
static void draw_label(struct fg_painter *painter, const struct fg_state *state,
		       const struct fg_flame_box *box, int right, int y, struct fg_style style)
{
	fg_word_node(state, box->node, fg_new_text(painter));
	painter->text.len = fg_label_name(fg_buf_str(&painter->text)).len;
	struct fg_str label = fg_fitted_name(painter, right - box->left - 1);
	int end = fg_canvas_write(&painter->canvas, box->left + 1, right, y, &label, style);

	const struct fg_side *side = fg_state_side(state, box->node.side);
	struct fg_cost cost = fg_side_cost(side, box->node.row);
	struct fg_buf *share = fg_new_text(painter);
	fg_format_percent(share, cost.total, side->series->total);
	if (state->scene->differential) {
		fg_buf_putc(share, ' ');
		fg_word_change(state, side, cost.total_before, cost.total, share);
	}
	if (right - (int)share->len > end + 1)
		fg_canvas_put(&painter->canvas, right - (int)share->len, y, fg_buf_str(share),
			      style);
}

void fg_draw_box(struct fg_painter *painter, const struct fg_state *state,
		 const struct fg_flame_box *box, int y)
{
	struct fg_canvas *canvas = &painter->canvas;
	struct fg_style style = style_of(painter, state, box);
	if (box->too_narrow) {
		for (int x = box->left; x < box->right; x++)
			fg_canvas_put(canvas, x, y, fg_str("·"), style);
		return;
	}
	fg_canvas_fill(canvas, box->left, box->right, y, style);
	int right = box->right;
	bool brackets = !canvas->colors && right - box->left > 1;
	fg_canvas_put(canvas, box->left, y,
		      fg_str(canvas->colors ? "▏"
			     : brackets	    ? "["
					    : "|"),
		      style);
	if (brackets)
		fg_canvas_put(canvas, --right, y, fg_str("]"), style);
	if (right - box->left > 1)
		draw_label(painter, state, box, right, y, style);
}

bool fg_draw_flame(struct fg_painter *painter, const struct fg_state *state, int top, int height)
{
	if (!fg_flame_layout(state, height, &painter->flame))
		return false;
	for (size_t i = 0; i < painter->flame.boxes.count; i++) {
		const struct fg_flame_box *box = &painter->flame.boxes.items[i];
		fg_draw_box(painter, state, box, top + box->level - state->first_level);
	}
	return true;
}
