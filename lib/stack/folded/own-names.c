#include "stack/folded/own-names.h"

#include "io/blocks.h"

bool fg_own_names_share(struct fg_own_names *own, struct fg_intern *names, const uint32_t *frames,
			size_t count, uint32_t *shared)
{
	if (!FG_EXTEND(&own->shared_ids, own->names.count))
		return false;
	uint32_t *known = own->shared_ids.items;
	for (size_t i = 0; i < count; i++) {
		uint32_t frame = frames[i], id = known[frame];
		if (!id) {
			id = known[frame] = fg_intern(names, own->names.items[frame]) + 1;
			if (!id)
				return false;
		}
		shared[i] = id - 1;
	}
	return true;
}

void fg_own_names_trim(struct fg_own_names *own)
{
	if (own->names.arena.total > FG_WORKER_CACHE_SIZE)
		fg_own_names_release(own);
}

void fg_own_names_release(struct fg_own_names *own)
{
	fg_intern_release(&own->names);
	free(own->shared_ids.items);
	own->shared_ids = (struct fg_ids){ 0 };
}
