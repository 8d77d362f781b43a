/* Puts records in the order of their times. perf writes one CPU's buffer after another, so a
 * sample can come before the map that explains it. */
#ifndef FG_FORMAT_PERF_DATA_ORDER_H
#define FG_FORMAT_PERF_DATA_ORDER_H

#include "format/perf-data/input.h"
#include "format/perf-data/preview.h"

struct fg_perf_timed {
	uint64_t time;
	const struct fg_perf_event *event; /* NULL only if the record is no sample */
	struct fg_perf_record record;
};

/* How far one file has been read. */
struct fg_perf_progress {
	uint64_t latest;      /* the highest time so far */
	uint64_t before_last; /* what that was at the last mark */
	uint64_t safe;	      /* and at the one before: nothing that is to come is earlier */
};

/* Set the first three, and zero the rest. */
struct fg_perf_order {
	struct fg_perf_input *input;
	struct fg_perf_recording *recording; /* gets the records that need no ordering */
	struct fg_perf_preview preview;

	FG_ARRAY(struct fg_perf_timed) queue, spare;
	size_t next,
		ready; /* the queue is given out up to the first, and may be up to the second */
	size_t bytes;  /* of the queue's records, as far as they are on the heap */
	FG_ARRAY(struct fg_perf_progress) files;
	bool has_rounds, ended;
	bool paused;	     /* the pipe did, and the caller is yet to hear of it */
	int64_t round_ended; /* by fg_clock_ms, if the last record of a pipe was a round's mark */

	uint64_t forced_until; /* what was given out for lack of memory, or as perf seemed idle */
	uint64_t late;	       /* records that should have come before that */
	bool overflowed;       /* it was for lack of memory */
};

/* Gives the next record, whose chunk the caller must drop. Without one, the order has `ended`, or
 * a pipe pauses, as it does many times a second unless it is kept full. */
struct fg_error *fg_perf_order_next(struct fg_perf_order *order, struct fg_perf_timed *timed,
				    bool *got);

void fg_perf_order_release(struct fg_perf_order *order);

#endif
