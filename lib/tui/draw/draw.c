/* The parts of the screen that all tabs share, and the pages of keys and warnings. */
#include "tui/draw/draw.h"

#include <math.h>

#include "base/text.h"
#include "render/terminal.h"
#include "tui/state/help.h"
#include "tui/state/wording.h"

enum {
	MEGABYTE = 1000000,
	HELP_KEYS_WIDTH = 13,
	QUIET_SECONDS_TO_TELL = 2,
	EIGHTH_BLOCK = 0x2581, /* the first of eight, up to the full block */
};

struct fg_str fg_fitted_name(struct fg_painter *painter, int room)
{
	painter->fitted.len = 0;
	fg_terminal_fit_name(&painter->fitted, fg_buf_str(&painter->text), FG_MAX(room, 0),
			     &painter->scratch);
	return fg_buf_str(&painter->fitted);
}

void fg_draw_text(struct fg_painter *painter, int x, int y, struct fg_style style)
{
	painter->fitted.len = 0;
	fg_terminal_cut(&painter->fitted, fg_buf_str(&painter->text),
			FG_MAX(painter->canvas.width - x, 0));
	fg_canvas_put(&painter->canvas, x, y, fg_buf_str(&painter->fitted), style);
}

void fg_draw_number(struct fg_painter *painter, int left, int right, int y, struct fg_style style)
{
	struct fg_str text = fg_buf_str(&painter->text);
	/* A weight that does not fit loses its unit, never its digits. */
	struct fg_str rest = text;
	if ((int)fg_terminal_width(text) > right - left)
		fg_str_next(&rest, ' ', &text);
	int width = fg_terminal_width(text);
	if (width <= right - left)
		fg_canvas_put(&painter->canvas, right - width, y, text, style);
}

static void word_progress(const struct fg_state *state, struct fg_buf *text)
{
	fg_buf_puts(text, "reading… ");
	if (state->bytes_in_all && state->bytes_read <= state->bytes_in_all)
		fg_buf_printf(text, "%.0f%% ",
			      100 * (double)state->bytes_read / (double)state->bytes_in_all);
	else if (state->bytes_read >= MEGABYTE)
		fg_buf_printf(text, "%.0f MB ", (double)state->bytes_read / MEGABYTE);
	fg_buf_putc(text, ' ');
}

static void draw_tabs(struct fg_painter *painter, const struct fg_state *state)
{
	for (enum fg_tab tab = 0; tab < FG_TAB_COUNT; tab++)
		fg_canvas_put(&painter->canvas, fg_tab_left(state, tab), 0,
			      fg_str(fg_tab_title(state, tab)),
			      fg_plain(tab == state->tab ? FG_REVERSE | FG_BOLD : 0));
	struct fg_buf *text = fg_new_text(painter);
	if (fg_state_is_waiting(state))
		fg_buf_puts(text, "working…  ");
	else if (state->quiet_seconds >= QUIET_SECONDS_TO_TELL)
		fg_buf_printf(text, "nothing new for %u s  ", state->quiet_seconds);
	else if (!state->scene || !state->scene->final)
		word_progress(state, text);
	if (fg_state_has_stacks(state))
		fg_word_summary(state, text);
	int x = state->width - (int)fg_terminal_width(fg_buf_str(text));
	fg_draw_text(painter, FG_MAX(x, fg_tab_left(state, FG_TAB_COUNT) + 1), 0, fg_plain(0));
}

static struct fg_style strip_style(const struct fg_state *state, int x)
{
	const struct fg_strips *strips = &state->scene->strips;
	const struct fg_time_range *range = &state->scene->query.time;
	if (state->mode == FG_MODE_RANGE) {
		int other = state->range_anchor < 0 ? state->range_cursor : state->range_anchor;
		return fg_plain(x >= FG_MIN(other, state->range_cursor) &&
						x <= FG_MAX(other, state->range_cursor)
					? FG_REVERSE
					: 0);
	}
	bool within = range->given && fg_strips_time(strips, x + 1, state->width) > range->start &&
		      fg_strips_time(strips, x, state->width) < range->end;
	return fg_plain(within ? FG_BOLD | FG_UNDERLINE : FG_DIM);
}

static bool draw_strip(struct fg_painter *painter, const struct fg_state *state, int y)
{
	double *weights = calloc(state->width, sizeof(*weights)), most = 0;
	if (!weights)
		return false;
	const struct fg_strips *strips = &state->scene->strips;
	if (strips->series.count)
		fg_strips_resample(strips,
				   fg_state_has_stacks(state) ? fg_state_main_side(state)->series
							      : strips->series.items,
				   weights, state->width);
	for (int x = 0; x < state->width; x++)
		most = fmax(most, weights[x]);
	for (int x = 0; x < state->width; x++) {
		fg_text_put(fg_new_text(painter),
			    weights[x] > 0
				    ? EIGHTH_BLOCK - 1 + (uint32_t)ceil(weights[x] / most * 8)
				    : ' ');
		fg_canvas_put(&painter->canvas, x, y, fg_buf_str(&painter->text),
			      strip_style(state, x));
	}
	free(weights);
	return true;
}

static void draw_status(struct fg_painter *painter, const struct fg_state *state,
			const struct fg_regions *regions)
{
	fg_word_status(state, FG_MAX(regions->footer - regions->status, 1), fg_new_text(painter));
	struct fg_str rest = fg_buf_str(&painter->text);
	for (int y = regions->status; y < regions->footer; y++)
		fg_canvas_write(&painter->canvas, 0, state->width, y, &rest, fg_plain(FG_BOLD));
}

static void word_range_prompt(const struct fg_state *state, struct fg_buf *text)
{
	int other = state->range_anchor < 0 ? state->range_cursor : state->range_anchor;
	fg_word_range(fg_strips_time(&state->scene->strips, FG_MIN(other, state->range_cursor),
				     state->width),
		      fg_strips_time(&state->scene->strips, FG_MAX(other, state->range_cursor) + 1,
				     state->width),
		      text);
	fg_buf_printf(text, "  h l H L move  Enter sets the %s  Esc",
		      state->range_anchor < 0 ? "start" : "end");
}

static bool has_other_metrics(const struct fg_state *state)
{
	return fg_state_has_stacks(state) &&
	       state->scene->sides.count > (fg_state_main_side(state)->opposite == FG_NONE ? 1 : 2);
}

static void word_keys(const struct fg_state *state, struct fg_buf *text)
{
	static const char *const keys[] = {
		[FG_TAB_FLAME] = "Enter zoom  Esc out",
		[FG_TAB_REPORT] = "Enter open  * hottest",
		[FG_TAB_TOP] = "Enter pivot  s sort",
	};
	const struct fg_source_pane *pane = &state->source;
	fg_buf_puts(text, "q quit  ? keys  ");
	if (pane->open)
		fg_buf_printf(text, "a close  ] [ hot lines  %s  ",
			      pane->whole ? "j k h l scroll" : "J K scroll");
	else
		fg_buf_puts(text, "/ search  a source  ");
	fg_buf_puts(text, pane->open && !pane->whole ? "A whole  " : "");
	fg_buf_printf(text, "%s%s  i invert  p pivot  x hide  f focus  u undo",
		      has_other_metrics(state) ? "m metric  " : "",
		      pane->whole ? "Esc split" : keys[state->tab]);
}

static void draw_footer(struct fg_painter *painter, const struct fg_state *state, int y)
{
	struct fg_buf *text = fg_new_text(painter);
	unsigned flags = FG_BOLD;
	if (state->mode == FG_MODE_SEARCH) {
		struct fg_str typed = fg_buf_str(&state->typed);
		while (typed.len && (int)fg_terminal_width(typed) + 2 > state->width)
			fg_text_next(&typed);
		fg_buf_putc(text, '/');
		fg_buf_add(text, typed);
		fg_canvas_put(&painter->canvas, fg_terminal_width(typed) + 1, y, fg_str(" "),
			      fg_plain(FG_REVERSE));
	} else if (state->mode == FG_MODE_RANGE) {
		word_range_prompt(state, text);
	} else if (state->message.len) {
		fg_buf_add(text, fg_buf_str(&state->message));
	} else {
		if (state->warnings.count)
			fg_buf_printf(text, "w %zu warning%s  ", state->warnings.count,
				      fg_plural(state->warnings.count));
		word_keys(state, text);
		flags = FG_DIM;
	}
	fg_draw_text(painter, 0, y, fg_plain(flags));
}

static void draw_help(struct fg_painter *painter, const struct fg_state *state)
{
	for (int y = 0;
	     y < state->height - 1 && (size_t)y + state->page_scroll < fg_help_line_count; y++) {
		const struct fg_help_line *line = &fg_help_lines[y + state->page_scroll];
		fg_canvas_put(&painter->canvas, 1, y, fg_str(line->keys), fg_plain(FG_BOLD));
		fg_buf_puts(fg_new_text(painter), line->meaning);
		fg_draw_text(painter, line->keys ? HELP_KEYS_WIDTH : 0, y,
			     fg_plain(line->keys ? 0 : FG_BOLD | FG_UNDERLINE));
	}
}

static void draw_warnings(struct fg_painter *painter, const struct fg_state *state)
{
	int y = 0, last = state->height - 1;
	for (size_t i = state->page_scroll; i < state->warnings.count && y < last; i++, y++) {
		for (struct fg_str rest = state->warnings.items[i]; rest.len && y < last; y++)
			fg_canvas_put(&painter->canvas, 0, y,
				      fg_label_take_line(&rest, state->width, fg_measure_terminal),
				      fg_plain(0));
	}
}

static void draw_page(struct fg_painter *painter, const struct fg_state *state)
{
	(state->mode == FG_MODE_HELP ? draw_help : draw_warnings)(painter, state);
	fg_buf_puts(fg_new_text(painter), "j k scroll; any other key returns");
	fg_draw_text(painter, 0, state->height - 1, fg_plain(FG_DIM));
}

static bool draw_tab(struct fg_painter *painter, struct fg_state *state)
{
	struct fg_regions regions = fg_regions_of(state);
	bool done = true;
	if (regions.filters)
		draw_tabs(painter, state);
	if (regions.filters < regions.strip) {
		fg_word_query(state, fg_new_text(painter));
		fg_draw_text(painter, 0, regions.filters, fg_plain(FG_BOLD));
	}
	if (regions.strip < regions.headings)
		done = draw_strip(painter, state, regions.strip);
	if (!fg_state_has_stacks(state)) {
		fg_buf_puts(fg_new_text(painter), state->undo.count ? "No stack is left; u undoes."
								    : "Waiting for stacks.");
		fg_draw_text(painter, 0, regions.body, fg_plain(0));
	} else if (!fg_tab_is_hidden(&regions) && state->tab == FG_TAB_FLAME) {
		done &= fg_draw_flame(painter, state, regions.body, fg_body_height(&regions));
	} else if (!fg_tab_is_hidden(&regions)) {
		fg_draw_list(painter, state, &regions);
	}
	if (regions.source < regions.status)
		fg_draw_source(painter, state, &regions);
	draw_status(painter, state, &regions);
	draw_footer(painter, state, regions.footer);
	return done;
}

struct fg_error *fg_draw(struct fg_painter *painter, struct fg_state *state)
{
	bool done = fg_canvas_clear(&painter->canvas, state->width, state->height);
	painter->show_selection = true;
	if (done && (state->mode == FG_MODE_HELP || state->mode == FG_MODE_WARNINGS))
		draw_page(painter, state);
	else if (done)
		done = draw_tab(painter, state);
	return done && !painter->text.failed && !painter->fitted.failed && !state->out_of_memory
		       ? NULL
		       : fg_error_no_memory();
}

void fg_painter_release(struct fg_painter *painter)
{
	free(painter->canvas.cells.items);
	free(painter->flame.boxes.items);
	fg_buf_release(&painter->text);
	fg_buf_release(&painter->fitted);
	fg_buf_release(&painter->scratch);
}
