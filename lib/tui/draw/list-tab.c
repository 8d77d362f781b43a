#include "render/palette.h"
#include "render/units.h"
#include "tui/draw/draw.h"
#include "tui/scene/walk.h"
#include "tui/state/list.h"
#include "tui/state/wording.h"

enum {
	INDENT = 2,
	COLORS_FOR_SHADES = 256,
};

struct row {
	const struct fg_side *side;
	struct fg_cost cost;
	int y;
	struct fg_style style;
	bool selected;
};

/* The painter's text, at the right of a column, if the screen has that column. */
static void draw_cell(struct fg_painter *painter, const struct fg_state *state,
		      enum fg_list_column column, int y, struct fg_style style)
{
	fg_draw_number(painter, fg_column_left(state, column),
		       fg_column_left(state, column + 1) - 1, y, style);
}

static void draw_headings(struct fg_painter *painter, const struct fg_state *state, int y)
{
	static const enum fg_list_column sorted[] = {
		[FG_ORDER_SELF] = FG_LIST_SELF,
		[FG_ORDER_TOTAL] = FG_LIST_TOTAL,
		[FG_ORDER_CHANGE] = FG_LIST_SELF_CHANGE,
		[FG_ORDER_TOTAL_CHANGE] = FG_LIST_TOTAL_CHANGE,
		[FG_ORDER_NAME] = FG_LIST_NAME,
	};
	bool top = state->tab == FG_TAB_TOP;
	const char *const titles[] = {
		"Total",
		"Self",
		"Total+-",
		"Self+-",
		top ? "Self weight" : "Weight",
		top ? "Function" : "Call tree",
	};
	struct fg_style style = fg_plain(FG_BOLD | FG_UNDERLINE);
	fg_canvas_fill(&painter->canvas, 0, state->width, y, style);
	for (enum fg_list_column column = 0; column <= FG_LIST_NAME; column++) {
		bool marked = top && column == sorted[state->scene->query.ranking];
		fg_buf_printf(fg_new_text(painter), "%s%s", titles[column], marked ? "▾" : "");
		if (column < FG_LIST_NAME)
			draw_cell(painter, state, column, y, style);
	}
	fg_canvas_put(&painter->canvas, fg_column_left(state, FG_LIST_NAME) + 1, y,
		      fg_buf_str(&painter->text), style);
}

static void draw_change(struct fg_painter *painter, const struct fg_state *state,
			const struct row *row, enum fg_list_column column, fg_weight before,
			fg_weight after)
{
	fg_word_change(state, row->side, before, after, fg_new_text(painter));
	struct fg_style style = row->style;
	if (before != after && !row->selected && row->side->most_change > 0)
		style = fg_on_color(
			painter,
			fg_change_color(fg_weight_change(before, after) / row->side->most_change),
			style.flags);
	draw_cell(painter, state, column, row->y, style);
}

static void draw_numbers(struct fg_painter *painter, const struct fg_state *state,
			 const struct row *row)
{
	const struct fg_cost *cost = &row->cost;
	fg_format_percent(fg_new_text(painter), cost->total, row->side->series->total);
	draw_cell(painter, state, FG_LIST_TOTAL, row->y, row->style);
	fg_format_percent(fg_new_text(painter), cost->self, row->side->series->total);
	draw_cell(painter, state, FG_LIST_SELF, row->y, row->style);
	fg_word_weight(row->side, state->tab == FG_TAB_TOP ? cost->self : cost->total,
		       fg_new_text(painter));
	draw_cell(painter, state, FG_LIST_WEIGHT, row->y, row->style);
	if (!state->scene->differential)
		return;
	draw_change(painter, state, row, FG_LIST_TOTAL_CHANGE, cost->total_before, cost->total);
	draw_change(painter, state, row, FG_LIST_SELF_CHANGE, cost->self_before, cost->self);
}

static void draw_name(struct fg_painter *painter, const struct row *row, int x, bool found)
{
	fg_canvas_put(&painter->canvas, x, row->y,
		      fg_fitted_name(painter, painter->canvas.width - x),
		      found && !row->selected ? fg_found_style(painter) : row->style);
}

/* Deep in the tree all rows move left together, so that names keep their room. */
static void draw_node(struct fg_painter *painter, struct fg_state *state, struct fg_node node,
		      const struct row *row, int x)
{
	const struct fg_tree *tree = &row->side->tree;
	int levels = FG_MAX((state->width - x) / 2 / INDENT, 2), leap = FG_MAX(levels / 5, 1);
	int excess = (int)fg_state_tree(state, state->selected)->depth[state->selected.row] -
		     levels + leap / 2;
	int level =
		(int)tree->depth[node.row] - (excess > 0 ? (excess + leap - 1) / leap * leap : 0);
	if (level < 0 || level > levels) {
		fg_buf_printf(fg_new_text(painter), "%u:", tree->depth[node.row]);
		x += level < 0 ? 0 : levels * INDENT;
		x = fg_canvas_put(&painter->canvas, x, row->y, fg_buf_str(&painter->text),
				  row->style);
	} else {
		x += level * INDENT;
	}
	const char *fold = fg_first_child(tree, node.row) == FG_NONE ? "  "
			   : fg_row_is_open(state, node)	     ? "▾ "
								     : "▸ ";
	x = fg_canvas_put(&painter->canvas, x, row->y, fg_str(fold), row->style);
	fg_word_node(state, node, fg_new_text(painter));
	draw_name(painter, row, x, node.row && state->scene->found[tree->frame[node.row]]);
}

static struct fg_style shade_of(const struct fg_painter *painter, int line)
{
	if (line % 2 == 0)
		return fg_plain(0);
	if (painter->canvas.colors < COLORS_FOR_SHADES)
		return fg_plain(FG_DIM);
	return fg_on_color(painter, painter->canvas.light ? 0xeeeeee : 0x303030, 0);
}

static void draw_item(struct fg_painter *painter, struct fg_state *state, struct fg_node item,
		      int line, int y)
{
	const struct fg_scene *scene = state->scene;
	struct row row = { .side = fg_state_side(state, item.side),
			   .y = y,
			   .selected = line == state->cursor_line };
	row.style = row.selected ? fg_plain(FG_REVERSE | FG_BOLD) : shade_of(painter, line);
	fg_canvas_fill(&painter->canvas, 0, state->width, y, row.style);
	int x = fg_column_left(state, FG_LIST_NAME) + 1;
	if (state->tab == FG_TAB_REPORT) {
		row.cost = fg_side_cost(row.side, item.row);
		draw_node(painter, state, item, &row, x);
	} else {
		uint32_t function = row.side->ranking.items[item.row];
		row.cost = fg_tally_cost(&row.side->tally, function);
		fg_buf_add(fg_new_text(painter), scene->functions.names.items[function]);
		draw_name(painter, &row, x, scene->found_function[function]);
	}
	draw_numbers(painter, state, &row);
}

void fg_draw_list(struct fg_painter *painter, struct fg_state *state,
		  const struct fg_regions *regions)
{
	if (regions->headings < regions->body)
		draw_headings(painter, state, regions->headings);
	if (state->tab == FG_TAB_TOP && !fg_state_main_side(state)->ranking.count)
		return;
	struct fg_node item = fg_list_first_shown(state);
	for (int line = 0; line < fg_body_height(regions); line++) {
		draw_item(painter, state, item, line, regions->body + line);
		if (!fg_list_move(state, &item, 1))
			break;
	}
}
