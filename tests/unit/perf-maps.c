#include "check.h"
#include "format/perf-data/maps.h"

enum {
	ADDRESSES = 4096,
	SPACES = 4,
};

/* The model: for each address, the bias of what was last mapped there, or 0. */
struct space {
	struct fg_perf_maps *maps;
	uint64_t biases[ADDRESSES];
};

static bool agrees(const struct space *space, uint64_t *seed)
{
	struct fg_perf_mapping found = { 0 };
	uint64_t address = check_random(seed), stride = check_random(seed) % 2 ? 1 : ADDRESSES - 1;
	for (int i = 0; i < ADDRESSES; i++) {
		address = (address + stride) % ADDRESSES;
		bool mapped = fg_perf_maps_find(space->maps, address, &found);
		if ((mapped ? found.bias : 0) != space->biases[address])
			return false;
	}
	return true;
}

TEST(spaces_that_share_layers_agree_with_a_table_of_addresses)
{
	static struct space spaces[SPACES];
	uint64_t seed = 1, generations = 0;
	for (uint64_t bias = 1; bias < 6000; bias++) {
		struct space *space = &spaces[check_random(&seed) % SPACES];
		if (bias % 500 == 0 && space != spaces) {
			fg_perf_maps_drop(space->maps);
			*space = spaces[0];
			fg_perf_maps_hold(space->maps);
		}
		uint64_t start = check_random(&seed) % ADDRESSES;
		uint64_t end = start + 1 + check_random(&seed) % (bias % 50 ? 3 : 200);
		struct fg_perf_mapping mapping = { start, FG_MIN(end, ADDRESSES), bias, NULL };
		CHECK_OK(fg_perf_maps_add(&space->maps, &mapping, &generations));
		for (uint64_t address = start; address < mapping.end; address++)
			space->biases[address] = bias;
		if (bias % 7 == 0 && !CHECK(agrees(&spaces[check_random(&seed) % SPACES], &seed)))
			break;
	}
	for (int i = 0; i < SPACES; i++)
		fg_perf_maps_drop(spaces[i].maps);
}

TEST(layers_stay_few_however_many_mappings_come)
{
	struct fg_perf_maps *maps = NULL;
	uint64_t generations = 0;
	for (uint64_t start = 100000; start > 0; start--)
		CHECK_OK(fg_perf_maps_add(
			&maps, &(struct fg_perf_mapping){ .start = start, .end = start + 1 },
			&generations));
	size_t layers = 0, count = 0;
	for (const struct fg_perf_maps *layer = maps; layer; layer = layer->older, layers++)
		count += layer->count;
	CHECK(count == 100000);
	CHECK(layers <= 17);
	fg_perf_maps_drop(maps);
}
