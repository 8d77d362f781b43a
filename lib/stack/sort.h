/* Sorts sequences of ids, such as stacks, without comparing their long common prefixes twice. */
#ifndef FG_STACK_SORT_H
#define FG_STACK_SORT_H

#include "stack/stack.h"

struct fg_sort_item {
	const uint32_t *ids;
	uint32_t len; /* at least 1 */
	uint32_t tie; /* orders equal sequences */
	uint32_t line;
	uint32_t shared; /* scratch */
};

/* An id ranks differently as the last of its sequence, because "a" < "a.x" < "a;b". */
static inline size_t fg_rank_index(uint32_t id, bool last)
{
	return (size_t)id * 2 + !last;
}

/* `ranks` is by fg_rank_index, and has no rank twice. False when memory runs out. */
bool fg_sort(struct fg_sort_item *items, size_t count, const uint32_t *ranks);

#endif
