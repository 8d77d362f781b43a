/* What passes through the stages: samples and changes of state, in batches. */
#ifndef FG_FORMAT_PERF_DATA_ITEMS_H
#define FG_FORMAT_PERF_DATA_ITEMS_H

#include "format/perf-data/tasks.h"
#include "format/perf-data/waits.h"

enum fg_perf_item_kind {
	FG_PERF_ITEM_SAMPLE,
	FG_PERF_ITEM_LEADER, /* a sample that read counters: it has the stack, and no weight */
	FG_PERF_ITEM_MEMBER, /* what one of those counted */
	FG_PERF_ITEM_CHANGE, /* in what a thread is doing; it has no stack */
};

struct fg_perf_item {
	enum fg_perf_item_kind kind;
	enum fg_perf_change change;
	struct fg_perf_fields fields;
	struct fg_perf_context context;
	struct fg_perf_chunk *chunk; /* held, like the maps, until the stack is walked */
	char *joined_chain;	     /* owned as long, if the chain came in two parts */

	/* Set by the walk. */
	size_t first_frame, depth;
	enum fg_truncation limit;
};

struct fg_perf_batch {
	struct fg_perf_item *items;
	size_t count, capacity;
	bool idle; /* no more input came in time, so flush what waits */

	/* A pipe may go on to change the recording, so the later stages go by these. */
	struct fg_perf_event *first_event;
	size_t event_count;
	struct fg_buf arch;
};

/* Lets go of the records and maps of all items. */
void fg_perf_batch_let_go(struct fg_perf_batch *batch);

void fg_perf_batch_release(struct fg_perf_batch *batch);

#endif
