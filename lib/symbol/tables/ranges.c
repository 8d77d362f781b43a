#include "symbol/tables/ranges.h"

enum {
	DIGIT_BITS = 9, /* three passes sort the code of a 128 MiB file */
	DIGITS = 1 << DIGIT_BITS,
};

struct key {
	uint64_t address;
	size_t index;
};

static uint64_t address_at(const void *items, size_t item_size, size_t index)
{
	return *(const uint64_t *)((const char *)items + index * item_size);
}

static void sort_by_digit(const struct key *from, struct key *to, size_t count, unsigned shift)
{
	size_t next[DIGITS] = { 0 }, total = 0;
	for (size_t i = 0; i < count; i++)
		next[(from[i].address >> shift) % DIGITS]++;
	for (size_t digit = 0; digit < DIGITS; digit++) {
		total += next[digit];
		next[digit] = total - next[digit];
	}
	for (size_t i = 0; i < count; i++)
		to[next[(from[i].address >> shift) % DIGITS]++] = from[i];
}

/* A radix sort that skips the bits in which all addresses agree. Gives `keys` or `spare`. */
static struct key *sort_keys(struct key *keys, struct key *spare, size_t count)
{
	uint64_t varying = 0;
	for (size_t i = 0; i < count; i++)
		varying |= keys[i].address ^ keys[0].address;
	while (varying) {
		unsigned shift = __builtin_ctzll(varying);
		sort_by_digit(keys, spare, count, shift);
		varying &= ~((uint64_t)(DIGITS - 1) << shift);
		struct key *sorted = spare;
		spare = keys;
		keys = sorted;
	}
	return keys;
}

bool fg_sort_by_address(void *items, size_t count, size_t item_size)
{
	size_t ordered = 1;
	while (ordered < count &&
	       address_at(items, item_size, ordered - 1) <= address_at(items, item_size, ordered))
		ordered++;
	if (ordered >= count)
		return true;

	struct key *keys = calloc(count, 2 * sizeof(*keys));
	char *copy = keys ? malloc(count * item_size) : NULL;
	if (!copy) {
		free(keys);
		return false;
	}
	for (size_t i = 0; i < count; i++)
		keys[i] = (struct key){ address_at(items, item_size, i), i };
	const struct key *sorted = sort_keys(keys, keys + count, count);
	memcpy(copy, items, count * item_size);
	for (size_t i = 0; i < count; i++)
		memcpy((char *)items + i * item_size, copy + sorted[i].index * item_size,
		       item_size);
	free(copy);
	free(keys);
	return true;
}

size_t fg_count_up_to(const void *items, size_t count, size_t item_size, uint64_t address)
{
	size_t low = 0, high = count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (address_at(items, item_size, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool fg_ranges_add(struct fg_ranges *ranges, uint64_t start, uint64_t end, uint64_t value)
{
	return end <= start || FG_PUSH(ranges, (struct fg_range){ start, end, 0, value });
}

bool fg_ranges_finish(struct fg_ranges *ranges)
{
	if (!fg_sort_by_address(ranges->items, ranges->count, sizeof(*ranges->items)))
		return false;
	uint64_t reach = 0;
	for (size_t i = 0; i < ranges->count; i++)
		ranges->items[i].reach = reach = FG_MAX(reach, ranges->items[i].end);
	return true;
}

const struct fg_range *fg_ranges_find(const struct fg_ranges *ranges, uint64_t address,
				      const struct fg_range *previous)
{
	const struct fg_range *items = ranges->items;
	size_t left = previous ? (size_t)(previous - items)
			       : fg_count_up_to(items, ranges->count, sizeof(*items), address);
	for (; left && items[left - 1].reach > address; left--)
		if (items[left - 1].end > address)
			return &items[left - 1];
	return NULL;
}
