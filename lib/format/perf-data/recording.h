/* What a recording says of itself: in a file's features, or in the first records of a pipe. */
#ifndef FG_FORMAT_PERF_DATA_RECORDING_H
#define FG_FORMAT_PERF_DATA_RECORDING_H

#include "format/perf-data/events.h"
#include "format/perf-data/stream.h"
#include "format/simpleperf/files.h"

enum {
	FG_PERF_FEATURE_TRACING_DATA = 1,
	FG_PERF_FEATURE_BUILD_IDS = 2,
	FG_PERF_FEATURE_HOST = 3,
	FG_PERF_FEATURE_RELEASE = 4,
	FG_PERF_FEATURE_VERSION = 5,
	FG_PERF_FEATURE_ARCH = 6,
	FG_PERF_FEATURE_COMMAND = 11,
	FG_PERF_FEATURE_EVENT_NAMES = 12,
	FG_PERF_FEATURE_FOLDER = 24,
	FG_PERF_FEATURE_CLOCK = 29,
};

/* How the version begins in a recording of ours. perf's is a bare number. */
#define FG_PERF_OWN_VERSION "fg-record "

struct fg_perf_build_id {
	char bytes[20];
	uint8_t len;
};

/* What simpleperf adds. Nothing changes once the recording has been opened. */
struct fg_simpleperf {
	bool recorded; /* by simpleperf; if not, the rest is empty */
	bool traced_off_cpu;
	struct fg_simpleperf_files files;
	struct fg_perf_stream first_maps; /* the state at the start, for each reader to copy */
};

/* Ready for use when zeroed. */
struct fg_perf_recording {
	struct fg_perf_events events;
	struct fg_simpleperf simpleperf;

	struct fg_buf host, release, arch, command;
	uint64_t wall_clock; /* nanoseconds since 1970 at the start; 0 if it does not say */
	bool in_folder, by_fg_record;

	struct fg_intern built_paths;
	FG_ARRAY(struct fg_perf_build_id) build_ids; /* by number in `built_paths` */

	uint64_t lost_records, lost_samples;
	uint64_t ownerless_samples;
	bool has_hardware_trace;
};

/* Errors name neither file nor place. */
struct fg_error *fg_perf_recording_add_feature(struct fg_perf_recording *recording,
					       uint64_t feature, struct fg_str bytes);

/* Learns from a record that needs no ordering, and ignores one that it does not know. */
struct fg_error *fg_perf_recording_add_record(struct fg_perf_recording *recording,
					      const struct fg_perf_record *record);

/* Empty if there is none. It lasts until the next addition. */
struct fg_str fg_perf_recording_build_id(const struct fg_perf_recording *recording,
					 struct fg_str path);

void fg_perf_recording_release(struct fg_perf_recording *recording);

#endif
