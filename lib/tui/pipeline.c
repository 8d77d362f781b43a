#include "tui/pipeline.h"

#include "base/text.h"

struct pipeline {
	struct fg_buf *line;
	const struct fg_input *input; /* NULL once a command has taken it */
	bool started;
};

static bool is_bare_word(struct fg_str text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.data[i];
		if (!fg_is_letter(c) && !fg_is_digit(c) && (!c || !strchr("_-+./:,=@", c)))
			return false;
	}
	return text.len;
}

static bool is_clean(struct fg_str text)
{
	while (text.len) {
		uint32_t character = fg_text_next(&text);
		if (character == FG_REPLACEMENT || fg_text_is_control(character))
			return false;
	}
	return true;
}

static void add_word(struct fg_buf *line, struct fg_str text)
{
	fg_buf_putc(line, ' ');
	if (is_bare_word(text)) {
		fg_buf_add(line, text);
		return;
	}
	bool clean = is_clean(text);
	fg_buf_puts(line, clean ? "'" : "$'");
	for (size_t i = 0; i < text.len; i++) {
		unsigned char byte = text.data[i];
		if (!clean && (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\'))
			fg_buf_printf(line, "\\%03o", byte);
		else if (byte == '\'')
			fg_buf_puts(line, "'\\''");
		else
			fg_buf_putc(line, (char)byte);
	}
	fg_buf_putc(line, '\'');
}

static void add_option(struct fg_buf *line, const char *name, struct fg_str value)
{
	if (!value.len)
		return;
	fg_buf_printf(line, " --%s", name);
	add_word(line, value);
}

/* Adds nothing for the first choice, which is the default. */
static void add_choice(struct fg_buf *line, const char *name, const char *choices, unsigned index)
{
	struct fg_str rest = fg_str(choices), choice = { 0 };
	for (unsigned i = 0; index && i <= index; i++)
		fg_str_next(&rest, '|', &choice);
	add_option(line, name, choice);
}

static void start_command(struct pipeline *pipeline, const char *name)
{
	fg_buf_printf(pipeline->line, "%s%s", pipeline->started ? " | " : "", name);
	pipeline->started = true;
	if (pipeline->input && pipeline->input->counts)
		fg_buf_printf(pipeline->line, " --counts %u", pipeline->input->counts);
}

/* The first command takes the files. */
static void end_command(struct pipeline *pipeline, struct fg_str operand)
{
	const struct fg_input *input = pipeline->input;
	size_t count = input ? input->path_count : 0;
	if (count == 1 && strcmp(input->paths[0], "-") == 0)
		count = 0;
	bool dashed = fg_str_starts(operand, "-");
	for (size_t i = 0; i < count; i++)
		dashed |= input->paths[i][0] == '-';
	fg_buf_puts(pipeline->line, dashed ? " --" : "");
	if (operand.len)
		add_word(pipeline->line, operand);
	for (size_t i = 0; i < count; i++)
		add_word(pipeline->line, fg_str(input->paths[i]));
	pipeline->input = NULL;
}

/* A window counts back from the newest line, which the commands before the viewer may drop. */
static void add_time(struct pipeline *pipeline, const struct fg_scene *scene, int64_t window)
{
	const struct fg_query *query = &scene->query;
	struct fg_time_range range = query->time;
	int64_t start = range.given ? range.start : scene->strips.start;
	if (!range.given && !(window && (query->last_filter || query->pivot.pattern.len)))
		return;
	if (window && range.given)
		start = FG_MAX(start, FG_MIN(scene->strips.start, range.end - FG_MICROSECOND));
	start_command(pipeline, "fg-filter");
	fg_buf_puts(pipeline->line, " --time ");
	fg_time_format(pipeline->line, start);
	fg_buf_putc(pipeline->line, ',');
	if (range.given)
		fg_time_format(pipeline->line, range.end);
	end_command(pipeline, fg_str(""));
}

static void add_transforms(struct pipeline *pipeline, const struct fg_query *query)
{
	const struct fg_query_filter *filters[FG_MAX_FILTERS];
	for (size_t i = 0, count = fg_query_filters(query, filters); i < count; i++) {
		enum fg_step step = filters[i]->step;
		start_command(pipeline, "fg-filter");
		fg_buf_puts(pipeline->line, filters[i]->target.literal ? " -Fx" : " -x");
		add_option(pipeline->line,
			   step == FG_HIDE_FRAME  ? "hide-frame"
			   : step == FG_SHOW_FROM ? "show-from"
						  : "show-stack",
			   filters[i]->target.pattern);
		end_command(pipeline, fg_str(""));
	}
	if (query->pivot.pattern.len) {
		start_command(pipeline, "fg-pivot");
		fg_buf_puts(pipeline->line, query->pivot.literal ? " -Fx" : " -x");
		end_command(pipeline, query->pivot.pattern);
	}
	if (query->inverted) {
		start_command(pipeline, "fg-invert");
		fg_buf_puts(pipeline->line, " --mark-side");
		end_command(pipeline, fg_str(""));
	}
}

/* Names the metric, unless no line has one. An empty name chooses the lines without one. */
static void add_metric(struct fg_buf *line, const struct fg_state *state)
{
	const struct fg_series_table *all = &state->scene->series;
	for (size_t i = 0; i < all->count; i++) {
		if (all->items[i].metric.len) {
			fg_buf_puts(line, " --metric");
			add_word(line, fg_state_main_side(state)->series->metric);
			return;
		}
	}
}

static void add_zoom(struct fg_buf *line, const struct fg_state *state)
{
	const struct fg_side *side = fg_state_side(state, state->zoom.side);
	struct fg_buf path = { 0 };
	for (uint32_t row = 0; row != state->zoom.row;) {
		for (row++; side->tree.end[row] <= state->zoom.row;)
			row = side->tree.end[row];
		fg_buf_puts(&path, path.len || side->upward ? ";" : "");
		fg_buf_add(&path, fg_scene_name(state->scene, side->tree.frame[row]));
	}
	add_option(line, "zoom", fg_buf_str(&path));
	line->failed |= path.failed;
	fg_buf_release(&path);
}

/* The commands before the viewer may drop stacks, and it would take the rest for the whole. */
static void add_total_before(struct fg_buf *line, const struct fg_state *state)
{
	const struct fg_side *side = fg_state_main_side(state);
	const fg_weight *whole = fg_state_whole_before(state, side);
	if (whole && (*whole != side->series->total_before || side->opposite != FG_NONE)) {
		fg_buf_puts(line, " --total-before ");
		fg_weight_format(line, *whole);
	}
}

void fg_pipeline_write(struct fg_buf *line, const struct fg_state *state,
		       const struct fg_input *input, int64_t window)
{
	struct pipeline pipeline = { line, input, false };
	/* Other commands would read a recording without the viewer's times and lines. */
	if (state->scene && state->scene->collapsed) {
		start_command(&pipeline, "fg-collapse");
		bool timed = state->scene->strips.end > state->scene->strips.start;
		fg_buf_puts(line, timed ? " --full --labels time --lines" : " --full --lines");
		/* A format may give some metric only when it is named, as a Chrome trace does. */
		if (!state->metric_chosen)
			add_option(line, "metric", fg_str(state->opening.metric));
		end_command(&pipeline, fg_str(""));
	}
	if (state->scene) {
		add_time(&pipeline, state->scene, window);
		add_transforms(&pipeline, &state->scene->query);
	}
	start_command(&pipeline, "fg-view");
	if (window) {
		fg_buf_puts(line, " --window ");
		fg_weight_format(line, window);
	}
	add_choice(line, "tab", FG_TAB_NAMES, state->tab);
	add_choice(line, "sort", FG_ORDER_NAMES, state->query.ranking);
	add_option(line, "search", state->query.search);
	for (size_t i = 0; i < state->opening.source_search.dir_count; i++)
		add_option(line, "source-dir", fg_str(state->opening.source_search.dirs[i]));
	if (fg_state_has_stacks(state)) {
		/* The default depends on where the output goes. */
		if (state->scene->merging.has_lines)
			fg_buf_puts(line, state->scene->query.merged ? " --merge-lines"
								     : " --part-lines");
		add_metric(line, state);
		add_total_before(line, state);
		if (state->tab == FG_TAB_FLAME)
			add_zoom(line, state);
	}
	end_command(&pipeline, fg_str(""));
	fg_buf_putc(line, '\n');
}
