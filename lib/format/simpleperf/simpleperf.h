/* What Android's simpleperf adds to perf.data: features, records and the symbols of its files. The
 * reader of perf.data calls on this where the two recorders differ. */
#ifndef FG_FORMAT_SIMPLEPERF_SIMPLEPERF_H
#define FG_FORMAT_SIMPLEPERF_SIMPLEPERF_H

#include "format/perf-data/tasks.h"

enum {
	FG_SIMPLEPERF_FIRST_FEATURE = 128,
};

/* `offset` is that of `content` in the file. Errors name the place, but not the file. */
struct fg_error *fg_simpleperf_add_feature(struct fg_perf_recording *recording, unsigned feature,
					   struct fg_str content, uint64_t offset);

/* After a file's features: settles who recorded it, and gathers the symbols that lie among its
 * records. `data` has not been read from, and stays so. */
struct fg_error *fg_simpleperf_open(struct fg_perf_recording *recording,
				    const struct fg_perf_stream *data);

/* Applies the maps and names that the file keeps apart from its records. */
struct fg_error *fg_simpleperf_start(const struct fg_simpleperf *simpleperf,
				     struct fg_perf_tasks *tasks);

/* As fg_perf_recording_add_record, but it knows simpleperf's records and tracing data too. */
struct fg_error *fg_simpleperf_add_record(struct fg_perf_recording *recording,
					  const struct fg_perf_record *record);

#endif
