#include "tui/wording.h"

#include "render/terminal.h"
#include "render/units.h"

void fg_word_weight(const struct fg_wing *wing, fg_weight weight, struct fg_buf *text)
{
	struct fg_unit unit = fg_unit_of(wing->series, NULL);
	fg_unit_format(text, &unit, weight);
}

void fg_word_change(const struct fg_wing *wing, fg_weight before, fg_weight after,
		    struct fg_buf *text)
{
	fg_weight whole = wing->series->total_before;
	fg_buf_puts(text, after > before ? "+" : after < before ? "-" : "");
	if (after && !whole)
		fg_buf_puts(text, "inf%");
	else
		fg_format_percent(text, after > before ? after - before : before - after, whole);
}

void fg_word_range(int64_t start, int64_t end, struct fg_buf *text)
{
	fg_time_format(text, start);
	fg_buf_puts(text, " to ");
	fg_time_format(text, end);
	fg_buf_puts(text, " s");
}

void fg_word_node(const struct fg_state *state, struct fg_place node, struct fg_buf *text)
{
	const struct fg_wing *wing = fg_state_wing(state, node.wing);
	if (node.row) {
		fg_buf_add(text, state->scene->names.items[wing->tree.frame[node.row]]);
		return;
	}
	const struct fg_series *series = wing->series;
	fg_buf_add(text, series->metric.len ? series->metric : fg_str("all"));
	if (wing->partner != FG_NONE && state->tab == FG_TAB_FLAME) {
		fg_buf_puts(text, ": callers above, callees below");
	} else if (series->side.len) {
		fg_buf_puts(text, ": ");
		fg_buf_add(text, series->side);
	}
}

static void word_cost(const struct fg_state *state, const struct fg_wing *wing, const char *title,
		      fg_weight before, fg_weight after, struct fg_buf *text)
{
	fg_buf_puts(text, title);
	fg_word_weight(wing, after, text);
	fg_buf_puts(text, " (");
	fg_format_percent(text, after, wing->series->total);
	if (state->scene->differential) {
		fg_buf_puts(text, "; ");
		fg_word_change(wing, before, after, text);
	}
	fg_buf_putc(text, ')');
}

static void word_selection(const struct fg_state *state, struct fg_buf *name,
			   struct fg_buf *numbers)
{
	const struct fg_wing *wing = fg_state_main_wing(state);
	struct fg_cost cost;
	if (state->tab == FG_TAB_TOP && wing->ranking.count) {
		uint32_t function = wing->ranking.items[state->rank];
		fg_buf_add(name, state->scene->functions.names.items[function]);
		cost = fg_tally_cost(&wing->tally, function);
	} else {
		wing = fg_state_wing(state, state->selected.wing);
		fg_word_node(state, state->selected, name);
		cost = fg_wing_cost(wing, state->selected.row);
	}
	word_cost(state, wing, "  total ", cost.total_before, cost.total, numbers);
	word_cost(state, wing, "  self ", cost.self_before, cost.self, numbers);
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
			const struct fg_wing *wing = fg_state_main_wing(state);
			fg_buf_puts(text, " matches ");
			fg_format_percent(text, wing->matched, wing->series->total);
			if (wing->partner != FG_NONE) {
				wing = fg_state_wing(state, wing->partner);
				fg_buf_puts(text, " of callees, ");
				fg_format_percent(text, wing->matched, wing->series->total);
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
	const struct fg_wing *wing = fg_state_main_wing(state);
	const struct fg_series *series = wing->series;
	if (series->metric.len) {
		fg_buf_add(text, series->metric);
		fg_buf_puts(text, ": ");
	}
	fg_word_weight(wing, series->total, text);
	fg_weight untimed = fg_strips_untimed(&state->scene->strips, series);
	if (untimed) {
		fg_buf_puts(text, ", no time for ");
		fg_format_percent(text, untimed, series->total);
	}
	if (!state->scene->differential)
		return;
	fg_buf_puts(text, ", ");
	fg_word_change(wing, series->total_before, series->total, text);
	if (wing->vanished) {
		fg_buf_puts(text, ", vanished ");
		fg_format_percent(text, wing->vanished, series->total_before);
	}
}
