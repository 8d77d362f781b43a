#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

static struct fg_error *read_text(struct fg_profile *profile, const char *text,
				  const struct fg_read_opts *opts)
{
	char path[32];
	int fd = memfd_create("input", 0);
	dprintf(fd, "%s", text);
	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	struct fg_error *err = fg_profile_read(profile, path, opts);
	close(fd);
	return err;
}

static void check_written(const struct fg_profile *profile, const char *expected)
{
	char text[256] = "";
	int fd = memfd_create("output", 0);
	CHECK_OK(fg_profile_write(profile, fd));
	CHECK(pread(fd, text, sizeof(text) - 1, 0) >= 0);
	CHECK_STR(fg_str(text), expected);
	close(fd);
}

static void count_warning(void *count, const char *message)
{
	(void)message;
	++*(int *)count;
}

TEST(files_merge_into_a_profile)
{
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "b 1\na;c 2\n", NULL));
	CHECK_OK(read_text(profile, "b 0.5\n", NULL));
	check_written(profile, "a;c 2\nb 1.5\n");
	fg_profile_free(profile);
}

TEST(counts_tells_a_number_in_a_name_from_a_weight)
{
	struct fg_read_opts opts = { sizeof(opts), .counts = 1 };
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "a;Thread 1 5\nb;Thread 2 7\n", &opts));
	check_written(profile, "a;Thread 1; 5\nb;Thread 2; 7\n");
	opts.counts = 3;
	CHECK_FAILS(read_text(profile, "a 1\n", &opts), "must be 0, 1 or 2");
	fg_profile_free(profile);
}

TEST(a_malformed_line_is_an_error_unless_the_caller_listens)
{
	int warnings = 0;
	struct fg_read_opts opts = { sizeof(opts), .warn = count_warning,
				     .warn_context = &warnings };
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "bad\nb 1\n", &opts));
	CHECK(warnings > 0);

	/* A caller from before the field existed. */
	opts.size = offsetof(struct fg_read_opts, warn);
	CHECK_FAILS(read_text(profile, "a 1\nbad\nc 1\n", &opts), ":2: no weight");
	check_written(profile, "a 1\nb 1\n");
	fg_profile_free(profile);
}

#define LIST(...) ((const char *[]){ __VA_ARGS__ })

static struct fg_error *add(struct fg_profile *profile, struct fg_weighted_stack stack)
{
	stack.size = sizeof(stack);
	return fg_profile_add_stack(profile, &stack);
}

TEST(an_added_stack_merges_with_a_read_one_and_stays_one_line)
{
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "@metric=m;@k=v=w;a;b 1\n", NULL));
	CHECK_OK(add(profile,
		     (struct fg_weighted_stack){ 0, 2, LIST("a", "b"), 0.25, .label_count = 2,
						 .labels = LIST("k=v=w", "metric=m") }));
	CHECK_OK(add(profile,
		     (struct fg_weighted_stack){ 0, 3, LIST("x;y\nz", NULL, ""), .weight = 2 }));
	CHECK_OK(add(profile, (struct fg_weighted_stack){
				      .weight = 3, .label_count = 1, .labels = LIST("k=a;b") }));
	check_written(
		profile,
		"@k=a:b;[unknown] 3\n@metric=m;@k=v=w;a;b 1.25\nx:y z;[unknown];[unknown] 2\n");
	fg_profile_free(profile);
}

TEST(a_bad_stack_is_refused_and_changes_nothing)
{
	const struct {
		struct fg_weighted_stack stack;
		const char *message;
	} cases[] = {
		{ { .weight = -1 }, "negative" },
		{ { .weight = __builtin_nan("") }, "not finite" },
		{ { .weight = 1e30 }, "10^29" },
		{ { .before = 1 }, "must be differential" },
		{ { .differential = 1 }, "cannot be mixed" },
		{ { .frame_count = 1 }, "is NULL" },
		{ { .frame_count = 100001, .frames = LIST("a") }, "100,000 frames" },
		{ { .label_count = 1, .labels = LIST("pid") }, "key=value" },
		{ { .label_count = 1, .labels = LIST("a b=1") }, "key=value" },
		{ { .label_count = 2, .labels = LIST("k=1", "k=2") }, "one key" },
	};
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "a 1\n", NULL));
	for (size_t i = 0; i < FG_COUNT(cases); i++)
		CHECK_FAILS(add(profile, cases[i].stack), cases[i].message);
	check_written(profile, "a 1\n");
	fg_profile_free(profile);
}

static int copy_up_to_c(void *copy, const struct fg_weighted_stack *stack)
{
	CHECK_OK(fg_profile_add_stack(copy, stack));
	return strcmp(stack->frames[0], "c") == 0;
}

TEST(a_walk_gives_whole_stacks_in_order_until_it_is_stopped)
{
	struct fg_profile *profile, *copy;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(fg_profile_new(&copy));
	CHECK_OK(read_text(profile, "d 1 1\nc 0 2.5\n@pid=7;@k=;a;b 3 4\n", NULL));
	CHECK_OK(fg_profile_walk(profile, copy_up_to_c, copy));
	check_written(copy, "@pid=7;@k=;a;b 3 4\nc 0 2.5\n");
	struct fg_trees *trees;
	CHECK_FAILS(fg_profile_trees(profile, NULL, &trees), "differential");
	CHECK(!trees);
	fg_profile_free(profile);
	fg_profile_free(copy);
}

TEST(the_trees_of_a_profile_outlast_it)
{
	struct fg_trees_opts opts = { sizeof(opts), FG_PIVOT, .pivot = "^p$",
				      .hide_frame = LIST("^h$", NULL) };
	struct fg_profile *profile;
	struct fg_trees *trees;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile,
			   "@metric=size;@unit=bytes;a;h;p;q 8\n@metric=n;@pid=1;a;p 1\n"
			   "@metric=n;@pid=2;a;p 2\n@metric=n;a;z 5\n@metric=n;b;p 0\n",
			   NULL));
	CHECK_OK(fg_profile_trees(profile, &opts, &trees));
	fg_profile_free(profile);
	const struct fg_nodes *down = fg_trees_downward(trees), *up = fg_trees_upward(trees);
	if (CHECK(down->count == 2 && up->count == 2)) {
		const char *unit;
		CHECK_STR(fg_str(fg_trees_metric(trees, 0, &unit)), "n");
		CHECK(unit && !*unit);
		CHECK_STR(fg_str(fg_trees_metric(trees, 1, &unit)), "size");
		CHECK_STR(fg_str(unit), "bytes");
		CHECK(!fg_trees_metric(trees, 2, NULL));
		CHECK_STR(fg_str(fg_trees_name(trees, down, 1)), "q");
		CHECK_STR(fg_str(fg_trees_name(trees, up, 1)), "a");
		CHECK(down->self[0][0] == 3 && down->self[1][0] == 0 && down->self[1][1] == 8);
		CHECK(up->parents[1] == 0 && up->cumulative[0][1] == 3 && up->self[1][0] == 8);
	}
	fg_trees_free(trees);
}

TEST(sides_that_are_no_butterfly_make_no_tree)
{
	struct fg_profile *profile;
	struct fg_trees *trees;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(fg_profile_trees(profile, NULL, &trees));
	CHECK(fg_trees_downward(trees)->count == 0);
	fg_trees_free(trees);
	CHECK_OK(read_text(profile, "a 1\n@side=callers;a 1\n", NULL));
	CHECK_FAILS(fg_profile_trees(profile, NULL, &trees), "side label");
	fg_profile_free(profile);
}
