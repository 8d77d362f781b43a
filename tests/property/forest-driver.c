/* forest-driver VIEW FLAGS [STEP PATTERN]...: builds trees through fg.h, for forest.test.js.
 * Each line of stdin is a frame: parent, key, name, extra, and its values of three metrics. Prints
 * a line for each node, an empty line, and the CSV. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fg.h"

enum {
	MAX_FRAMES = 1000,
	MAX_PATTERNS = 100,
	METRICS = 3,
};

static uint32_t parents[MAX_FRAMES];
static uint64_t keys[MAX_FRAMES];
static const char *names[MAX_FRAMES], *extras[MAX_FRAMES];
static double values[METRICS][MAX_FRAMES];

static size_t read_frames(void)
{
	static char lines[MAX_FRAMES][256];
	size_t count = 0;
	for (; count < MAX_FRAMES && fgets(lines[count], sizeof(*lines), stdin); count++) {
		char *rest = lines[count];
		parents[count] = strtol(strsep(&rest, " "), NULL, 10);
		keys[count] = strtoull(strsep(&rest, " "), NULL, 10);
		names[count] = strsep(&rest, " ");
		extras[count] = strsep(&rest, " ");
		if (!extras[count][0])
			extras[count] = NULL;
		for (size_t metric = 0; metric < METRICS; metric++)
			values[metric][count] = strtod(rest, &rest);
	}
	return count;
}

/* The patterns that follow each `step` among the arguments. */
static const char *const *patterns(char **args, const char *step, const char **list)
{
	size_t count = 0;
	for (; args[0] && args[1] && count < MAX_PATTERNS - 1; args += 2)
		if (strcmp(args[0], step) == 0)
			list[count++] = args[1];
	return list;
}

static void print_nodes(const char *direction, const struct fg_nodes *nodes)
{
	for (size_t i = 0; i < nodes->count; i++) {
		printf("%s %d %u", direction, (int)nodes->parents[i], nodes->frames[i]);
		for (size_t metric = 0; metric < METRICS; metric++)
			printf(" %.17g %.17g", nodes->self[metric][i],
			       nodes->cumulative[metric][i]);
		for (size_t j = nodes->member_starts[i]; j < nodes->member_starts[i + 1]; j++)
			printf(" %u", nodes->members[j]);
		putchar('\n');
	}
}

int main(int argc, char **argv)
{
	static const char *lists[5][MAX_PATTERNS];
	if (argc < 3)
		return 2;
	struct fg_trees_opts opts = {
		.size = sizeof(opts),
		.view = strtol(argv[1], NULL, 10),
		.flags = strtol(argv[2], NULL, 10),
		.pivot = patterns(argv + 3, "--pivot", lists[0])[0],
		.hide_frame = patterns(argv + 3, "--hide-frame", lists[1]),
		.show_from = patterns(argv + 3, "--show-from", lists[2]),
		.show_stack = patterns(argv + 3, "--show-stack", lists[3]),
		.hide_stack = patterns(argv + 3, "--hide-stack", lists[4]),
	};
	struct fg_forest forest = {
		.size = sizeof(forest),
		.frame_count = read_frames(),
		.parents = parents,
		.keys = keys,
		.names = names,
		.metric_count = METRICS,
		.metrics = (const char *[]){ "wall", "alloc", "cpu" },
		.values = (const double *[]){ values[0], values[1], values[2] },
		.extra_count = 1,
		.extras = (const char *const *[]){ extras },
	};
	struct fg_trees *trees;
	struct fg_error *err = fg_trees_new(&forest, &opts, &trees);
	if (!err) {
		print_nodes("down", fg_trees_downward(trees));
		print_nodes("up", fg_trees_upward(trees));
		putchar('\n');
		fflush(stdout);
		err = fg_trees_write_csv(trees, STDOUT_FILENO);
	}
	if (err)
		fprintf(stderr, "%s\n", fg_error_message(err));
	fg_trees_free(trees);
	fg_error_free(err);
	return err ? 2 : 0;
}
