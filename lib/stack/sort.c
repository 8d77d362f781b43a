/* A merge sort in which each item remembers how much it shares with the one before it. Of two
 * candidates, the one that shares more with the last item placed is the lesser, so most steps never
 * look at the ids. */
#include "stack/sort.h"

static uint32_t rank_at(const struct fg_sort_item *item, uint32_t place, const uint32_t *ranks)
{
	return ranks[fg_rank_index(item->ids[place], place == item->len - 1)];
}

/* Compares two items that share at least `*shared` ids, and raises that to all they share, short of
 * the last id of either. */
static bool comes_first(const struct fg_sort_item *a, const struct fg_sort_item *b,
			uint32_t *shared, const uint32_t *ranks)
{
	uint32_t known = *shared;
	*shared +=
		fg_common_ids(a->ids + known, b->ids + known, FG_MIN(a->len, b->len) - 1 - known);
	uint32_t rank_a = rank_at(a, *shared, ranks), rank_b = rank_at(b, *shared, ranks);
	return rank_a != rank_b ? rank_a < rank_b : a->tie <= b->tie;
}

static void merge(struct fg_sort_item *left, struct fg_sort_item *middle, struct fg_sort_item *end,
		  struct fg_sort_item *out, const uint32_t *ranks)
{
	struct fg_sort_item *right = middle;
	while (left < middle && right < end) {
		bool take_left = left->shared > right->shared;
		if (left->shared == right->shared) {
			uint32_t shared = left->shared;
			take_left = comes_first(left, right, &shared, ranks);
			(take_left ? right : left)->shared = shared;
		}
		*out++ = take_left ? *left++ : *right++;
	}
	memcpy(out, left, (middle - left) * sizeof(*out));
	memcpy(out + (middle - left), right, (end - right) * sizeof(*out));
}

bool fg_sort(struct fg_sort_item *items, size_t count, const uint32_t *ranks)
{
	struct fg_sort_item *spare = fg_calloc(count, sizeof(*spare));
	if (!spare)
		return false;
	for (size_t i = 0; i < count; i++)
		items[i].shared = 0;
	struct fg_sort_item *from = items, *to = spare;
	for (size_t run = 1; run < count; run *= 2) {
		for (size_t start = 0; start < count; start += 2 * run)
			merge(from + start, from + FG_MIN(start + run, count),
			      from + FG_MIN(start + 2 * run, count), to + start, ranks);
		struct fg_sort_item *merged = to;
		to = from;
		from = merged;
	}
	if (from != items)
		memcpy(items, from, count * sizeof(*items));
	free(spare);
	return true;
}
