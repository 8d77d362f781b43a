/* From the bytes of one file or pipe to its records, in the order they were written. */
#ifndef FG_FORMAT_PERF_DATA_STREAM_H
#define FG_FORMAT_PERF_DATA_STREAM_H

#include "format/perf-data/record.h"
#include "io/source.h"

/* Bytes that are not yet records, at the end of a chunk. */
struct fg_perf_tape {
	struct fg_perf_chunk *chunk;
	struct fg_str rest;
};

/* Set the first group, and for a mapped file `plain.rest`. */
struct fg_perf_stream {
	const char *name;
	const struct fg_log *log;
	struct fg_source *pipe; /* NULL if the file is mapped */
	bool pipe_mode;
	uint16_t file;
	uint64_t offset; /* of plain.rest */

	struct fg_perf_tape plain, inflated, joined;
	uint64_t to_skip;

	void *zstd;
	struct fg_str deflated;
	uint64_t deflated_offset;
	bool inflating;

	bool ended, cut;
};

/* Gives the next record, which lasts until the next call unless its chunk is held. Without one,
 * the stream has `ended`, or is a pipe that pauses. */
struct fg_error *fg_perf_stream_next(struct fg_perf_stream *stream, struct fg_perf_record *record,
				     bool *got);

void fg_perf_stream_release(struct fg_perf_stream *stream);

#endif
