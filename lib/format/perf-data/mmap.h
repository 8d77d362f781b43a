#ifndef FG_FORMAT_PERF_DATA_MMAP_H
#define FG_FORMAT_PERF_DATA_MMAP_H

#include "base/os.h"
#include "format/perf-data/record.h"

/* An MMAP or MMAP2 record. */
struct fg_perf_mmap {
	int32_t pid;
	uint64_t start, len, pgoff;
	uint32_t protection, flags;
	unsigned mode; /* a PERF_RECORD_MISC_ of the CPU */
	bool in_kernel;
	struct fg_str path, build_id;
	struct fg_file_id file; /* if it has no build id */
	uint64_t offset;	/* of the record */
};

/* False if the record is too short. */
bool fg_perf_mmap_parse(const struct fg_perf_record *record, struct fg_perf_mmap *mmap);

#endif
