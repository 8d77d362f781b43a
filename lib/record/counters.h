/* The kernel's counters: one for each event and CPU of each thread that we open. A thread hands
 * them down to the threads and processes that it starts. */
#ifndef FG_RECORD_COUNTERS_H
#define FG_RECORD_COUNTERS_H

#include "base/intern.h"
#include "record/rings.h"

struct fg_counter {
	int fd;
	uint32_t event, ring;
};

/* Set the first two, and zero the rest. */
struct fg_counters {
	const struct fg_events *events;
	const struct fg_rings *rings;

	FG_ARRAY(struct fg_counter) open;
	struct fg_intern ids; /* the kernel's, in the same order */

	/* A thread that started while we attached may have inherited some counters, which nothing
	 * tells, and so gets its own too. Then only the first that is heard from counts. */
	bool may_overlap;
	struct fg_intern places; /* a thread, an event and a ring */
	struct fg_ids heard;	 /* by place: a number in `open` plus 1, or 0 */
};

/* Opens those of a thread. Gives an errno, or 0. Nothing is recorded until they are connected. */
int fg_counters_open(struct fg_counters *counters, int32_t tid);
struct fg_error *fg_counters_connect(const struct fg_counters *counters);

/* Sets `*event` to that of the counter with `id`, which wrote a record on thread `tid`; or to
 * FG_NONE if another counter wrote the same. False when memory runs out. */
bool fg_counters_identify(struct fg_counters *counters, uint64_t id, int32_t tid, uint32_t *event);

/* For a number that a new thread has taken over. */
void fg_counters_forget_thread(struct fg_counters *counters, int32_t tid);

void fg_counters_disable(const struct fg_counters *counters);

/* How many records found no room in a ring; 0 before Linux 6.0. */
uint64_t fg_counters_lost(const struct fg_counters *counters, size_t ring);

void fg_counters_release(struct fg_counters *counters);

#endif
