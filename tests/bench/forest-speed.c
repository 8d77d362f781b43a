/* forest-speed SHAPE FRAMES: prints the seconds that fg_trees_new takes on a forest made here, and
 * fails unless the trees hold all its weight.
 *   bushy     32 deep at most, in preorder as a profiler would have it
 *   shuffled  the same, in a random order
 *   chain     one stack with a value on every frame, through all four filters and a pivot */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fg.h"

enum {
	NAMES = 5000,
	DEPTH = 32,
};

static size_t count;
static uint32_t *parents, *places;
static uint64_t *keys;
static const char **names;
static double *values;

static void add_frame(size_t frame, size_t parent, unsigned name)
{
	static char texts[NAMES][32];
	if (!texts[name][0])
		snprintf(texts[name], sizeof(*texts), "module::function_%u", name);
	size_t place = places[frame];
	parents[place] = parent == FG_NO_PARENT ? FG_NO_PARENT : places[parent];
	keys[place] = name;
	names[place] = texts[name];
	values[place] = 1;
}

static void make_bushy(void)
{
	size_t path[DEPTH], depth = 0;
	for (size_t frame = 0; frame < count; frame++) {
		while (depth == DEPTH || (depth && random() % 2))
			depth--;
		size_t parent = depth ? path[depth - 1] : FG_NO_PARENT;
		uint64_t caller = depth ? keys[places[parent]] : 0;
		add_frame(frame, parent, (caller * 31 + random() % 8) % NAMES);
		path[depth++] = frame;
	}
}

static void make_chain(void)
{
	for (size_t frame = 0; frame < count; frame++)
		add_frame(frame, frame ? frame - 1 : FG_NO_PARENT, frame % NAMES);
}

static void place_frames(int shuffled)
{
	for (size_t frame = 0; frame < count; frame++) {
		size_t other = shuffled ? random() % (frame + 1) : frame;
		places[frame] = places[other];
		places[other] = frame;
	}
}

static double seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int measure(const struct fg_trees_opts *opts)
{
	struct fg_forest forest = {
		.size = sizeof(forest),
		.frame_count = count,
		.parents = parents,
		.keys = keys,
		.names = names,
		.metric_count = 1,
		.values = (const double *[]){ values },
	};
	struct fg_trees *trees;
	double start = seconds();
	struct fg_error *err = fg_trees_new(&forest, opts, &trees);
	if (err) {
		fprintf(stderr, "%s\n", fg_error_message(err));
		return 2;
	}
	double elapsed = seconds() - start, total = 0;
	const struct fg_nodes *nodes = fg_trees_downward(trees);
	for (size_t i = 0; i < nodes->count; i++)
		total += nodes->parents[i] == FG_NO_PARENT ? nodes->cumulative[0][i] : 0;
	printf("%f %zu\n", elapsed, nodes->count);
	fg_trees_free(trees);
	return total != (double)count;
}

int main(int argc, char **argv)
{
	const struct fg_trees_opts filters = {
		.size = sizeof(filters),
		.view = FG_PIVOT,
		.flags = FG_PIVOT_OUTERMOST,
		.pivot = "_0$",
		.hide_frame = (const char *[]){ "7$", NULL },
		.show_from = (const char *[]){ "_0$", NULL },
		.show_stack = (const char *[]){ "function", NULL },
		.hide_stack = (const char *[]){ "absent", NULL },
	};
	if (argc != 3)
		return 2;
	count = strtoul(argv[2], NULL, 10);
	parents = calloc(count, sizeof(*parents));
	places = calloc(count, sizeof(*places));
	keys = calloc(count, sizeof(*keys));
	names = calloc(count, sizeof(*names));
	values = calloc(count, sizeof(*values));
	if (!parents || !places || !keys || !names || !values)
		return 2;
	int chain = strcmp(argv[1], "chain") == 0;
	place_frames(strcmp(argv[1], "shuffled") == 0);
	(chain ? make_chain : make_bushy)();
	return measure(chain ? &filters : NULL);
}
