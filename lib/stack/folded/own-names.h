/* A worker's own table of frame names, which it fills without a lock. When it commits, its ids
 * become those of the shared table, and each name is looked up there only once. */
#ifndef FG_STACK_FOLDED_OWN_NAMES_H
#define FG_STACK_FOLDED_OWN_NAMES_H

#include "base/intern.h"

/* Ready for use when zeroed. */
struct fg_own_names {
	struct fg_intern names;
	struct fg_ids shared_ids; /* by id in `names`: the shared id plus one, or 0 */
};

/* Writes the ids in `names` of `count` own `frames` to `shared`. False when memory runs out. */
bool fg_own_names_share(struct fg_own_names *own, struct fg_intern *names, const uint32_t *frames,
			size_t count, uint32_t *shared);

/* Forgets all names if they take too much memory. Call it while no own id is in use. */
void fg_own_names_trim(struct fg_own_names *own);

void fg_own_names_release(struct fg_own_names *own);

#endif
