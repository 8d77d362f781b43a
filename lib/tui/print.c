/* The flame graph as plain text, for logs. */
#include "base/text.h"
#include "tui/draw.h"
#include "tui/viewer.h"
#include "tui/wording.h"

enum {
	PAGE_HEIGHT = 512,
};

struct reading {
	struct fg_store store;
	struct fg_intern names;
};

struct fg_error *fg_opening_check(const struct fg_state *state, const struct fg_log *log)
{
	uint32_t wing;
	struct fg_error *err = fg_scene_choose(state->scene, state->opening.metric, log, &wing);
	if (!err && state->opening.zoom)
		err = fg_error_new("--zoom: no stack starts with '%s'", state->opening.zoom);
	return err;
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct reading *reading = context;
	return fg_store_add(&reading->store, stack, &reading->names);
}

static struct fg_error *print_page(struct fg_painter *painter, const struct fg_state *state,
				   struct fg_sink *sink)
{
	if (!fg_canvas_clear(&painter->canvas, state->width, PAGE_HEIGHT) ||
	    !fg_draw_flame(painter, state, 0, PAGE_HEIGHT))
		return fg_error_no_memory();
	for (int y = 0; y < PAGE_HEIGHT; y++) {
		size_t before = sink->buf.len;
		fg_canvas_text(&painter->canvas, y, &sink->buf);
		fg_buf_puts(&sink->buf, sink->buf.len > before ? "\n" : "");
	}
	return fg_sink_drain(sink);
}

static struct fg_error *print_graph(struct fg_state *state, struct fg_sink *sink)
{
	struct fg_painter painter = { 0 };
	fg_word_summary(state, &painter.text);
	fg_word_query(state, &painter.text);
	fg_text_clean(&sink->buf, fg_buf_str(&painter.text));
	fg_buf_putc(&sink->buf, '\n');

	const struct fg_wing *wing = fg_state_main_wing(state);
	struct fg_error *err = NULL;
	state->first_level =
		wing->partner == FG_NONE ? 0 : -(int)fg_state_wing(state, wing->partner)->height;
	for (; !err && state->first_level <= (int)wing->height; state->first_level += PAGE_HEIGHT)
		err = print_page(&painter, state, sink);
	fg_painter_release(&painter);
	return err;
}

struct fg_error *fg_viewer_print(const struct fg_input *input, const struct fg_viewer_opts *opts,
				 struct fg_sink *sink, struct fg_viewer_end *end)
{
	struct reading reading = { .store.window = opts->window };
	struct fg_scene *scene = NULL;
	struct fg_state state;
	fg_state_init(&state, &opts->opening);
	state.tab = FG_TAB_FLAME;
	fg_state_resize(&state, opts->width, PAGE_HEIGHT);

	struct fg_error *err =
		fg_folded_read(input, &reading.names, &(struct fg_consumer){ add, NULL, &reading });
	if (!err)
		err = fg_scene_start(&reading.store, &state.query, &scene);
	if (!err)
		err = fg_scene_finish(scene);
	end->had_stacks = !err && scene->wings.count;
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
