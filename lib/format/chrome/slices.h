/* B, E and X events as stacks that weigh their self time. They come in any order, so all are kept
 * until the end. */
#ifndef FG_FORMAT_CHROME_SLICES_H
#define FG_FORMAT_CHROME_SLICES_H

#include "format/shared/backlog.h"

/* Times fit 96 bits (see fg_backlog_read_time), which makes a slice 32 bytes instead of 48. */
struct __attribute__((packed, aligned(4))) fg_slice {
	fg_json_decimal start : 96, end : 96;
	uint32_t site;
	uint32_t order : 31, closes : 1;
};

struct fg_slice_list {
	struct fg_slice *items;
	size_t count, capacity;
};

struct fg_thread_slices {
	struct fg_slice_list edges; /* B and E */
	struct fg_slice_list whole;
};

/* Ready for use when zeroed. */
struct fg_slices {
	FG_ARRAY(struct fg_thread_slices) threads;
	bool children_first; /* in the file, which tells only where two start and end together */
	uint64_t events;
	fg_json_decimal latest;
	uint64_t unclosed, unopened, unfinished, overlapping;
};

/* Leaves it empty and usable. */
void fg_slices_release(struct fg_slices *slices);

/* `phase` is 'B', 'E' or 'X'. Only X has a `duration`, which is negative if it is unfinished. */
struct fg_error *fg_slices_add(struct fg_slices *slices, uint32_t thread, char phase, uint32_t site,
			       fg_json_decimal time, fg_json_decimal duration);

/* Moves the slices of a thread to the backlog, as each stretch of self time. */
struct fg_error *fg_slices_commit(struct fg_slices *slices, uint32_t thread,
				  struct fg_backlog *backlog, uint32_t origin);

/* Says what had to be guessed. */
void fg_slices_warn(const struct fg_slices *slices, const struct fg_source *source);

#endif
