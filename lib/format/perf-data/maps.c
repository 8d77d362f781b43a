#include "format/perf-data/maps.h"

#include <stdlib.h>

enum {
	SMALL_COUNT = 64, /* copying so many costs less than another layer to search */
};

struct fg_perf_maps *fg_perf_maps_hold(struct fg_perf_maps *maps)
{
	if (maps)
		atomic_fetch_add_explicit(&maps->holders, 1, memory_order_relaxed);
	return maps;
}

void fg_perf_maps_drop(struct fg_perf_maps *maps)
{
	while (maps && !--maps->holders) {
		struct fg_perf_maps *older = maps->older;
		free(maps);
		maps = older;
	}
}

static struct fg_perf_maps *new_layer(size_t room, struct fg_perf_maps *older)
{
	struct fg_perf_maps *layer = malloc(sizeof(*layer) + room * sizeof(*layer->items));
	if (layer)
		*layer = (struct fg_perf_maps){ .holders = 1, .older = fg_perf_maps_hold(older) };
	return layer;
}

/* Copies what lies in [start, end) of `from`, whose items before `*next` lie lower. */
static void copy_between(struct fg_perf_maps *to, const struct fg_perf_maps *from, size_t *next,
			 uint64_t start, uint64_t end)
{
	for (; *next < from->count && from->items[*next].start < end; ++*next) {
		struct fg_perf_mapping part = from->items[*next];
		part.start = FG_MAX(part.start, start);
		part.end = FG_MIN(part.end, end);
		if (part.start < part.end)
			to->items[to->count++] = part;
		if (from->items[*next].end > end)
			return;
	}
}

/* One layer in place of `top` and the one below it. Each of its mappings may split an older one. */
static struct fg_perf_maps *merge(const struct fg_perf_maps *top)
{
	const struct fg_perf_maps *below = top->older;
	struct fg_perf_maps *merged = new_layer(below->count + 2 * top->count, below->older);
	if (!merged)
		return NULL;
	size_t next = 0;
	uint64_t gap = 0;
	for (size_t i = 0; i < top->count; i++) {
		copy_between(merged, below, &next, gap, top->items[i].start);
		merged->items[merged->count++] = top->items[i];
		gap = top->items[i].end;
	}
	copy_between(merged, below, &next, gap, UINT64_MAX);
	return merged;
}

struct fg_error *fg_perf_maps_add(struct fg_perf_maps **maps, const struct fg_perf_mapping *mapping,
				  uint64_t *generations)
{
	struct fg_perf_maps *top = new_layer(1, *maps);
	if (top)
		top->items[top->count++] = *mapping;
	while (top && top->older && top->older->count <= FG_MAX(2 * top->count, SMALL_COUNT)) {
		struct fg_perf_maps *merged = merge(top);
		fg_perf_maps_drop(top);
		top = merged;
	}
	if (!top)
		return fg_error_no_memory();
	top->generation = ++*generations;
	fg_perf_maps_drop(*maps);
	*maps = top;
	return NULL;
}

bool fg_perf_maps_find(const struct fg_perf_maps *maps, uint64_t address,
		       struct fg_perf_mapping *found)
{
	if (found->start <= address && address < found->end)
		return true;
	for (uint64_t low = 0, high = UINT64_MAX; maps; maps = maps->older) {
		const struct fg_perf_mapping *near = maps->items;
		for (size_t left = maps->count; left > 1; left -= left / 2)
			near += near[left / 2].start <= address ? left / 2 : 0;
		if (address < near->start) {
			high = FG_MIN(high, near->start);
		} else if (address < near->end) {
			*found = *near;
			found->start = FG_MAX(near->start, low);
			found->end = FG_MIN(near->end, high);
			return true;
		} else {
			low = FG_MAX(low, near->end);
			if (near + 1 < maps->items + maps->count)
				high = FG_MIN(high, near[1].start);
		}
	}
	return false;
}

uint64_t fg_perf_maps_end(const struct fg_perf_maps *maps)
{
	uint64_t end = 0;
	for (; maps; maps = maps->older)
		end = FG_MAX(end, maps->items[maps->count - 1].end);
	return end;
}
