/* How a perf.data begins. In pipe mode it has only the first two fields. */
#ifndef FG_FORMAT_PERF_DATA_FILE_HEADER_H
#define FG_FORMAT_PERF_DATA_FILE_HEADER_H

#include <stdint.h>

#define FG_PERF_MAGIC 0x32454c4946524550 /* "PERFILE2" if written by a little-endian machine */

struct fg_perf_section {
	uint64_t offset, size;
};

struct fg_perf_file_header {
	uint64_t magic, size, event_size;
	struct fg_perf_section events, data, unused;
	uint64_t features[4];
};

#endif
