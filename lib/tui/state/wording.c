#include "tui/state/wording.h"

#include "render/palette.h"
#include "render/terminal.h"
#include "render/units.h"

void fg_word_weight(const struct fg_side *side, fg_weight weight, struct fg_buf *text)
{
	struct fg_unit unit = fg_unit_of(side->series, NULL);
	fg_unit_format(text, &unit, weight);
}

void fg_word_change(const struct fg_state *state, const struct fg_side *side, fg_weight before,
		    fg_weight after, struct fg_buf *text)
{
	const fg_weight *whole = fg_state_whole_before(state, side);
	if (whole) {
		fg_format_change_percent(text, before, after, *whole);
		return;
	}
	fg_buf_puts(text, after > before ? "+" : after < before ? "-" : "");
	fg_word_weight(side, fg_weight_distance(before, after), text);
}

/* "70 to 40 (-30.00% of the whole profile before)". */
static void word_before_and_after(const struct fg_state *state, const struct fg_side *side,
				  fg_weight before, fg_weight after, struct fg_buf *text)
{
	struct fg_unit unit = fg_unit_of(side->series, NULL);
	const fg_weight *whole = fg_state_whole_before(state, side);
	fg_unit_format_change(text, &unit, before, after, whole ? *whole : 0);
}

void fg_word_range(int64_t start, int64_t end, struct fg_buf *text)
{
	fg_time_format(text, start);
	fg_buf_puts(text, " to ");
	fg_time_format(text, end);
	fg_buf_puts(text, " s");
}

void fg_word_node(const struct fg_state *state, struct fg_node node, struct fg_buf *text)
{
	const struct fg_side *side = fg_state_side(state, node.side);
	if (node.row) {
		fg_buf_add(text, fg_scene_name(state->scene, side->tree.frame[node.row]));
		return;
	}
	const struct fg_series *series = side->series;
	fg_buf_add(text, series->metric.len ? series->metric : fg_str("all"));
	if (side->opposite != FG_NONE && state->tab == FG_TAB_FLAME) {
		fg_buf_puts(text, ": callers above, callees below");
	} else if (series->side.len) {
		fg_buf_puts(text, ": ");
		fg_buf_add(text, series->side);
	}
}

static void word_cost(const struct fg_state *state, const struct fg_side *side, const char *title,
		      fg_weight before, fg_weight after, struct fg_buf *text)
{
	fg_buf_puts(text, title);
	if (state->scene->differential) {
		word_before_and_after(state, side, before, after, text);
		return;
	}
	fg_word_weight(side, after, text);
	fg_buf_puts(text, " (");
	fg_format_percent(text, after, side->series->total);
	fg_buf_putc(text, ')');
}

static void word_states(const struct fg_side *side, uint32_t row, struct fg_buf *text)
{
	for (size_t i = 0; side->states && i < FG_STATE_COUNT; i++) {
		fg_weight weight = side->states[row].of[fg_state_legend_order[i]];
		if (!weight)
			continue;
		fg_buf_printf(text, "  %s ", fg_state_legend[i].name);
		fg_format_percent(text, weight, side->tree.total[row]);
	}
}

static void word_selection(const struct fg_state *state, struct fg_buf *name,
			   struct fg_buf *numbers)
{
	const struct fg_side *side = fg_state_main_side(state);
	struct fg_cost cost;
	bool ranked = state->tab == FG_TAB_TOP && side->ranking.count;
	if (ranked) {
		uint32_t function = side->ranking.items[state->rank];
		fg_buf_add(name, state->scene->functions.names.items[function]);
		cost = fg_tally_cost(&side->tally, function);
	} else {
		side = fg_state_side(state, state->selected.side);
		fg_word_node(state, state->selected, name);
		cost = fg_side_cost(side, state->selected.row);
	}
	word_cost(state, side, "  total ", cost.total_before, cost.total, numbers);
	word_cost(state, side, "  self ", cost.self_before, cost.self, numbers);
	if (!ranked)
		word_states(side, state->selected.row, numbers);
}

int fg_word_status(const struct fg_state *state, int most_lines, struct fg_buf *text)
{
	if (!fg_state_has_stacks(state))
		return 1;
	struct fg_buf name = { 0 }, numbers = { 0 }, scratch = { 0 };
	word_selection(state, &name, &numbers);
	/* A wide character may leave the last cell of a line empty. */
	size_t line = FG_MAX(state->width - 1, 1), room = line * most_lines;
	size_t needed = fg_terminal_width(fg_buf_str(&numbers));
	fg_terminal_fit_name(text, fg_buf_str(&name),
			     room > needed + line / 2 ? room - needed : line / 2, &scratch);
	fg_buf_add(text, fg_buf_str(&numbers));
	fg_buf_release(&name);
	fg_buf_release(&numbers);
	fg_buf_release(&scratch);
	return FG_MIN((int)((fg_terminal_width(fg_buf_str(text)) + line - 1) / line), most_lines);
}

static void word_filter(struct fg_buf *text, const char *title, struct fg_str name)
{
	fg_buf_puts(text, text->len ? "  " : "");
	fg_buf_puts(text, title);
	fg_buf_add(text, name);
}

static void word_target(struct fg_buf *text, const char *title, const struct fg_target *target)
{
	word_filter(text, title, target->name);
	if (target->namesakes)
		fg_buf_printf(text, " and %zu namesake%s", target->namesakes,
			      fg_plural(target->namesakes));
}

void fg_word_query(const struct fg_state *state, struct fg_buf *text)
{
	const struct fg_query *query = state->scene ? &state->scene->query : &state->query;
	if (query->search.len) {
		word_filter(text, "/", query->search);
		if (fg_state_has_stacks(state)) {
			const struct fg_side *side = fg_state_main_side(state);
			fg_buf_puts(text, " matches ");
			fg_format_percent(text, side->matched, side->series->total);
			if (side->opposite != FG_NONE) {
				side = fg_state_side(state, side->opposite);
				fg_buf_puts(text, " of callees, ");
				fg_format_percent(text, side->matched, side->series->total);
				fg_buf_puts(text, " of callers");
			}
		}
	}
	if (query->time.given) {
		word_filter(text, "time ", fg_str(""));
		fg_word_range(query->time.start, query->time.end, text);
	}
	const struct fg_query_filter *filters[FG_MAX_FILTERS];
	for (size_t i = 0, count = fg_query_filters(query, filters); i < count; i++) {
		enum fg_step step = filters[i]->step;
		word_target(text,
			    step == FG_HIDE_FRAME  ? "hide "
			    : step == FG_SHOW_FROM ? "from "
						   : "focus ",
			    &filters[i]->target);
	}
	if (query->pivot.pattern.len)
		word_target(text, "pivot ", &query->pivot);
	if (query->inverted)
		word_filter(text, "inverted", fg_str(""));
}

void fg_word_summary(const struct fg_state *state, struct fg_buf *text)
{
	const struct fg_side *side = fg_state_main_side(state);
	const struct fg_series *series = side->series;
	/* A unit such as "samples" may name the metric already. */
	struct fg_str unit = fg_unit_of(series, NULL).name;
	if (!unit.len || (series->metric.len && !fg_str_equal(unit, series->metric))) {
		fg_buf_add(text, series->metric.len ? series->metric : fg_str("total"));
		fg_buf_puts(text, ": ");
	}
	if (state->scene->differential)
		word_before_and_after(state, side, series->total_before, series->total, text);
	else
		fg_word_weight(side, series->total, text);
	fg_weight untimed = fg_strips_untimed(&state->scene->strips, series);
	if (untimed) {
		fg_buf_puts(text, ", no time for ");
		fg_format_percent(text, untimed, series->total);
	}
	const fg_weight *whole = fg_state_whole_before(state, side);
	fg_buf_puts(text, side->vanished ? ", vanished " : "");
	if (side->vanished && whole)
		fg_format_percent(text, side->vanished, *whole);
	else if (side->vanished)
		fg_word_weight(side, side->vanished, text);
	if (state->scene->differential && !whole)
		fg_buf_puts(text, "; --total-before gives percentages");
}
