/* The flame graph as plain text, for logs. */
#include "base/text.h"
#include "tui/draw/draw.h"
#include "tui/state/events.h"
#include "tui/state/wording.h"
#include "tui/viewer.h"

enum {
	ROOMY_HEIGHT = 512, /* enough that the layout leaves no part out */
};

struct reading {
	struct fg_store store;
	struct fg_intern names;
};

struct fg_error *fg_opening_check(const struct fg_state *state, const struct fg_log *log)
{
	uint32_t side;
	struct fg_error *err = fg_scene_choose(state->scene, state->opening.metric, log, &side);
	if (!err && state->opening.zoom)
		err = fg_error_new("--zoom: no stack starts with '%s'", state->opening.zoom);
	if (err || !state->opening.total_before)
		return err;
	if (!state->scene->differential)
		return fg_error_new("--total-before needs differential lines; fg-diff writes them");
	if (!state->opening.metric && state->scene->metrics.count > 1)
		return fg_error_new(
			"--total-before is a weight of one metric; choose it with --metric");
	return NULL;
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct reading *reading = context;
	return fg_store_add(&reading->store, stack, &reading->names);
}

static int compare_levels(const void *a, const void *b)
{
	return FG_COMPARE(((const struct fg_flame_box *)a)->level,
			  ((const struct fg_flame_box *)b)->level);
}

/* With no selection to show, the boxes of a level do not overlap, and their order is free. */
static struct fg_error *print_levels(struct fg_painter *painter, const struct fg_state *state,
				     struct fg_sink *sink)
{
	struct fg_flame_box *box = painter->flame.boxes.items;
	const struct fg_flame_box *end = box + painter->flame.boxes.count;
	qsort(box, end - box, sizeof(*box), compare_levels);
	struct fg_error *err = NULL;
	while (!err && box < end) {
		if (!fg_canvas_clear(&painter->canvas, state->width, 1))
			return fg_error_no_memory();
		for (int level = box->level; box < end && box->level == level; box++)
			fg_draw_box(painter, state, box, 0);
		fg_canvas_text(&painter->canvas, 0, &sink->buf);
		fg_buf_putc(&sink->buf, '\n');
		err = fg_sink_drain(sink);
	}
	return err;
}

static struct fg_error *print_graph(struct fg_state *state, struct fg_sink *sink)
{
	struct fg_painter painter = { 0 };
	fg_word_summary(state, &painter.text);
	fg_word_query(state, &painter.text);
	fg_text_clean(&sink->buf, fg_buf_str(&painter.text));
	fg_buf_putc(&sink->buf, '\n');

	const struct fg_side *side = fg_state_main_side(state);
	state->first_level =
		side->opposite == FG_NONE ? 0 : -(int)fg_state_side(state, side->opposite)->height;
	struct fg_error *err =
		fg_flame_layout(state, (int)side->height + 1 - state->first_level, &painter.flame)
			? print_levels(&painter, state, sink)
			: fg_error_no_memory();
	fg_painter_release(&painter);
	return err;
}

struct fg_error *fg_viewer_print(const struct fg_input *input, const struct fg_viewer_opts *opts,
				 struct fg_sink *sink, struct fg_viewer_end *end)
{
	struct reading reading = { .store = { .window = opts->window, .facts = input->facts } };
	struct fg_scene *scene = NULL;
	struct fg_state state;
	fg_state_init(&state, &opts->opening);
	if (state.tab != FG_TAB_FLAME || opts->opening.ranking != FG_ORDER_SELF)
		fg_warn(input->log, "--tab and --sort need a terminal; fg-report prints tables");
	state.tab = FG_TAB_FLAME;
	fg_state_resize(&state, opts->width, ROOMY_HEIGHT);

	struct fg_error *err =
		fg_input_read(input, &reading.names, &(struct fg_consumer){ add, NULL, &reading });
	if (!err)
		err = fg_scene_start(&reading.store, &state.query, &scene);
	if (!err)
		err = fg_scene_finish(scene, input->threads);
	end->had_stacks = !err && scene->sides.count;
	if (end->had_stacks) {
		fg_state_show(&state, scene);
		err = fg_opening_check(&state, input->log);
		if (!err)
			err = print_graph(&state, sink);
	}
	fg_state_release(&state);
	fg_scene_free(scene);
	fg_store_release(&reading.store);
	fg_intern_release(&reading.names);
	return err;
}
