/* Turns keys and clicks into actions, by the mode that the viewer is in. */
#include "tui/state/events.h"

#include "tui/state/actions.h"
#include "tui/state/help.h"
#include "tui/state/layout.h"
#include "tui/state/list.h"
#include "tui/state/source.h"

enum {
	DOUBLE_CLICK_MS = 400,
	ERASE_LINE = 'U' & 0x1f,
};

void fg_state_init(struct fg_state *state, const struct fg_opening *opening)
{
	*state = (struct fg_state){
		.width = 1,
		.height = 1,
		.opening = *opening,
		.tab = opening->tab,
		.query.search = fg_str(opening->search),
		.source.listings.search = opening->source_search,
		.query.merged = opening->merged,
		.query.ranking = opening->ranking,
	};
}

void fg_state_release(struct fg_state *state)
{
	free(state->undo.items);
	free(state->queued.items);
	free(state->warnings.items);
	fg_arena_release(&state->query_memory);
	fg_folds_release(&state->folds);
	fg_source_pane_release(&state->source);
	fg_buf_release(&state->typed);
	fg_buf_release(&state->message);
}

void fg_state_resize(struct fg_state *state, int width, int height)
{
	state->width = FG_MAX(width, 1);
	state->height = FG_MAX(height, 1);
	if (state->mode == FG_MODE_RANGE)
		state->mode = FG_MODE_BROWSE;
	if (fg_state_has_stacks(state))
		fg_keep_in_sight(state);
	fg_source_follow(state);
}

static void type_pattern(struct fg_state *state, int key)
{
	struct fg_buf *typed = &state->typed;
	if (key == FG_KEY_ENTER)
		fg_set_search(state, fg_buf_str(typed));
	if (key == FG_KEY_ENTER || key == FG_KEY_ESCAPE) {
		state->mode = FG_MODE_BROWSE;
	} else if (key == FG_KEY_ERASE) {
		while (typed->len && (typed->data[--typed->len] & 0xc0) == 0x80)
			;
	} else if (key == ERASE_LINE) {
		typed->len = 0;
	} else if (key >= ' ' && key < FG_KEY_UP) {
		fg_buf_putc(typed, (char)key);
	}
}

static void finish_range(struct fg_state *state)
{
	const struct fg_strips *strips = &state->scene->strips;
	int first = FG_MIN(state->range_anchor, state->range_cursor);
	int last = FG_MAX(state->range_anchor, state->range_cursor);
	struct fg_time_range range = { true, fg_strips_time(strips, first, state->width),
				       fg_strips_time(strips, last + 1, state->width) };
	state->mode = FG_MODE_BROWSE;
	if (range.start < range.end)
		fg_set_time(state, range);
}

static void choose_range(struct fg_state *state, struct fg_event event)
{
	int key = event.key, leap = FG_MAX(state->width / 10, 1), column = state->range_cursor;
	if (key == FG_KEY_LEFT || key == FG_KEY_RIGHT)
		column += key == FG_KEY_LEFT ? -1 : 1;
	else if (key == 'H' || key == 'L')
		column += key == 'H' ? -leap : leap;
	else if (key == FG_KEY_HOME || key == FG_KEY_END)
		column = key == FG_KEY_HOME ? 0 : state->width;
	else if (key == FG_KEY_DRAG || key == FG_KEY_RELEASE)
		column = event.x;
	state->range_cursor = FG_MAX(0, FG_MIN(column, state->width - 1));

	bool sets = key == FG_KEY_ENTER || key == ' ';
	if (key == FG_KEY_ESCAPE || key == 'q' || key == FG_KEY_PRESS)
		state->mode = FG_MODE_BROWSE;
	else if (sets && state->range_anchor < 0)
		state->range_anchor = state->range_cursor;
	else if (sets || (key == FG_KEY_RELEASE && state->range_anchor >= 0))
		finish_range(state);
}

static void start_range(struct fg_state *state, int anchor)
{
	if (state->scene->strips.start == state->scene->strips.end) {
		fg_tell(state,
			state->scene->collapsed
				? "This profile holds no times."
				: "No line has a time; fg-collapse --labels time writes it.");
		return;
	}
	state->mode = FG_MODE_RANGE;
	state->range_anchor = anchor;
	state->range_cursor = FG_MAX(anchor, 0);
}

static void scroll_page(struct fg_state *state, int key)
{
	/* A warning may take several lines, so any of them can come to the top. */
	int hidden = state->mode == FG_MODE_WARNINGS
			     ? (int)state->warnings.count - 1
			     : FG_MAX((int)fg_help_line_count - (state->height - 1), 0);
	if (key == FG_KEY_DOWN || key == FG_KEY_WHEEL_DOWN)
		state->page_scroll = FG_MIN(state->page_scroll + 1, hidden);
	else if (key == FG_KEY_UP || key == FG_KEY_WHEEL_UP)
		state->page_scroll = FG_MAX(state->page_scroll - 1, 0);
	else if (key != FG_KEY_RELEASE && key != FG_KEY_DRAG)
		state->mode = FG_MODE_BROWSE;
}

static void click_heading(struct fg_state *state, int x)
{
	static const enum fg_order rankings[] = {
		[FG_LIST_TOTAL] = FG_ORDER_TOTAL,
		[FG_LIST_SELF] = FG_ORDER_SELF,
		[FG_LIST_TOTAL_CHANGE] = FG_ORDER_TOTAL_CHANGE,
		[FG_LIST_SELF_CHANGE] = FG_ORDER_CHANGE,
		[FG_LIST_WEIGHT] = FG_ORDER_SELF,
		[FG_LIST_NAME] = FG_ORDER_NAME,
	};
	enum fg_list_column column = FG_LIST_NAME;
	while (fg_column_left(state, column) > x)
		column--;
	fg_set_ranking(state, rankings[column]);
}

static void click(struct fg_state *state, struct fg_event event)
{
	struct fg_regions regions = fg_regions_of(state);
	const struct fg_event *last = &state->last_press;
	bool twice = last->key == FG_KEY_PRESS && last->y == event.y &&
		     abs(last->x - event.x) <= 1 &&
		     event.time_ms - last->time_ms <= DOUBLE_CLICK_MS;
	state->last_press = twice ? (struct fg_event){ 0 } : event;
	if (event.y >= regions.strip && event.y < regions.headings) {
		start_range(state, FG_MIN(event.x, state->width - 1));
	} else if (!fg_state_has_stacks(state) || event.y >= regions.status) {
		return;
	} else if (event.y < regions.filters) {
		for (enum fg_tab tab = 0; tab < FG_TAB_COUNT; tab++)
			if (event.x >= fg_tab_left(state, tab) &&
			    event.x < fg_tab_left(state, tab + 1))
				fg_switch_tab(state, tab);
	} else if (event.y >= regions.body && state->tab == FG_TAB_FLAME) {
		fg_flame_click(state, event.x, event.y - regions.body, twice);
	} else if (event.y >= regions.body) {
		fg_list_click(state, event.y - regions.body, twice);
	} else if (event.y >= regions.headings && state->tab == FG_TAB_TOP) {
		click_heading(state, event.x);
	}
}

static bool stack_key(struct fg_state *state, int key)
{
	if (key == '\t' || key == FG_KEY_BACK_TAB)
		fg_switch_tab(state,
			      (state->tab + (key == '\t' ? 1 : FG_TAB_COUNT - 1)) % FG_TAB_COUNT);
	else if (key >= '1' && key < '1' + FG_TAB_COUNT)
		fg_switch_tab(state, key - '1');
	else if (key == 'n' || key == 'N')
		fg_next_match(state, key == 'n' ? 1 : -1);
	else if (key == 'x' || key == 'f' || key == 'F')
		fg_filter_selection(state, key == 'x'	? FG_HIDE_FRAME
					   : key == 'f' ? FG_SHOW_STACK
							: FG_SHOW_FROM);
	else if (key == 'p')
		fg_pivot_on_selection(state);
	else if (key == 'm')
		fg_next_metric(state);
	else
		return (state->tab == FG_TAB_FLAME ? fg_flame_key : fg_list_key)(state, key);
	return true;
}

static void browse(struct fg_state *state, struct fg_event event)
{
	int key = event.key;
	if (fg_state_has_stacks(state) && (fg_source_event(state, event) || stack_key(state, key)))
		return;
	if (key == 'q' || key == 'P') {
		state->quit = true;
		state->print_pipeline = key == 'P';
	} else if (key == 'w' && !state->warnings.count) {
		fg_tell(state, "There is no warning.");
	} else if (key == '?' || key == 'w') {
		state->mode = key == '?' ? FG_MODE_HELP : FG_MODE_WARNINGS;
		state->page_scroll = 0;
	} else if (key == '/') {
		state->mode = FG_MODE_SEARCH;
		state->typed.len = 0;
	} else if (key == FG_KEY_ESCAPE && state->query.search.len) {
		fg_set_search(state, fg_str(""));
	} else if (key == 'i') {
		fg_toggle_inversion(state);
	} else if (key == 'L') {
		fg_toggle_merging(state);
	} else if (key == 'u') {
		fg_undo(state);
	} else if (key == 't') {
		start_range(state, -1);
	} else if (key == 'T') {
		fg_set_time(state, (struct fg_time_range){ 0 });
	} else if (key == FG_KEY_PRESS) {
		click(state, event);
	}
}

static int without_vi(int key)
{
	static const char letters[] = "kjhlgG";
	static const int keys[] = { FG_KEY_UP,	  FG_KEY_DOWN, FG_KEY_LEFT,
				    FG_KEY_RIGHT, FG_KEY_HOME, FG_KEY_END };
	const char *letter = key > 0 && key < FG_KEY_UP ? strchr(letters, key) : NULL;
	return letter ? keys[letter - letters] : key;
}

/* A q need not wait, unless the queued keys make it part of a pattern or hold a P. */
static bool may_quit_at_once(const struct fg_state *state)
{
	bool typing = false, prints = false;
	for (size_t i = 0; i < state->queued.count; i++) {
		int key = state->queued.items[i].key;
		prints |= !typing && key == 'P';
		typing = typing ? key != FG_KEY_ENTER && key != FG_KEY_ESCAPE : key == '/';
	}
	return state->mode == FG_MODE_BROWSE && !typing && !(prints && state->scene);
}

/* A key means the same however early it comes: before the first tree, or right after a key that
 * changes it. */
static bool must_wait(const struct fg_state *state, int key)
{
	if (key == 'q' && may_quit_at_once(state))
		return false;
	if (state->queued.count)
		return true;
	if (!state->scene)
		return state->mode == FG_MODE_BROWSE && key != '?' && key != 'w' && key != 'P';
	return fg_state_is_waiting(state) &&
	       (state->reshaping || state->tab == FG_TAB_TOP || key == 'n' || key == 'N');
}

void fg_state_handle(struct fg_state *state, struct fg_event event)
{
	if (state->quit)
		return;
	if (must_wait(state, event.key)) {
		state->out_of_memory |= !FG_PUSH(&state->queued, event);
		return;
	}
	if (event.key != FG_KEY_RELEASE)
		state->message.len = 0;
	if (state->mode == FG_MODE_SEARCH) {
		type_pattern(state, event.key);
		return;
	}
	event.key = without_vi(event.key);
	if (state->mode == FG_MODE_RANGE)
		choose_range(state, event);
	else if (state->mode == FG_MODE_HELP || state->mode == FG_MODE_WARNINGS)
		scroll_page(state, event.key);
	else
		browse(state, event);
	fg_source_follow(state);
}
