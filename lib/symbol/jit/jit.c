#include "symbol/jit/jit.h"

enum {
	MOST_RECENT = 4096,
};

bool fg_jit_add(struct fg_jit *jit, struct fg_jit_code code, bool of_map)
{
	/* Threads may write slightly out of order. */
	if (jit->codes.count)
		code.time = FG_MAX(code.time, jit->codes.items[jit->codes.count - 1].time);
	return code.name.data && FG_PUSH(&jit->codes, code) &&
	       fg_ranges_add(&jit->recent, code.start, code.start + code.size,
			     jit->codes.count - 1) &&
	       (!of_map || fg_map_tree_add(&jit->tree, code.start, code.size));
}

bool fg_jit_index(struct fg_jit *jit)
{
	struct fg_ranges *all = &jit->ranges, *recent = &jit->recent;
	if (recent->count <= MOST_RECENT)
		return fg_ranges_finish(recent);
	if (!FG_RESERVE(recent, recent->count + all->count))
		return false;
	for (size_t i = 0; i < all->count; i++)
		recent->items[recent->count++] = all->items[i];
	free(all->items);
	*all = *recent;
	*recent = (struct fg_ranges){ 0 };
	return fg_ranges_finish(all);
}

/* Of the codes that were ever at an address. */
struct history {
	const struct fg_jit_code *current, *next; /* the last before a time, and the first after */
	bool renamed;
};

static void consider(struct history *history, const struct fg_jit_code *code, uint64_t time)
{
	const struct fg_jit_code *other = history->current ? history->current : history->next;
	history->renamed |= other && !fg_str_equal(code->name, other->name);
	if (code->time <= time && (!history->current || code > history->current))
		history->current = code;
	if (code->time > time && (!history->next || code < history->next))
		history->next = code;
}

struct fg_jit_match fg_jit_find(const struct fg_jit *jit, uint64_t address, uint64_t time)
{
	struct history history = { 0 };
	const struct fg_ranges *levels[] = { &jit->ranges, &jit->recent };
	for (size_t i = 0; i < FG_COUNT(levels); i++)
		for (const struct fg_range *range = NULL;
		     (range = fg_ranges_find(levels[i], address, range));)
			consider(&history, &jit->codes.items[range->value], time);

	const struct fg_jit_code *current = history.current;
	struct fg_jit_match match = {
		.code = current ? current : history.next, /* it was announced after it first ran */
		.from = current ? current->time : 0,
		.to = history.next ? history.next->time - 1 : UINT64_MAX - 1,
	};
	if (time == FG_JIT_NO_TIME)
		match.from = match.to = time;
	if (current && current->time && (time != FG_JIT_NO_TIME || jit->growing))
		return match;
	if (!jit->tree.nodes.count) {
		match.guessed = history.renamed && time == FG_JIT_NO_TIME;
		return match;
	}
	match.guessed = history.renamed;
	uint32_t first = fg_map_tree_find(&jit->tree, address);
	if (first != FG_NONE && !jit->codes.items[first].time)
		match.code = &jit->codes.items[first];
	else if (match.code && !match.code->time && first == FG_NONE)
		match.code = NULL;
	return match;
}

void fg_jit_release(struct fg_jit *jit)
{
	free(jit->codes.items);
	free(jit->ranges.items);
	free(jit->recent.items);
	free(jit->tree.nodes.items);
	fg_arena_release(&jit->names);
	fg_intern_release(&jit->eh_frames);
	*jit = (struct fg_jit){ .keeps_code = jit->keeps_code };
}
