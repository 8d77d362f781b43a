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

/* The painter's text, cut at the screen's edge. */
static void draw_line(struct fg_painter *painter, int x, int y, struct fg_style style)
{
	painter->fitted.len = 0;
	fg_terminal_cut(&painter->fitted, fg_buf_str(&painter->text),
			FG_MAX(painter->canvas.width - x, 0));
	fg_canvas_put(&painter->canvas, x, y, fg_buf_str(&painter->fitted), style);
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
	draw_line(painter, FG_MAX(x, fg_tab_left(state, FG_TAB_COUNT) + 1), 0, fg_plain(0));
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

static void draw_footer(struct fg_painter *painter, const struct fg_state *state, int y)
{
	static const char *const keys[] = {
		[FG_TAB_FLAME] = "Enter zoom  Esc out",
		[FG_TAB_REPORT] = "Enter open  * hottest",
		[FG_TAB_TOP] = "Enter pivot  s sort",
	};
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
		fg_buf_printf(text,
			      "q quit  ? keys  / search  %s%s  i invert  p pivot  x hide  f focus  "
			      "u undo",
			      has_other_metrics(state) ? "m metric  " : "", keys[state->tab]);
		flags = FG_DIM;
	}
	draw_line(painter, 0, y, fg_plain(flags));
}

static void draw_help(struct fg_painter *painter, const struct fg_state *state)
{
	for (int y = 0;
	     y < state->height - 1 && (size_t)y + state->page_scroll < fg_help_line_count; y++) {
		const struct fg_help_line *line = &fg_help_lines[y + state->page_scroll];
		fg_canvas_put(&painter->canvas, 1, y, fg_str(line->keys), fg_plain(FG_BOLD));
		fg_buf_puts(fg_new_text(painter), line->meaning);
		draw_line(painter, line->keys ? HELP_KEYS_WIDTH : 0, y,
			  fg_plain(line->keys ? 0 : FG_BOLD | FG_UNDERLINE));
	}
}

/* The first words of `text` that fit in `room` cells, or all of it if none does. */
static struct fg_str words_that_fit(struct fg_str text, size_t room)
{
	struct fg_str line = text;
	for (struct fg_str rest = text, word;
	     fg_str_next(&rest, ' ', &word) &&
	     fg_terminal_width(fg_span(text.data, fg_str_end(word))) <= room;)
		line = fg_span(text.data, fg_str_end(word));
	return line;
}

static void draw_warnings(struct fg_painter *painter, const struct fg_state *state)
{
	int y = 0, last = state->height - 1;
	for (size_t i = state->page_scroll; i < state->warnings.count && y < last; i++, y++) {
		for (struct fg_str rest = state->warnings.items[i]; rest.len && y < last; y++) {
			struct fg_str line = words_that_fit(rest, state->width);
			const char *start = line.data;
			fg_canvas_write(&painter->canvas, 0, state->width, y, &line, fg_plain(0));
			rest = fg_str_from(rest, line.data - start);
			fg_str_drop_prefix(&rest, " ");
		}
	}
}

static void draw_page(struct fg_painter *painter, const struct fg_state *state)
{
	(state->mode == FG_MODE_HELP ? draw_help : draw_warnings)(painter, state);
	fg_buf_puts(fg_new_text(painter), "j k scroll; any other key returns");
	draw_line(painter, 0, state->height - 1, fg_plain(FG_DIM));
}

static bool draw_tab(struct fg_painter *painter, struct fg_state *state)
{
	struct fg_regions regions = fg_regions_of(state);
	bool done = true;
	if (regions.filters)
		draw_tabs(painter, state);
	if (regions.filters < regions.strip) {
		fg_word_query(state, fg_new_text(painter));
		draw_line(painter, 0, regions.filters, fg_plain(FG_BOLD));
	}
	if (regions.strip < regions.headings)
		done = draw_strip(painter, state, regions.strip);
	if (!fg_state_has_stacks(state)) {
		fg_buf_puts(fg_new_text(painter), state->undo.count ? "No stack is left; u undoes."
								    : "Waiting for stacks.");
		draw_line(painter, 0, regions.body, fg_plain(0));
	} else if (state->tab == FG_TAB_FLAME) {
		done &= fg_draw_flame(painter, state, regions.body, fg_body_height(&regions));
	} else {
		fg_draw_list(painter, state, &regions);
	}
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
