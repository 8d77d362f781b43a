/* library FOLDED RESULT: makes every call of fg.h, and behaves as a command does for the sweep. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "fg.h"

struct copy {
	struct fg_profile *profile;
	struct fg_error *error;
};

static void warn(void *context, const char *message)
{
	(void)context;
	fprintf(stderr, "%s\n", message);
}

static int copy_stack(void *context, const struct fg_weighted_stack *stack)
{
	struct copy *copy = context;
	copy->error = fg_profile_add_stack(copy->profile, stack);
	return copy->error != NULL;
}

static struct fg_error *write_trees_of_copy(const struct fg_profile *profile, int fd)
{
	struct fg_trees_opts opts = { sizeof(opts), .view = FG_BOTTOM_UP };
	struct fg_trees *trees = NULL;
	struct copy copy = { 0 };
	struct fg_error *err = fg_profile_new(&copy.profile);
	if (!err)
		err = fg_profile_walk(profile, copy_stack, &copy);
	if (!err)
		err = copy.error ? copy.error : fg_profile_trees(copy.profile, &opts, &trees);
	if (!err)
		err = fg_trees_write_csv(trees, fd);
	fg_trees_free(trees);
	fg_profile_free(copy.profile);
	return err;
}

static struct fg_error *write_profile(const char *path, int fd)
{
	struct fg_read_opts reading = { sizeof(reading), .warn = warn };
	struct fg_render_opts drawing = { sizeof(drawing), .title = "A title", .warn = warn };
	struct fg_profile *profile;
	struct fg_error *err = fg_profile_new(&profile);
	if (!err)
		err = fg_profile_read(profile, path, &reading);
	if (!err)
		err = fg_profile_write(profile, fd);
	if (!err)
		err = fg_profile_write_svg(profile, fd, &drawing);
	if (!err)
		err = write_trees_of_copy(profile, fd);
	fg_profile_free(profile);
	return err;
}

static struct fg_error *write_trees(enum fg_trees_view view, const uint64_t *keys, int fd)
{
	struct fg_forest forest = {
		.size = sizeof(forest),
		.frame_count = 6,
		.parents = (uint32_t[]){ 5, 0, 1, 2, 0, FG_NO_PARENT },
		.keys = keys,
		.names = (const char *[]){ "main", "parse", "new", "malloc", "malloc", NULL },
		.metric_count = 2,
		.metrics = (const char *[]){ "bytes", "calls" },
		.values = (const double *[]){ (double[]){ 0, 0, 8, 300, 100, 0 },
					      (double[]){ 1, 0, 0, 3, 1, 0 } },
		.extra_count = 1,
		.extras = (const char *const *[]){ (const char *[]){ "app", "app", "libstdc++",
								     "libc", "libc", NULL } },
	};
	struct fg_trees_opts opts = {
		.size = sizeof(opts),
		.view = view,
		.pivot = view == FG_PIVOT ? "^malloc$" : NULL,
		.hide_frame = (const char *[]){ "^libstdc", NULL },
		.show_from = (const char *[]){ "main", NULL },
		.show_stack = (const char *[]){ "a", NULL },
		.hide_stack = (const char *[]){ "free", NULL },
	};
	struct fg_trees *trees;
	struct fg_error *err = fg_trees_new(&forest, &opts, &trees);
	if (!err)
		err = fg_trees_write_csv(trees, fd);
	fg_trees_free(trees);
	return err;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 3;
	int draft = memfd_create("draft", 0);
	struct fg_error *err = write_profile(argv[1], draft);
	for (enum fg_trees_view view = FG_TOP_DOWN; !err && view <= FG_PIVOT; view++)
		err = write_trees(view, NULL, draft);
	if (!err)
		err = write_trees(FG_TOP_DOWN, (uint64_t[]){ 1, 2, 3, 4, 4, 6 }, draft);
	if (err) {
		warn(NULL, fg_error_message(err));
		fg_error_free(err);
		return 2;
	}
	off_t size = lseek(draft, 0, SEEK_CUR);
	int result = open(argv[2], O_WRONLY | O_TRUNC);
	return sendfile(result, draft, &(off_t){ 0 }, size) == size ? 0 : 3;
}
