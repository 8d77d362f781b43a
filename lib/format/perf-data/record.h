/* A record, and the memory that it lies in. */
#ifndef FG_FORMAT_PERF_DATA_RECORD_H
#define FG_FORMAT_PERF_DATA_RECORD_H

#include <linux/perf_event.h>
#include <stdatomic.h>

#include "base/error.h"
#include "format/shared/cursor.h"

/* What perf itself writes, and what is newer than the kernel headers that we build with. */
enum {
	FG_PERF_RECORD_DEFERRED_CHAIN = 22,
	FG_PERF_RECORD_ATTR = 64,
	FG_PERF_RECORD_EVENT_TYPE = 65,
	FG_PERF_RECORD_TRACING_DATA = 66,
	FG_PERF_RECORD_BUILD_ID = 67,
	FG_PERF_RECORD_FINISHED_ROUND = 68,
	FG_PERF_RECORD_AUXTRACE = 71,
	FG_PERF_RECORD_EVENT_UPDATE = 78,
	FG_PERF_RECORD_FEATURE = 80,
	FG_PERF_RECORD_COMPRESSED = 81,
	FG_PERF_RECORD_COMPRESSED2 = 83,

	FG_PERF_RECORD_SIMPLEPERF = 32768, /* all above are its own, and have 32 bits of size */
	FG_PERF_RECORD_SPLIT = 32772,
	FG_PERF_RECORD_SPLIT_END = 32773,

	FG_PERF_MISC_MMAP_BUILD_ID = 1 << 14,
	FG_PERF_MISC_BUILD_ID_SIZE = 1 << 15,
	FG_PERF_MISC_LOST_TO_FILTER = 1 << 15,
	FG_PERF_UPDATE_NAME = 2,
	FG_PERF_FORMAT_LOST = 1 << 4,
	FG_PERF_BRANCH_HW_INDEX = 1 << 17,
	FG_PERF_BRANCH_COUNTERS = 1 << 19,
};

/* Records are never copied, so what waits to be ordered or unwound holds on to its chunk. */
struct fg_perf_chunk {
	atomic_size_t holders;
	bool mapped;
	struct fg_str bytes;
};

static inline void fg_perf_chunk_hold(struct fg_perf_chunk *chunk)
{
	atomic_fetch_add_explicit(&chunk->holders, 1, memory_order_relaxed);
}

/* From any thread. `chunk` may be NULL. */
void fg_perf_chunk_drop(struct fg_perf_chunk *chunk);

struct fg_perf_record {
	uint32_t type;
	uint16_t misc;
	uint16_t file;	    /* which of a folder's */
	struct fg_str body; /* all after the header */
	uint64_t offset;    /* in its file; if it was compressed, that of the record around it */
	struct fg_perf_chunk *chunk;
};

#define FG_PERF_CONTEXT_USER_DEFERRED ((uint64_t)-640) /* a cookie follows, and no address */
#define FG_PERF_KERNEL "[kernel.kallsyms]"

#endif
