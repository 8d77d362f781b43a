/* Two V8 profiles may sample one thread at once, as when a page profiles itself while it is
 * traced. They then tell of the same time twice, so only one counts. */
#ifndef FG_FORMAT_CHROME_OVERLAP_H
#define FG_FORMAT_CHROME_OVERLAP_H

#include "format/chrome/v8.h"

/* The times after `start`, up to and with `end`. */
struct fg_v8_interval {
	int64_t start, end;
};

/* When a profile sampled. */
struct fg_v8_period {
	uint32_t profile, thread;
	bool leads; /* it counts in full; of the others, that which starts first does */
	struct fg_v8_interval own;
	struct fg_v8_interval covered[2]; /* by the leader, and by those that start earlier */
};

/* Adds the samples, whose `order` is their profile, but for those of a time that is covered, which
 * it warns of. There is a period for each profile, whose `covered` is zero. */
struct fg_error *fg_v8_add_without_overlap(struct fg_backlog *backlog,
					   const struct fg_v8_samples *samples,
					   struct fg_v8_period *periods, size_t count);

#endif
