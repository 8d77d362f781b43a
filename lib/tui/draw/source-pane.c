#include "base/text.h"
#include "render/palette.h"
#include "render/terminal.h"
#include "render/units.h"
#include "tui/draw/draw.h"
#include "tui/state/source.h"
#include "tui/state/wording.h"

enum {
	LEAST_LINE_DIGITS = 4,
	SOURCE_WIDTH = 80, /* that the columns of weights must leave */
};

#define COOL_COLOR 0xfff0b0
#define HOT_COLOR 0xee6a2c

enum kind {
	SHARE,
	CHANGE,
	WEIGHT,
	KIND_COUNT
};

/* Each kind of number is two columns: total, then self. */
struct columns {
	const struct fg_side *side;
	int width[KIND_COUNT]; /* 0 if it is left out */
	int line_right, source_left;
};

static struct columns columns_of(const struct fg_state *state)
{
	const struct fg_source_pane *pane = &state->source;
	struct columns columns = { .side = fg_state_side(state, pane->scope.side) };
	columns.width[SHARE] = FG_SHARE_WIDTH;
	if (state->scene->differential)
		columns.width[CHANGE] = fg_state_whole_before(state, columns.side)
						? FG_SHARE_WIDTH
						: FG_WEIGHT_WIDTH;
	int digits = 0;
	for (uint64_t last = fg_source_row(pane, fg_source_row_count(pane) - 1).line;
	     last || digits < LEAST_LINE_DIGITS; last /= 10)
		digits++;
	int used = 2 * (columns.width[SHARE] + columns.width[CHANGE]) + 1 + digits;
	if (used + 2 * FG_WEIGHT_WIDTH + (pane->listing.found ? SOURCE_WIDTH : SOURCE_WIDTH / 4) <=
	    state->width)
		columns.width[WEIGHT] = FG_WEIGHT_WIDTH;
	columns.line_right = used + 2 * columns.width[WEIGHT];
	columns.source_left = columns.line_right + 2;
	return columns;
}

/* The painter's text in a column. */
static void draw_cell(struct fg_painter *painter, const struct columns *columns, enum kind kind,
		      bool self, int y, struct fg_style style)
{
	int left = self * columns->width[kind];
	for (enum kind earlier = 0; earlier < kind; earlier++)
		left += 2 * columns->width[earlier];
	if (columns->width[kind])
		fg_draw_number(painter, left, left + columns->width[kind] - 1, y, style);
}

static void draw_line_number(struct fg_painter *painter, const struct columns *columns, int y,
			     struct fg_style style)
{
	fg_draw_number(painter, 0, columns->line_right, y, style);
}

/* With `shaded`, shares and changes are coloured by their size beside the hottest line. */
static void draw_cost(struct fg_painter *painter, const struct fg_state *state,
		      const struct columns *columns, struct fg_cost cost, int y,
		      struct fg_style style, bool shaded)
{
	const struct fg_side *side = columns->side;
	double hottest = (double)state->source.hot.items[0].heat;
	for (int self = 0; self < 2; self++) {
		fg_weight after = self ? cost.self : cost.total;
		fg_weight before = self ? cost.self_before : cost.total_before;
		fg_color heat =
			fg_color_mix(COOL_COLOR, HOT_COLOR, FG_MIN((double)after / hottest, 1));
		fg_format_percent(fg_new_text(painter), after, side->series->total);
		draw_cell(painter, columns, SHARE, self, y,
			  shaded && after && !state->scene->differential
				  ? fg_on_color(painter, heat, style.flags)
				  : style);
		fg_color change = fg_change_color(fg_weight_change(before, after) / hottest);
		fg_word_change(state, side, before, after, fg_new_text(painter));
		draw_cell(painter, columns, CHANGE, self, y,
			  shaded && before != after ? fg_on_color(painter, change, style.flags)
						    : style);
		fg_word_weight(side, after, fg_new_text(painter));
		draw_cell(painter, columns, WEIGHT, self, y, style);
	}
}

static void draw_headings(struct fg_painter *painter, const struct columns *columns, int y,
			  struct fg_style style)
{
	static const char *const titles[KIND_COUNT][2] = {
		{ "Total", "Self" },
		{ "Total+-", "Self+-" },
		{ "Weight", "Self weight" },
	};
	for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
		for (int self = 0; self < 2; self++) {
			fg_buf_puts(fg_new_text(painter), titles[kind][self]);
			draw_cell(painter, columns, kind, self, y, style);
		}
	}
	fg_buf_puts(fg_new_text(painter), "Line");
	draw_line_number(painter, columns, y, style);
}

/* The whole function, and which of its calls count. A file that was found elsewhere is named, as it
 * might be a namesake. */
static void draw_summary(struct fg_painter *painter, const struct fg_state *state,
			 const struct columns *columns, int y)
{
	const struct fg_source_pane *pane = &state->source;
	draw_cost(painter, state, columns, pane->cost, y, fg_plain(FG_BOLD), false);
	fg_buf_puts(fg_new_text(painter), "all");
	draw_line_number(painter, columns, y, fg_plain(FG_BOLD));
	struct fg_buf *text = fg_new_text(painter);
	fg_buf_puts(text, pane->scope.row ? "in the zoom" : "all stacks");
	if (pane->rank < pane->count)
		fg_buf_printf(text, "; hot %zu/%zu", pane->rank + 1, pane->count);
	if (pane->listing.found && !fg_str_equal(pane->listing.path, pane->positions[0].file)) {
		fg_buf_puts(text, "; from ");
		fg_buf_add(text, pane->listing.path);
	}
	fg_draw_text(painter, columns->source_left, y, fg_plain(FG_DIM));
}

/* A wide character that the left edge would cut is left out whole. */
static void draw_source(struct fg_painter *painter, const struct fg_source_pane *pane,
			uint64_t line, int x, int y, struct fg_style style)
{
	fg_listing_put_line(fg_new_text(painter), &pane->listing, line);
	if (!line)
		fg_buf_puts(&painter->text, "(code that has no line)");
	struct fg_str text = fg_buf_str(&painter->text);
	int skipped = 0, hidden = line ? pane->first_cell : 0;
	while (text.len && skipped < hidden)
		skipped += (int)fg_measure_terminal(fg_text_next(&text));
	fg_canvas_write(&painter->canvas, x + FG_MAX(skipped - hidden, 0), painter->canvas.width, y,
			&text, style);
	if (text.len && x < painter->canvas.width)
		fg_canvas_put(&painter->canvas, painter->canvas.width - 1, y, fg_str("…"), style);
}

static void draw_row(struct fg_painter *painter, const struct fg_state *state,
		     const struct columns *columns, struct fg_source_row row, int y)
{
	const struct fg_source_pane *pane = &state->source;
	bool marked = row.position && row.line == pane->line;
	struct fg_style style = fg_plain(marked		? FG_REVERSE | FG_BOLD
					 : row.position ? FG_BOLD
							: 0);
	fg_canvas_fill(&painter->canvas, 0, state->width, y, fg_plain(style.flags & FG_REVERSE));
	if (row.position)
		draw_cost(painter, state, columns, fg_line_cost(&pane->annotation, row.position), y,
			  style, !marked);
	fg_buf_number(fg_new_text(painter), row.line, 10, 1);
	draw_line_number(painter, columns, y, row.position ? style : fg_plain(FG_DIM));
	fg_canvas_put(&painter->canvas, columns->line_right, y, fg_str(marked ? "▸" : ""), style);
	draw_source(painter, pane, row.line, columns->source_left, y, style);
}

void fg_draw_source(struct fg_painter *painter, const struct fg_state *state,
		    const struct fg_regions *regions)
{
	const struct fg_source_pane *pane = &state->source;
	struct columns columns = pane->count ? columns_of(state) : (struct columns){ 0 };
	struct fg_style heading = fg_plain(FG_BOLD | FG_UNDERLINE);
	int y = regions->source, top = fg_source_rows_top(state, regions);
	fg_canvas_fill(&painter->canvas, 0, state->width, y, heading);
	if (pane->count)
		draw_headings(painter, &columns, y, heading);
	fg_buf_add(fg_new_text(painter),
		   pane->function == FG_NONE ? fg_str("Source")
					     : state->scene->functions.names.items[pane->function]);
	fg_canvas_put(&painter->canvas, columns.source_left, y++,
		      fg_fitted_name(painter, state->width - columns.source_left), heading);
	if (pane->count && y < top)
		draw_summary(painter, state, &columns, y++);
	struct fg_style alarm =
		pane->listing.changed ? fg_on_color(painter, COOL_COLOR, FG_BOLD) : fg_plain(0);
	for (struct fg_str rest = pane->notice; y < top; y++)
		fg_canvas_put(&painter->canvas, 0, y,
			      fg_label_take_line(&rest, state->width, fg_measure_terminal), alarm);
	for (size_t row = pane->first_row; y < regions->status && row < fg_source_row_count(pane);
	     row++)
		draw_row(painter, state, &columns, fg_source_row(pane, row), y++);
}
