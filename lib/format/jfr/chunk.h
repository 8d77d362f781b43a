/* One chunk of a recording, which has types and constants of its own. Only those are held, and the
 * bytes before its metadata; its other events stream by. */
#ifndef FG_FORMAT_JFR_CHUNK_H
#define FG_FORMAT_JFR_CHUNK_H

#include "format/jfr/events.h"
#include "format/jfr/stacks.h"
#include "io/source.h"

#define FG_JFR_MAGIC "FLR\0"
#define FG_JFR_HEADER_SIZE 68

struct fg_jfr_header {
	uint16_t major, minor;
	uint64_t size, last_pool, metadata;
	int64_t start, duration; /* in nanoseconds, the first since 1970 */
	int64_t start_ticks, ticks_per_second;
	bool is_finished;
};

struct fg_jfr_pool_event {
	struct fg_buf body;
	uint64_t position;
};

/* Set `source` and `offset`, and zero the rest. */
struct fg_jfr_chunk {
	struct fg_source *source;
	uint64_t offset;   /* in the file */
	uint64_t position; /* in the chunk, of the next event */
	struct fg_jfr_header header;
	bool is_cut;

	struct fg_jfr_types types;
	struct fg_jfr_events events;
	FG_ARRAY(struct fg_jfr_pool_event) pool_events;
	struct fg_jfr_pools pools;
	struct fg_jfr_stacks stacks;
};

/* Consumes a chunk, or finds it cut. `start` is what the source has ahead, from the magic on. */
struct fg_error *fg_jfr_chunk_read(struct fg_jfr_chunk *chunk, struct fg_str start,
				   const struct fg_format_wants *wants);

/* Does what needs neither the source nor an emitter. `likely` has a bit for each metric whose
 * stacks are worth decoding ahead. */
struct fg_error *fg_jfr_chunk_prepare(struct fg_jfr_chunk *chunk, unsigned likely);

/* Leaves it zeroed. */
void fg_jfr_chunk_release(struct fg_jfr_chunk *chunk);

/* Puts the file and byte before `err`, which may be NULL. */
struct fg_error *fg_jfr_place(const struct fg_jfr_chunk *chunk, uint64_t position,
			      struct fg_error *err);

#endif
