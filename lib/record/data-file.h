/* Writes a perf.data. Until it is finished, it reads as one that perf record did not finish. */
#ifndef FG_RECORD_DATA_FILE_H
#define FG_RECORD_DATA_FILE_H

#include "record/header.h"

/* Set the first four, and zero the rest. Without a name, no call does anything. */
struct fg_data_file {
	const char *name;
	int fd;
	const struct fg_events *events;
	struct fg_header *header; /* gets the build ids of what is mapped */

	uint64_t start, end; /* of the records */
};

struct fg_error *fg_data_file_begin(struct fg_data_file *file);
struct fg_error *fg_data_file_add(struct fg_data_file *file, struct fg_str records);
struct fg_error *fg_data_file_finish(const struct fg_data_file *file);

#endif
