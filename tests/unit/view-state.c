/* The viewer's state machine, with no terminal and no threads. */
#include "check.h"

#include "tui/draw/draw.h"
#include "tui/scene/walk.h"
#include "tui/state/events.h"
#include "tui/state/list.h"
#include "tui/state/wording.h"

static struct fg_store store;
static struct fg_intern names;
static struct fg_state state;
static struct fg_scene *scene;
static struct fg_buf text;

static void add(const char *labels, const char *frames, uint64_t weight)
{
	uint32_t ids[16];
	struct fg_stack stack = { .labels = fg_str(labels),
				  .frames = ids,
				  .weight = fg_weight_of(weight) };
	for (struct fg_str rest = fg_str(frames), name; fg_str_next(&rest, ';', &name);)
		ids[stack.depth++] = fg_intern(&names, name);
	CHECK_OK(fg_store_add(&store, &stack, &names));
}

static void answer(void)
{
	do {
		struct fg_scene *next;
		struct fg_error *err = fg_scene_start(&store, &state.query, &next);
		err = err ? err : fg_scene_finish(next, 0);
		next->version = state.version;
		if (err) {
			CHECK(fg_state_refuse(&state, fg_error_message(err)));
			fg_error_free(err);
			fg_scene_free(next);
			return;
		}
		fg_state_show(&state, next);
		fg_scene_free(scene);
		scene = next;
	} while (fg_state_is_waiting(&state));
}

static void press(const char *keys)
{
	for (; *keys; keys++)
		fg_state_handle(&state, (struct fg_event){ .key = *keys });
	if (fg_state_is_waiting(&state))
		answer();
}

static struct fg_str name_of(struct fg_node node)
{
	text.len = 0;
	fg_word_node(&state, node, &text);
	return fg_buf_str(&text);
}

static void restart(int64_t window)
{
	fg_state_release(&state);
	fg_scene_free(scene);
	scene = NULL;
	fg_store_release(&store);
	store = (struct fg_store){ .window = window };
	fg_state_init(&state, &(struct fg_opening){ 0 });
	fg_state_resize(&state, 40, 12);
}

static void start_small(void)
{
	restart(0);
	add("", "main;draw;hash", 10);
	add("", "main;work;hash", 40);
	add("", "main;work", 20);
	answer();
}

TEST(moves_stop_at_the_ends)
{
	start_small();
	press("khl");
	CHECK_STR(name_of(state.selected), "all");
	press("jjlll");
	CHECK_STR(name_of(state.selected), "draw");
	press("hhjjj");
	CHECK(fg_side_cost(fg_state_main_side(&state), state.selected.row).total ==
	      fg_weight_of(40));
}

TEST(the_zoom_follows_a_step_out_of_it)
{
	start_small();
	press("jj\rl");
	CHECK_STR(name_of(state.zoom), "draw");
	press("k");
	CHECK_STR(name_of(state.zoom), "main");
}

TEST(keys_typed_ahead_wait_for_the_new_tree_but_q_does_not)
{
	start_small();
	press("ijj");
	CHECK_STR(name_of(state.selected), "work");
	CHECK(fg_level_of(&state, state.selected) == 2);
	fg_state_handle(&state, (struct fg_event){ .key = 'u' });
	fg_state_handle(&state, (struct fg_event){ .key = 'q' });
	CHECK(state.quit);
}

TEST(keys_wait_for_the_first_tree_too)
{
	restart(0);
	press("/q|draw\rn");
	CHECK(!state.quit);
	add("", "main;draw", 1);
	answer();
	CHECK_STR(name_of(state.selected), "draw");
	restart(0);
	press("j/a\rq");
	CHECK(state.quit);
}

TEST(selection_zoom_and_open_rows_survive_a_new_order)
{
	start_small();
	press("jjl\r2\r");
	add("", "main;draw", 1000);
	answer();
	CHECK_STR(name_of(state.selected), "draw");
	CHECK(state.selected.row == 2 && fg_same_node(state.zoom, state.selected));
	CHECK(fg_row_is_open(&state, state.selected));
	CHECK(!fg_row_is_open(&state, (struct fg_node){ 0, 4 }));
}

TEST(a_query_without_an_answer_is_taken_back)
{
	restart(0);
	add("@side=callers;", "a;b", 1);
	answer();
	press("jp");
	CHECK(!state.query.pivot.pattern.len && !state.undo.count && state.message.len);
}

TEST(the_query_after_a_refused_one_has_another_version)
{
	start_small();
	for (const char *key = "/(\r"; *key; key++)
		fg_state_handle(&state, (struct fg_event){ .key = *key });
	uint64_t refused = state.version;
	answer();
	press("i");
	CHECK(state.query.inverted && state.version != refused);
}

TEST(a_window_bounds_the_store)
{
	restart(FG_SECOND);
	for (int i = 0; i < 50000; i++) {
		char labels[32], frames[32];
		snprintf(labels, sizeof(labels), "@time=%d.%02d;", i / 100, i % 100);
		snprintf(frames, sizeof(frames), "f%d;f%d", i / 250, i % 250);
		add(labels, frames, 1);
	}
	answer();
	CHECK(store.events.count < 5000 && store.stacks.lines.count < 5000);
	CHECK(fg_state_main_side(&state)->series->total == fg_weight_of(100));
}

TEST(rows_that_are_only_looked_at_are_not_remembered)
{
	start_small();
	press("2+Gkkkkk");
	CHECK(state.folds.paths.count == 1);
	press("jj\r");
	CHECK_STR(name_of(state.selected), "work");
	CHECK(state.folds.paths.count == 3 && !fg_row_is_open(&state, state.selected));
}

TEST(a_click_selects_the_frame_that_is_drawn_there)
{
	struct fg_painter painter = { 0 };
	start_small();
	for (int x = 0; x < state.width; x++) {
		press("g");
		CHECK_OK(fg_draw(&painter, &state));
		const struct fg_cell *cell = fg_canvas_line(&painter.canvas, 3) + x;
		while (cell->character != '[')
			cell--;
		fg_state_handle(&state, (struct fg_event){ FG_KEY_PRESS, x, 3, x * 1000 });
		CHECK(name_of(state.selected).data[0] == (char)cell[1].character);
	}
	fg_painter_release(&painter);
}

static void add_random_stack(uint64_t *seed)
{
	static const char *const labels[] = { "@time=1;", "@time=2;", "@metric=m;",
					      "@metric=m;@time=3;" };
	char frames[256] = "", *end = frames;
	for (size_t depth = 1 + check_random(seed) % 7; depth; depth--) {
		/* a has no lines, b has no file at hand, and the others have this one. */
		int function = 'a' + (int)(check_random(seed) % 5),
		    line = (int)(check_random(seed) % 3) * 40;
		end += sprintf(end, function == 'a' ? "%c;" : "%c (%s:%d);", function,
			       function == 'b' ? "gone.c" : __FILE__, line);
	}
	const char *label = labels[check_random(seed) % FG_COUNT(labels)];
	add(label, frames, (1 << check_random(seed) % 12) - 1);
}

static bool selection_is_drawn(const struct fg_painter *painter)
{
	struct fg_regions regions = fg_regions_of(&state);
	for (int y = regions.body; y < FG_MIN(regions.body_end, state.height); y++)
		for (int x = 0; x < state.width; x++)
			if (fg_canvas_line(&painter->canvas, y)[x].style.flags & FG_REVERSE)
				return true;
	return false;
}

TEST(after_any_keys_a_move_leaves_the_selection_in_sight)
{
	static const char keys[] = "jjjjkhllgG\r\033*+-123\tnNixfFpuuuumwstT ?/aaaALJK[]<>";
	struct fg_painter painter = { 0 };
	for (uint64_t round = 1; round <= 30; round++) {
		uint64_t seed = round;
		restart(0);
		CHECK(FG_PUSH(&state.warnings,
			      fg_str("a warning with 日本語 and a_word_too_long_for_a_line")));
		for (int step = 0; step < 200; step++) {
			if (step % 40 == 0) {
				for (int i = 0; i < 20; i++)
					add_random_stack(&seed);
				answer();
				int width = 1 + check_random(&seed) % 60;
				fg_state_resize(&state, width, 1 + check_random(&seed) % 20);
			}
			struct fg_event mouse = { FG_KEY_PRESS + check_random(&seed) % 5, 0, 0,
						  step };
			mouse.x = check_random(&seed) % 60;
			mouse.y = check_random(&seed) % 20;
			if (step % 5 == 0)
				fg_state_handle(&state, mouse);
			press((char[]){ keys[check_random(&seed) % strlen(keys)], 0 });
			CHECK_OK(fg_draw(&painter, &state));
			if (step % 7 || state.mode != FG_MODE_BROWSE ||
			    !fg_state_has_stacks(&state) ||
			    !fg_state_main_side(&state)->ranking.count)
				continue;
			press(state.source.whole ? "Aj" : "j");
			struct fg_regions regions = fg_regions_of(&state);
			if (fg_tab_is_hidden(&regions))
				continue;
			CHECK_OK(fg_draw(&painter, &state));
			if (!CHECK(selection_is_drawn(&painter)))
				printf("# round %d, step %d\n", (int)round, step);
		}
	}
	fg_painter_release(&painter);
}
