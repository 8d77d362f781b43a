/* The hash table of this library: it numbers distinct byte strings 0, 1, 2... in the order they
 * first come. Keep whatever belongs to a key in an array beside it. A key may be a struct without
 * padding or an array of integers. Ready for use when zeroed. */
#ifndef FG_BASE_INTERN_H
#define FG_BASE_INTERN_H

#include "base/memory.h"

#define FG_NONE UINT32_MAX

/* An object's bytes as a key. */
#define FG_KEY(object) ((struct fg_str){ (const char *)&(object), sizeof(object) })

struct fg_intern {
	struct fg_str *items; /* by id; the bytes never move, are aligned to 8 and end in a NUL */
	size_t count, capacity;
	struct fg_intern_slot *slots;
	size_t slot_count;
	struct fg_arena arena;
};

/* The id of `key`, which is added if it is new; FG_NONE when memory runs out. */
uint32_t fg_intern(struct fg_intern *table, struct fg_str key);

/* A further id with the bytes of `id`, which no key finds; FG_NONE when memory runs out. */
uint32_t fg_intern_twin(struct fg_intern *table, uint32_t id);

/* The id of `key`, or FG_NONE if it is not there. */
uint32_t fg_intern_find(const struct fg_intern *table, struct fg_str key);

/* All ids in the bytewise order of their keys, for the caller to free; NULL when memory runs out.
 */
uint32_t *fg_intern_sorted(const struct fg_intern *table);

/* Makes an empty table one that has only `items`, whose bytes stay the lender's. Nothing can be
 * added to it or found in it. False when memory runs out. */
bool fg_intern_borrow(struct fg_intern *table, const struct fg_str *items, size_t count);

/* Leaves the table empty and usable. */
void fg_intern_release(struct fg_intern *table);

uint64_t fg_hash(struct fg_str bytes);

#endif
