#include "base/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct fg_intern_slot {
	uint32_t hash;
	uint32_t id_plus_one; /* 0 in a free slot */
};

uint64_t fg_hash(struct fg_str bytes)
{
	return XXH3_64bits(bytes.data, bytes.len);
}

/* The slot that holds `key`, or the free one where it belongs. */
static inline struct fg_intern_slot *probe(const struct fg_intern *table, struct fg_str key,
					   uint32_t hash)
{
	size_t mask = table->slot_count - 1;
	for (size_t i = hash & mask;; i = (i + 1) & mask) {
		struct fg_intern_slot *slot = &table->slots[i];
		if (!slot->id_plus_one ||
		    (slot->hash == hash && fg_str_equal(table->items[slot->id_plus_one - 1], key)))
			return slot;
	}
}

static bool double_slots(struct fg_intern *table)
{
	size_t count = table->slot_count ? table->slot_count * 2 : 64;
	struct fg_intern_slot *slots = count <= UINT32_MAX ? calloc(count, sizeof(*slots)) : NULL;
	if (!slots)
		return false;
	for (size_t i = 0; i < table->slot_count; i++) {
		if (!table->slots[i].id_plus_one)
			continue;
		size_t place = table->slots[i].hash & (count - 1);
		while (slots[place].id_plus_one)
			place = (place + 1) & (count - 1);
		slots[place] = table->slots[i];
	}
	free(table->slots);
	table->slots = slots;
	table->slot_count = count;
	return true;
}

uint32_t fg_intern(struct fg_intern *table, struct fg_str key)
{
	if (table->count * 2 >= table->slot_count && !double_slots(table))
		return FG_NONE;
	uint32_t hash = fg_hash(key);
	struct fg_intern_slot *slot = probe(table, key, hash);
	if (!slot->id_plus_one) {
		struct fg_str copy = { fg_arena_copy(&table->arena, key), key.len };
		if (!copy.data || !FG_PUSH(table, copy))
			return FG_NONE;
		*slot = (struct fg_intern_slot){ hash, table->count };
	}
	return slot->id_plus_one - 1;
}

uint32_t fg_intern_twin(struct fg_intern *table, uint32_t id)
{
	return FG_PUSH(table, table->items[id]) ? table->count - 1 : FG_NONE;
}

uint32_t fg_intern_find(const struct fg_intern *table, struct fg_str key)
{
	return table->count ? probe(table, key, fg_hash(key))->id_plus_one - 1 : FG_NONE;
}

static int compare_keys(const void *a, const void *b, void *keys)
{
	const struct fg_str *items = keys;
	return fg_str_compare(items[*(const uint32_t *)a], items[*(const uint32_t *)b]);
}

uint32_t *fg_intern_sorted(const struct fg_intern *table)
{
	uint32_t *ids = fg_calloc(table->count, sizeof(*ids));
	if (!ids)
		return NULL;
	for (size_t id = 0; id < table->count; id++)
		ids[id] = id;
	qsort_r(ids, table->count, sizeof(*ids), compare_keys, table->items);
	return ids;
}

bool fg_intern_borrow(struct fg_intern *table, const struct fg_str *items, size_t count)
{
	if (!FG_RESERVE(table, count + 1))
		return false;
	for (; table->count < count; table->count++)
		table->items[table->count] = items[table->count];
	return true;
}

void fg_intern_release(struct fg_intern *table)
{
	free(table->items);
	free(table->slots);
	fg_arena_release(&table->arena);
	*table = (struct fg_intern){ 0 };
}
