#include "tui/state/source.h"

#include "stack/frame.h"
#include "tui/state/actions.h"
#include "tui/state/layout.h"

enum {
	WHEEL_LINES = 3,
	SIDEWAYS_CELLS = 8,
};

/* Line 0, the code that the compiler gave no line, has a row only if it weighs something. */
static uint64_t first_line(const struct fg_source_pane *pane)
{
	return pane->positions[0].line ? 1 : 0;
}

size_t fg_source_row_count(const struct fg_source_pane *pane)
{
	return pane->listing.found ? pane->listing.line_count + 1 - first_line(pane) : pane->count;
}

static int compare_lines(const void *line, const void *position)
{
	return FG_COMPARE(*(const uint64_t *)line, ((const struct fg_position *)position)->line);
}

struct fg_source_row fg_source_row(const struct fg_source_pane *pane, size_t row)
{
	uint64_t line = pane->listing.found ? first_line(pane) + row : pane->positions[row].line;
	return (struct fg_source_row){ line, bsearch(&line, pane->positions, pane->count,
						     sizeof(*pane->positions), compare_lines) };
}

static int rows_in_sight(const struct fg_state *state)
{
	struct fg_regions regions = fg_regions_of(state);
	return FG_MAX(regions.status - fg_source_rows_top(state, &regions), 1);
}

static void scroll(struct fg_state *state, int64_t rows)
{
	struct fg_source_pane *pane = &state->source;
	int64_t last = (int64_t)fg_source_row_count(pane) - rows_in_sight(state);
	pane->first_row = FG_MAX(FG_MIN(pane->first_row + rows, last), 0);
}

/* Marks a hot line. It goes to the middle, unless it may stay where it is and is in sight. */
static void show_hot_line(struct fg_state *state, size_t rank, bool may_stay)
{
	struct fg_source_pane *pane = &state->source;
	const struct fg_position *position = pane->hot.items[rank].position;
	int64_t height = rows_in_sight(state);
	int64_t row = pane->listing.found ? (int64_t)(position->line - first_line(pane))
					  : position - pane->positions;
	pane->rank = rank;
	pane->line = position->line;
	if (!may_stay || row < pane->first_row || row >= pane->first_row + height)
		pane->first_row = row - (height - 1) / 2;
	scroll(state, 0);
}

static int compare_heat(const void *a, const void *b)
{
	const struct fg_hot_line *first = a, *second = b;
	return first->heat != second->heat
		       ? FG_COMPARE(second->heat, first->heat)
		       : FG_COMPARE(first->position->line, second->position->line);
}

/* The number of hot lines if `line` is none of them. */
static size_t rank_of(const struct fg_source_pane *pane, uint64_t line)
{
	size_t rank = 0;
	while (rank < pane->count && pane->hot.items[rank].position->line != line)
		rank++;
	return rank;
}

static const char *why_no_lines(const struct fg_state *state, uint32_t function)
{
	const struct fg_scene *scene = state->scene;
	if (!scene->merging.has_lines && !scene->collapsed)
		return "This folded text has no source lines. Give fg-view the recording itself, "
		       "or "
		       "collapse it with fg-collapse --lines.";
	if (!scene->merging.has_lines)
		return "This profile has no source lines; not every profiler writes them. With "
		       "perf, build with -g and give fg-view perf.data itself.";
	if (function == FG_NONE)
		return "Select a function to see its source.";
	if (!fg_heat(state->source.cost))
		return "This function weighs nothing here.";
	return "This function has no source lines. They need debug information: build with -g, or "
	       "see fg-symbols(7) for that of libraries.";
}

static struct fg_error *turn_to(struct fg_state *state, uint32_t function)
{
	struct fg_source_pane *pane = &state->source;
	pane->function = function;
	pane->listing = (struct fg_listing){ 0 };
	pane->count = 0;
	if (function != FG_NONE) {
		pane->cost = fg_annotation_function_cost(&pane->annotation, state->scene, function);
		pane->positions =
			fg_positions_of(&pane->annotation.positions, function, &pane->count);
	}
	if (!pane->count) {
		pane->notice = fg_str(why_no_lines(state, function));
		return NULL;
	}
	if (!FG_RESERVE(&pane->hot, pane->count)) {
		pane->count = 0;
		return fg_error_no_memory();
	}
	for (size_t i = 0; i < pane->count; i++)
		pane->hot.items[i] = (struct fg_hot_line){
			&pane->positions[i],
			fg_heat(fg_line_cost(&pane->annotation, &pane->positions[i]))
		};
	qsort(pane->hot.items, pane->count, sizeof(*pane->hot.items), compare_heat);
	const struct fg_position *last = &pane->positions[pane->count - 1];
	struct fg_error *err =
		fg_listings_get(&pane->listings, last->file, last->line, &pane->listing);
	pane->notice = pane->listing.warning;
	return err;
}

/* Only Flame is zoomed. */
static struct fg_node scope_of(const struct fg_state *state)
{
	if (state->tab == FG_TAB_FLAME && state->zoom.row)
		return state->zoom;
	uint32_t side = state->selected.side;
	return (struct fg_node){ state->tab == FG_TAB_TOP ? fg_scene_main_side(state->scene, side)
							  : side,
				 0 };
}

/* The selected frame if it stands for one line, and else FG_NONE. */
static uint32_t selected_line_frame(const struct fg_state *state)
{
	if (state->scene->query.merged || state->tab == FG_TAB_TOP)
		return FG_NONE;
	return fg_state_tree(state, state->selected)->frame[state->selected.row];
}

void fg_source_follow(struct fg_state *state)
{
	struct fg_source_pane *pane = &state->source;
	if (!pane->open || !fg_state_has_stacks(state))
		return;
	struct fg_node scope = scope_of(state);
	uint32_t function = fg_selected_function(state), frame = selected_line_frame(state);
	bool weighs = !pane->weighed || !fg_same_node(scope, pane->scope);
	bool turns = function != pane->function || frame != pane->frame;
	struct fg_error *err =
		weighs ? fg_annotation_weigh(&pane->annotation, state->scene, scope) : NULL;
	if (weighs || turns) {
		struct fg_error *later = turn_to(state, function);
		state->out_of_memory |= err || later;
		fg_error_free(err);
		fg_error_free(later);
	}
	pane->weighed = true;
	pane->scope = scope;
	pane->frame = frame;
	if (function != pane->placed_for || (turns && frame != FG_NONE))
		pane->moved = false;
	if (!pane->count)
		return;
	bool may_stay = function == pane->placed_for;
	pane->placed_for = function;
	pane->first_cell = may_stay ? pane->first_cell : 0;
	if (pane->moved) {
		pane->rank = rank_of(pane, pane->line);
		scroll(state, 0);
		return;
	}
	size_t rank =
		frame == FG_NONE
			? 0
			: rank_of(pane, fg_frame_parse(state->scene->names.items[frame]).line);
	show_hot_line(state, rank < pane->count ? rank : 0, may_stay);
}

/* Closing forgets the files, so that one that was missing is looked for again. */
static void set_size(struct fg_state *state, bool open, bool whole)
{
	struct fg_source_pane *pane = &state->source;
	pane->open = open;
	pane->whole = whole;
	if (!pane->moved || !open)
		pane->placed_for = FG_NONE;
	if (!open)
		fg_source_forget_files(pane);
	fg_keep_in_sight(state);
}

/* The key as it would be in a pane that has the screen to itself, or 0 if it is not the pane's. */
static int own_key(const struct fg_state *state, struct fg_event event)
{
	struct fg_regions regions = fg_regions_of(state);
	switch (event.key) {
	case 'J':
		return FG_KEY_DOWN;
	case 'K':
		return FG_KEY_UP;
	case '<':
		return FG_KEY_LEFT;
	case '>':
		return FG_KEY_RIGHT;
	case '[':
	case ']':
		return event.key;
	case FG_KEY_PRESS:
	case FG_KEY_WHEEL_UP:
	case FG_KEY_WHEEL_DOWN:
		return event.y >= regions.source ? event.key : 0;
	default:
		return fg_tab_is_hidden(&regions) ? event.key : 0;
	}
}

static bool move(struct fg_state *state, int key)
{
	struct fg_source_pane *pane = &state->source;
	int64_t page = rows_in_sight(state), all = (int64_t)fg_source_row_count(pane);
	if (key == ']' && pane->count)
		show_hot_line(state, pane->rank + 1 < pane->count ? pane->rank + 1 : 0, true);
	else if (key == '[' && pane->count)
		show_hot_line(state, (pane->rank ? pane->rank : pane->count) - 1, true);
	else if (key == FG_KEY_UP || key == FG_KEY_DOWN)
		scroll(state, key == FG_KEY_UP ? -1 : 1);
	else if (key == FG_KEY_WHEEL_UP || key == FG_KEY_WHEEL_DOWN)
		scroll(state, key == FG_KEY_WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
	else if (key == FG_KEY_PAGE_UP || key == FG_KEY_PAGE_DOWN)
		scroll(state, key == FG_KEY_PAGE_UP ? -page : page);
	else if (key == FG_KEY_HOME || key == FG_KEY_END)
		scroll(state, key == FG_KEY_HOME ? -all : all);
	else if (key == FG_KEY_LEFT)
		pane->first_cell -= FG_MIN(pane->first_cell, SIDEWAYS_CELLS);
	else if (key == FG_KEY_RIGHT)
		pane->first_cell += SIDEWAYS_CELLS;
	else
		return key == FG_KEY_PRESS;
	pane->moved = true;
	return true;
}

bool fg_source_event(struct fg_state *state, struct fg_event event)
{
	const struct fg_source_pane *pane = &state->source;
	if (event.key == 'a')
		set_size(state, !pane->open, false);
	else if (event.key == 'A' || (event.key == FG_KEY_ESCAPE && pane->whole))
		set_size(state, true, !pane->whole);
	else
		return pane->open && move(state, own_key(state, event));
	return true;
}

void fg_source_forget_files(struct fg_source_pane *pane)
{
	fg_listings_release(&pane->listings);
	fg_source_forget_weights(pane);
}

void fg_source_forget_weights(struct fg_source_pane *pane)
{
	pane->weighed = false;
	pane->count = 0;
	pane->listing = (struct fg_listing){ 0 };
	pane->notice = fg_str(NULL);
}

void fg_source_pane_release(struct fg_source_pane *pane)
{
	fg_annotation_release(&pane->annotation);
	fg_listings_release(&pane->listings);
	free(pane->hot.items);
}
