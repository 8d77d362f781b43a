#include "check.h"

#include "stack/tree.h"

enum {
	MAX_TEST_DEPTH = 6,
};

/* In folded text, lines of "a b" and "a.x" sort between "a" and "a;b". */
static const char *const frame_names[] = { "b", "a.x", "a", "a b" };

static void add_random_stacks(struct fg_profile *profile, uint64_t seed)
{
	for (size_t i = 0; i < FG_COUNT(frame_names); i++)
		fg_intern(profile->names, fg_str(frame_names[i]));
	for (int line = 0; line < 200; line++) {
		uint32_t frames[MAX_TEST_DEPTH];
		struct fg_stack stack = { .frames = frames };
		stack.depth = 1 + check_random(&seed) % MAX_TEST_DEPTH;
		stack.weight = 1 + check_random(&seed) % 9;
		for (uint32_t i = 0; i < stack.depth; i++)
			frames[i] = check_random(&seed) % FG_COUNT(frame_names);
		CHECK_OK(fg_profile_add(profile, &stack));
	}
}

/* The model: the weight of the lines that start with a path. */
static fg_weight weight_below(const struct fg_profile *profile, const uint32_t *path,
			      uint32_t depth)
{
	fg_weight sum = 0;
	for (size_t line = 0; line < profile->lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(profile, line);
		if (stack.depth >= depth && memcmp(stack.frames, path, depth * sizeof(*path)) == 0)
			sum += stack.weight;
	}
	return sum;
}

/* A node's children are, in the order of their names, just the paths that weigh enough. */
static void check_node(const struct fg_tree *tree, const struct fg_profile *profile, uint32_t row,
		       fg_weight least)
{
	static const uint32_t by_name[] = { 2, 3, 1, 0 };
	uint32_t path[MAX_TEST_DEPTH + 1] = { 0 }, depth = tree->depth[row], child = row + 1;
	for (uint32_t node = row; node; node = tree->parent[node])
		path[tree->depth[node] - 1] = tree->frame[node];
	fg_weight self = weight_below(profile, path, depth);
	CHECK(tree->total[row] == self);
	for (size_t i = 0; i < FG_COUNT(by_name); i++) {
		path[depth] = by_name[i];
		fg_weight weight = weight_below(profile, path, depth + 1);
		self -= weight;
		if (weight >= least && CHECK(child < tree->end[row])) {
			CHECK(tree->frame[child] == by_name[i] && tree->parent[child] == row);
			child = tree->end[child];
		}
	}
	CHECK(child == tree->end[row]);
	CHECK(tree->self[row] == self);
}

TEST(a_pruned_tree_agrees_with_sums_over_the_lines)
{
	for (uint64_t seed = 1; seed <= 20; seed++) {
		struct fg_intern names = { 0 };
		struct fg_profile profile = { .names = &names };
		add_random_stacks(&profile, seed);
		struct fg_tree tree;
		struct fg_tree_opts opts = { (uint32_t[]){ 0 }, 1, seed };
		CHECK_OK(fg_tree_build(&tree, &profile, &opts));
		for (uint32_t row = 0; row < tree.count; row++)
			check_node(&tree, &profile, row, seed);
		fg_tree_release(&tree);
		fg_profile_release(&profile);
		fg_intern_release(&names);
	}
}
