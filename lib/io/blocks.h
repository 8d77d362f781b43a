/* Parses a text source on worker threads, in blocks of whole records, from pipes as from files. */
#ifndef FG_IO_BLOCKS_H
#define FG_IO_BLOCKS_H

#include "io/source.h"

struct fg_block {
	struct fg_str text;  /* lasts until the block is committed */
	uint64_t line_count; /* for `parse` to set */
	uint64_t first_line; /* known to `commit`; from 1 */
	bool idle;	     /* no more input came in time, so flush what waits */
};

/* See struct fg_stages for `local`, and for what runs beside what. */
struct fg_block_parser {
	void *context;
	size_t local_size;
	/* The length of the whole records at the start of `text`, or 0. NULL: a line is a record.
	 */
	size_t (*cut)(const void *context, struct fg_str text);
	struct fg_error *(*parse)(const void *context, void *local, struct fg_block *block);
	struct fg_error *(*commit)(void *context, void *local, const struct fg_block *block);
	void (*release)(void *local);
	/* It looks at most bytes just once, so copying them would be much of its time. Nothing of
	 * the source has been consumed. */
	bool prefers_mapping;
};

struct fg_error *fg_blocks_read(struct fg_source *source, const struct fg_block_parser *parser,
				unsigned threads);

/* A worker forgets the strings that it has seen once they take this much, to bound its memory. */
#define FG_WORKER_CACHE_SIZE ((size_t)24 << 20)

#endif
