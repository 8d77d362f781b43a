/* The buffers that the kernel writes records to, one or two for each CPU. They belong to idle
 * counters on our own thread, so that they outlast any thread that is sampled. */
#ifndef FG_RECORD_RINGS_H
#define FG_RECORD_RINGS_H

#include "record/events.h"

/* Copies of stacks fill a ring fast, and one lost switch leaves every thread's state in doubt. So
 * where waits are sampled, the records that track threads have a ring of their own. */
enum fg_ring_use {
	FG_RING_ALL,
	FG_RING_SAMPLES,
	FG_RING_TRACKING,
};

struct fg_ring {
	int cpu, fd; /* poll finds it readable each time that an eighth has been filled */
	enum fg_ring_use use;
	struct perf_event_mmap_page *control;
	size_t size;
	uint64_t head, tail;   /* of what is being read */
	bool was_full;	       /* when it last held anything */
	uint64_t throttled_at; /* 0 if it is not throttled */
	uint64_t lost;	       /* as far as the kernel has said */
};

/* Ready for use when zeroed. */
struct fg_rings {
	struct fg_ring *items;
	size_t count, capacity;
	size_t cpus;
	size_t bytes_wanted; /* by all, if there was too little locked memory for that; else 0 */
	struct fg_buf joined;
};

/* Finds the CPUs, and whether the kernel lets us record at all. */
struct fg_error *fg_rings_prepare(struct fg_rings *rings);

/* As large as the events need, or else as the limits allow. */
struct fg_error *fg_rings_map(struct fg_rings *rings, const struct fg_events *events);

/* Begins to read what a ring holds now. */
void fg_ring_look(struct fg_ring *ring);

/* Lends the next record of those, header and all, until the next call. Then the kernel gets its
 * room back. Empty if there is none. */
struct fg_str fg_rings_next(struct fg_rings *rings, struct fg_ring *ring);

void fg_rings_release(struct fg_rings *rings);

#endif
