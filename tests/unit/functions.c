#include "check.h"

#include "transform/functions.h"

static const char *const frames[] = {
	"f", "f_[k]", "m`f", "f (a.c:1)", "f (a.c:2:7)_[i]", "f - a.c:3", "f (b.c:1)", "List`1.Add",
};
static const char *const function_names[] = { "f", "m`f", "f (a.c)", "f (b.c)", "List`1.Add" };
static const uint32_t function_of[] = { 0, 0, 1, 2, 2, 2, 3, 4 };

static struct fg_intern frame_table(void)
{
	struct fg_intern table = { 0 };
	for (size_t i = 0; i < FG_COUNT(frames); i++)
		fg_intern(&table, fg_str(frames[i]));
	return table;
}

TEST(a_function_is_module_function_and_file)
{
	struct fg_intern table = frame_table();
	struct fg_functions functions = { .frames = &table };
	struct fg_functions lines = { .frames = &table, .by_line = true };
	for (uint32_t frame = 0; frame < FG_COUNT(frames); frame++) {
		uint32_t function = fg_function_of(&functions, frame);
		CHECK_STR(functions.names.items[function], function_names[function_of[frame]]);
	}
	uint32_t line = fg_function_of(&lines, 4);
	CHECK_STR(lines.names.items[line], "f (a.c:2)");
	fg_functions_release(&functions);
	fg_functions_release(&lines);
	fg_intern_release(&table);
}

static void add_to_model(struct fg_cost *model, const struct fg_stack *stack, bool callers)
{
	bool seen[FG_COUNT(function_names)] = { 0 };
	for (uint32_t i = 0; i < stack->depth; i++)
		seen[function_of[stack->frames[i]]] = true;
	for (size_t function = 0; function < FG_COUNT(seen); function++) {
		model[function].total += seen[function] * stack->weight;
		model[function].total_before += seen[function] * stack->before;
	}
	uint32_t leaf = function_of[stack->frames[callers ? 0 : stack->depth - 1]];
	model[leaf].self += stack->weight;
	model[leaf].self_before += stack->before;
}

TEST(a_tally_counts_recursion_once_and_can_be_read_midway)
{
	struct fg_intern table = frame_table();
	struct fg_functions functions = { .frames = &table };
	struct fg_tally tally = { .functions = &functions };
	struct fg_cost model[FG_COUNT(function_names)] = { 0 };
	for (uint32_t frame = 0; frame < FG_COUNT(frames); frame++)
		fg_function_of(&functions, frame);

	uint32_t path[6] = { 0 };
	uint64_t seed = 1;
	for (int line = 1; line <= 1000; line++) {
		struct fg_stack stack = { .frames = path, .differential = true };
		bool callers = line > 500;
		stack.labels = fg_str(callers ? "@side=callers;" : "");
		stack.depth = 1 + check_random(&seed) % FG_COUNT(path);
		stack.weight = check_random(&seed) % 9;
		stack.before = check_random(&seed) % 9;
		for (uint32_t i = check_random(&seed) % stack.depth; i < stack.depth; i++)
			path[i] = check_random(&seed) % FG_COUNT(frames);
		CHECK_OK(fg_tally_add(&tally, &stack));
		add_to_model(model, &stack, callers);
		if (line % 100)
			continue;
		fg_tally_settle(&tally);
		for (uint32_t function = 0; function < FG_COUNT(model); function++) {
			struct fg_cost got = fg_tally_cost(&tally, function),
				       want = model[function];
			CHECK(got.self == want.self && got.self_before == want.self_before);
			CHECK(got.total == want.total && got.total_before == want.total_before);
		}
	}
	fg_tally_release(&tally);
	fg_functions_release(&functions);
	fg_intern_release(&table);
}
