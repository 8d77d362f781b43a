/* The edges of the forest API. tests/property has its ordinary cases. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

#define ROOT FG_NO_PARENT
#define PATTERNS(...) ((const char *[]){ __VA_ARGS__, NULL })

enum {
	DEEP = 300000,
};

static uint32_t parents[DEEP];
static const char *names[DEEP];
static double values[DEEP];
static const double *columns[] = { values, values };

/* One stack of frames named "f", each with the value 1. */
static struct fg_forest chain(size_t count)
{
	for (size_t i = 0; i < count; i++) {
		parents[i] = i ? i - 1 : ROOT;
		names[i] = "f";
		values[i] = 1;
	}
	return (struct fg_forest){ .size = sizeof(struct fg_forest),
				   .frame_count = count,
				   .parents = parents,
				   .names = names,
				   .metric_count = 1,
				   .values = columns };
}

static void check_refused(const struct fg_forest *forest, struct fg_trees_opts opts,
			  const char *message)
{
	struct fg_trees *trees;
	opts.size = sizeof(opts);
	CHECK_FAILS(fg_trees_new(forest, &opts, &trees), message);
	CHECK(!trees);
}

static struct fg_trees *trees_of(const struct fg_forest *forest, struct fg_trees_opts opts)
{
	struct fg_trees *trees;
	opts.size = sizeof(opts);
	CHECK_OK(fg_trees_new(forest, &opts, &trees));
	return trees;
}

/* Frees the trees. */
static void check_csv(struct fg_trees *trees, const char *rows)
{
	char text[256] = "";
	int fd = memfd_create("rows", 0);
	CHECK_OK(fg_trees_write_csv(trees, fd));
	CHECK(pread(fd, text, sizeof(text) - 1, 0) >= 0);
	struct fg_str written = fg_str(text);
	CHECK(fg_str_drop_prefix(&written, "id,parentId,depth,name,selfValue,cumulativeValue\n"));
	CHECK_STR(written, rows);
	close(fd);
	fg_trees_free(trees);
}

TEST(bad_values_are_errors_even_where_no_root_is_reached)
{
	struct fg_forest forest = chain(3);
	struct fg_trees_opts opts = { 0 };
	values[1] = values[2] = 6e28;
	check_refused(&forest, opts, "frame 2: a weight reaches the limit");
	parents[2] = 2;
	values[2] = -1e-20;
	check_refused(&forest, opts, "frame 2: its value of metric 0 is negative");
	values[2] = NAN;
	check_refused(&forest, opts, "is not finite");
	values[2] = INFINITY;
	check_refused(&forest, opts, "is not finite");
}

TEST(bad_columns_and_options_are_errors)
{
	struct fg_forest forest = chain(1);
	check_refused(&forest, (struct fg_trees_opts){ .view = FG_PIVOT }, "needs a pivot");
	check_refused(&forest, (struct fg_trees_opts){ .pivot = "f" }, "needs the view");
	check_refused(&forest, (struct fg_trees_opts){ .view = 3 }, "unknown view");
	check_refused(&forest, (struct fg_trees_opts){ .flags = 16 }, "unknown flags");
	check_refused(&forest, (struct fg_trees_opts){ .show_from = PATTERNS("(") }, "show-from");
	forest.metric_count = 2;
	check_refused(&forest, (struct fg_trees_opts){ 0 }, "needs a name");
	forest.metrics = PATTERNS("cpu", "cpu");
	check_refused(&forest, (struct fg_trees_opts){ 0 }, "two metrics are named 'cpu'");
	forest.names = NULL;
	check_refused(&forest, (struct fg_trees_opts){ 0 }, "a column of the forest is NULL");
	forest.size = 0;
	check_refused(&forest, (struct fg_trees_opts){ 0 }, "set its size");
}

TEST(a_later_caller_works_until_it_sets_a_new_field)
{
	struct fg_forest forest = chain(1);
	struct {
		struct fg_trees_opts opts;
		uint64_t new_field;
	} later = { .opts.size = sizeof(later) };
	struct fg_trees *trees;
	CHECK_OK(fg_trees_new(&forest, &later.opts, &trees));
	fg_trees_free(trees);
	later.new_field = 1;
	CHECK_FAILS(fg_trees_new(&forest, &later.opts, &trees), "does not know");
}

TEST(an_empty_forest_has_empty_trees)
{
	struct fg_forest forest = { .size = sizeof(forest), .metric_count = 1 };
	struct fg_trees *trees =
		trees_of(&forest, (struct fg_trees_opts){ .view = FG_PIVOT, .pivot = "f" });
	CHECK(!fg_trees_downward(trees)->count && !fg_trees_upward(trees)->member_starts[0]);
	check_csv(trees, "");
}

TEST(without_keys_names_merge_and_outlive_the_forest)
{
	char name[] = "a;\"b\"";
	struct fg_forest forest = chain(4);
	parents[2] = ROOT;
	names[0] = name;
	names[1] = NULL;
	names[2] = "a;\"b\"";
	names[3] = "";
	values[1] = 0.1;
	values[3] = 0.2;
	struct fg_trees *trees = trees_of(&forest, (struct fg_trees_opts){ 0 });
	name[0] = 'x';
	CHECK(fg_trees_downward(trees)->self[0][1] == 0.3);
	CHECK_FAILS(fg_trees_write_csv(trees, -1), "Bad file descriptor");
	check_csv(trees, "0,-1,1,\"a;\"\"b\"\"\",2,2.3\n1,0,2,[unknown],0.3,0.3\n");
}

TEST(a_deep_forest_is_filtered_and_split)
{
	struct fg_forest forest = chain(DEEP);
	names[1] = "hidden";
	names[DEEP / 3] = "middle";
	struct fg_trees_opts opts = { .view = FG_PIVOT,
				      .pivot = "middle",
				      .hide_frame = PATTERNS("hidden"),
				      .show_stack = PATTERNS("f", "middle") };
	struct fg_trees *trees = trees_of(&forest, opts);
	const struct fg_nodes *down = fg_trees_downward(trees), *up = fg_trees_upward(trees);
	CHECK(down->count == DEEP - DEEP / 3 && down->cumulative[0][0] == (double)down->count);
	CHECK(up->count == DEEP / 3 && up->frames[up->count - 1] == 0);
	fg_trees_free(trees);
}

TEST(an_upward_tree_is_refused_only_if_it_is_too_large_once_merged)
{
	struct fg_forest forest = chain(DEEP);
	struct fg_trees_opts opts = { .view = FG_BOTTOM_UP };
	check_refused(&forest, opts, "over the limit of 500 million");

	/* Many calls at the end of one deep stack. */
	const size_t depth = DEEP / 2;
	for (size_t i = 0; i < depth; i++) {
		values[i] = 0;
		parents[depth + i] = depth - 1;
	}
	struct fg_trees *trees = trees_of(&forest, opts);
	CHECK(fg_trees_upward(trees)->count == depth + 1);
	fg_trees_free(trees);
}
