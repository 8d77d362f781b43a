#include "check.h"

#include "stack/tree/build.h"

enum {
	MAX_TEST_DEPTH = 6,
};

/* In folded text, lines of "a b" and "a.x" sort between "a" and "a;b". */
static const char *const frame_names[] = { "b", "a.x", "a", "a b" };

static const char *const metric_labels[] = { "@metric=a;", "@metric=b;", "@metric=c;" };

static void add_random_stacks(struct fg_profile *profile, uint64_t seed, unsigned metrics)
{
	for (size_t i = 0; i < FG_COUNT(frame_names); i++)
		fg_intern(profile->names, fg_str(frame_names[i]));
	for (int line = 0; line < 200; line++) {
		uint32_t frames[MAX_TEST_DEPTH];
		struct fg_stack stack = { .frames = frames };
		stack.labels = fg_str(metric_labels[line % metrics]);
		stack.depth = 1 + check_random(&seed) % MAX_TEST_DEPTH;
		stack.weight = 1 + check_random(&seed) % 9;
		for (uint32_t i = 0; i < stack.depth; i++)
			frames[i] = check_random(&seed) % FG_COUNT(frame_names);
		CHECK_OK(fg_profile_add(profile, &stack));
	}
}

/* The model: the weight of the lines that start with a path. */
static fg_weight weight_below(const struct fg_profile *profile, const uint32_t *path,
			      uint32_t depth, uint32_t metric)
{
	fg_weight sum = 0;
	for (size_t line = 0; line < profile->lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(profile, line);
		if (fg_str_is(stack.labels, metric_labels[metric]) && stack.depth >= depth &&
		    memcmp(stack.frames, path, depth * sizeof(*path)) == 0)
			sum += stack.weight;
	}
	return sum;
}

/* A node's children are, in the order of their names, just the paths that weigh enough. */
static void check_node(const struct fg_tree *tree, const struct fg_profile *profile, uint32_t row,
		       uint32_t metric, fg_weight least)
{
	static const uint32_t by_name[] = { 2, 3, 1, 0 };
	uint32_t path[MAX_TEST_DEPTH + 1] = { 0 }, depth = tree->depth[row], child = row + 1;
	for (uint32_t node = row; node; node = tree->parent[node])
		path[tree->depth[node] - 1] = tree->frame[node];
	struct fg_cost cost = fg_tree_metric_cost(tree, row, metric);
	fg_weight self = weight_below(profile, path, depth, metric);
	CHECK(cost.total == self);
	for (size_t i = 0; i < FG_COUNT(by_name); i++) {
		path[depth] = by_name[i];
		self -= weight_below(profile, path, depth + 1, metric);
		fg_weight in_all = 0;
		for (uint32_t each = 0; each < FG_COUNT(metric_labels); each++)
			in_all += weight_below(profile, path, depth + 1, each);
		if (in_all >= least && CHECK(child < tree->end[row])) {
			CHECK(tree->frame[child] == by_name[i] && tree->parent[child] == row);
			child = tree->end[child];
		}
	}
	CHECK(child == tree->end[row]);
	CHECK(cost.self == self);
}

static void check_tree(uint64_t seed, unsigned metrics, fg_weight least)
{
	struct fg_intern names = { 0 };
	struct fg_profile profile = { .names = &names };
	struct fg_series_table table = { 0 };
	struct fg_sides_list list = { 0 };
	struct fg_tree_source source;
	struct fg_tree tree;
	add_random_stacks(&profile, seed, metrics);
	CHECK_OK(fg_series_of_profile(&table, &profile));
	CHECK_OK(fg_sides_list(&list, &table));
	CHECK_OK(fg_tree_source_init(&source, &profile, &table));
	CHECK_OK(fg_tree_build(&tree, &source, list.items, list.count, false, least));
	CHECK(tree.count > 1 && list.count == metrics);
	for (uint32_t row = 0; row < tree.count; row++)
		for (uint32_t metric = 0; metric < metrics; metric++)
			check_node(&tree, &profile, row, metric, least);
	fg_tree_release(&tree);
	fg_tree_source_release(&source);
	free(list.items);
	fg_series_release(&table);
	fg_profile_release(&profile);
	fg_intern_release(&names);
}

TEST(a_pruned_tree_agrees_with_sums_over_the_lines)
{
	for (uint64_t seed = 1; seed <= 20; seed++)
		check_tree(seed, 1, seed);
}

TEST(each_of_several_metrics_agrees_with_sums_over_its_lines)
{
	for (uint64_t seed = 1; seed <= 5; seed++)
		check_tree(seed, FG_COUNT(metric_labels), 1);
}
