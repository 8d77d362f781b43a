/* What is learnt from a record as soon as it is read, two rounds before its turn. A live
 * recording's binaries must be opened before their process ends, and a file's paths be known to
 * stand for several binaries before the first is named. */
#ifndef FG_FORMAT_PERF_DATA_PREVIEW_H
#define FG_FORMAT_PERF_DATA_PREVIEW_H

#include "format/perf-data/modules.h"

/* Set the first, and zero the rest. */
struct fg_perf_preview {
	struct fg_perf_modules *modules;
	FG_ARRAY(int32_t) parents; /* by the low bits of a pid, so only a hint */
};

/* For a record that is no sample. `time` is of CLOCK_MONOTONIC, or 0. */
struct fg_error *fg_perf_preview(struct fg_perf_preview *preview,
				 const struct fg_perf_record *record, uint64_t time, bool piped);

void fg_perf_preview_release(struct fg_perf_preview *preview);

#endif
