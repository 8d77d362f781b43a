/* What Android's simpleperf adds to perf.data: features, records and the symbols of its files. The
 * reader of perf.data calls on this where the two recorders differ. */
#ifndef FG_FORMAT_SIMPLEPERF_SIMPLEPERF_H
#define FG_FORMAT_SIMPLEPERF_SIMPLEPERF_H

#include "format/perf-data/stream.h"
#include "format/simpleperf/files.h"

enum {
	FG_SIMPLEPERF_FIRST_FEATURE = 128,
};

/* Ready for use when zeroed. Nothing changes once the recording has been opened. */
struct fg_simpleperf {
	bool recorded; /* by simpleperf; if not, the rest is empty */
	bool traced_off_cpu;
	struct fg_simpleperf_files files;
	struct fg_perf_stream first_maps; /* the state at the start, for each reader to copy */
};

struct fg_perf_recording;
struct fg_perf_tasks;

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

/* As fg_perf_recording_add_record, for simpleperf's own and its tracing data. */
struct fg_error *fg_simpleperf_add_record(struct fg_perf_recording *recording,
					  const struct fg_perf_record *record);

#endif
