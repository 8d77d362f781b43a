/* Records processes that are running already, without stopping them. */
#ifndef FG_RECORD_ATTACH_H
#define FG_RECORD_ATTACH_H

#include "record/counters.h"

/* The process that `id` stands for: itself, or that of a thread. */
struct fg_error *fg_attach_find(int32_t id, int32_t *pid);

/* Opens and connects the counters of all their threads, and adds to `out` the records that tell
 * what they have mapped and are called. `*start` is when samples began to be kept. */
struct fg_error *fg_attach(struct fg_counters *counters, const struct fg_ids *pids,
			   struct fg_buf *out, uint64_t *start);

#endif
