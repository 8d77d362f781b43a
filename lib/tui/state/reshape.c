#include "stack/frame.h"
#include "tui/state/actions.h"

static struct fg_str keep(struct fg_state *state, struct fg_str text)
{
	const char *copy = fg_arena_copy(&state->query_memory, text);
	state->out_of_memory |= !copy;
	return (struct fg_str){ copy, copy ? text.len : 0 };
}

static void reshape(struct fg_state *state, struct fg_query query)
{
	state->out_of_memory |= !FG_PUSH(&state->undo, state->query);
	state->query = query;
	state->version = ++state->versions_used;
	state->reshaping = true;
}

void fg_undo(struct fg_state *state)
{
	if (!state->undo.count) {
		fg_tell(state, "There is nothing to undo.");
		return;
	}
	struct fg_query earlier = state->undo.items[--state->undo.count];
	earlier.search = state->query.search;
	earlier.merged = state->query.merged;
	earlier.ranking = state->query.ranking;
	state->query = earlier;
	state->version = ++state->versions_used;
	state->reshaping = true;
}

static void add_escaped(struct fg_buf *pattern, struct fg_str text)
{
	for (size_t i = 0; i < text.len; i++) {
		if (!text.data[i]) {
			fg_buf_puts(pattern, "\\x00");
			continue;
		}
		if (strchr("\\^$.[]|()?*+{}", text.data[i]))
			fg_buf_putc(pattern, '\\');
		fg_buf_putc(pattern, text.data[i]);
	}
}

/* A pattern cannot tell the frame "app" from the function, module or file of that name. */
static size_t count_namesakes(const struct fg_scene *scene, uint32_t function, bool pivots)
{
	struct fg_str name = scene->functions.names.items[function];
	size_t count = 0;
	for (uint32_t id = 0; id < scene->names.count; id++) {
		struct fg_str text = scene->names.items[id];
		if (fg_scene_function(scene, id) == function ||
		    !memmem(text.data, text.len, name.data, name.len))
			continue;
		struct fg_frame frame = fg_frame_parse(text);
		count += fg_str_equal(frame.function, name) ||
			 (!pivots &&
			  (fg_str_equal(frame.module, name) || fg_str_equal(frame.file, name)));
	}
	return count;
}

/* A function that has one frame is matched by that frame's text, which reads best in a pipeline. */
static struct fg_target target_of(struct fg_state *state, uint32_t function)
{
	const struct fg_scene *scene = state->scene;
	struct fg_str text = { 0 };
	size_t frames = 0;
	for (uint32_t frame = 0; frame < scene->names.count; frame++) {
		if (fg_scene_function(scene, frame) == function) {
			text = scene->names.items[frame];
			frames++;
		}
	}
	struct fg_target target = { .name = keep(state, scene->functions.names.items[function]) };
	target.literal = frames == 1 && !fg_str_find(text, '\0');
	if (target.literal) {
		target.pattern = keep(state, text);
		return target;
	}
	struct fg_frame frame = fg_frame_parse(text);
	struct fg_buf pattern = { 0 };
	add_escaped(&pattern, fg_span(text.data, fg_str_end(frame.function)));
	if (frame.file.len) {
		fg_buf_puts(&pattern, " (\\(|- )");
		add_escaped(&pattern, frame.file);
		fg_buf_puts(&pattern, "(:\\d+)+\\)?");
	}
	fg_buf_puts(&pattern, "(_\\[.\\])?");
	state->out_of_memory |= pattern.failed;
	target.pattern = keep(state, fg_buf_str(&pattern));
	fg_buf_release(&pattern);
	return target;
}

static bool target_selection(struct fg_state *state, bool pivots, struct fg_target *target)
{
	uint32_t function = fg_selected_function(state);
	if (function == FG_NONE) {
		fg_tell(state, "Select a function first.");
		return false;
	}
	*target = target_of(state, function);
	target->namesakes = count_namesakes(state->scene, function, pivots);
	return true;
}

void fg_filter_selection(struct fg_state *state, enum fg_step step)
{
	const struct fg_query_filter *filters[FG_MAX_FILTERS];
	struct fg_query query = state->query;
	struct fg_query_filter filter = { .previous = query.last_filter, .step = step };
	if (fg_query_filters(&query, filters) == FG_MAX_FILTERS) {
		fg_tell(state, "That is the limit of 64 filters; P prints them as a pipeline.");
		return;
	}
	if (!target_selection(state, false, &filter.target))
		return;
	query.last_filter = (const void *)keep(state, FG_KEY(filter)).data;
	reshape(state, query);
}

void fg_pivot_on_selection(struct fg_state *state)
{
	struct fg_query query = state->query;
	if (!target_selection(state, true, &query.pivot))
		return;
	query.inverted = false;
	reshape(state, query);
	if (state->tab == FG_TAB_TOP)
		fg_switch_tab(state, FG_TAB_FLAME);
}

void fg_toggle_inversion(struct fg_state *state)
{
	struct fg_query query = state->query;
	query.inverted = !query.inverted;
	query.pivot = (struct fg_target){ 0 };
	reshape(state, query);
}

void fg_toggle_merging(struct fg_state *state)
{
	if (!state->scene->merging.has_lines) {
		fg_tell(state, "No frame has a source line; a says what it takes.");
		return;
	}
	state->query.merged = !state->query.merged;
	state->version = ++state->versions_used;
	state->reshaping = true;
	fg_tell(state, state->query.merged ? "A frame for each function; L parts its lines."
					   : "A frame for each line; L merges them.");
}

void fg_set_time(struct fg_state *state, struct fg_time_range range)
{
	struct fg_query query = state->query;
	query.time = range;
	if (range.given || state->query.time.given)
		reshape(state, query);
}

void fg_set_search(struct fg_state *state, struct fg_str pattern)
{
	state->query.search = keep(state, pattern);
	state->version = ++state->versions_used;
}

void fg_set_ranking(struct fg_state *state, enum fg_order ranking)
{
	state->query.ranking = ranking;
	state->version = ++state->versions_used;
}
