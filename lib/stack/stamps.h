/* What the profiled binaries tell of the source files that they were built from. */
#ifndef FG_STACK_STAMPS_H
#define FG_STACK_STAMPS_H

#include <pthread.h>

#include "base/intern.h"

#define FG_MD5_SIZE 16

/* What one binary tells of one file. Each may be missing. */
struct fg_build_stamp {
	const char *md5; /* FG_MD5_SIZE bytes */
	int64_t built;	 /* when the binary was written, in nanoseconds since 1970; or 0 */
};

/* What all tell of one file. A binary's name is NULL if none tells that. */
struct fg_stamp {
	const char *summed_in; /* the first binary that has a checksum of it */
	char md5[FG_MD5_SIZE];
	const char *differs_in; /* one that has another */
	const char *oldest;	/* of those that have none */
	int64_t built;
};

/* Ready for use when zeroed, by any threads at once. */
struct fg_stamps {
	pthread_mutex_t lock;
	struct fg_intern files, binaries;
	FG_ARRAY(struct fg_stamp) by_file;
};

struct fg_error *fg_stamps_add(struct fg_stamps *stamps, struct fg_str file, struct fg_str binary,
			       struct fg_build_stamp build);

/* Zeros for a file that was never added. Its names last as long as `stamps`. */
struct fg_stamp fg_stamps_get(struct fg_stamps *stamps, struct fg_str file);
void fg_stamps_release(struct fg_stamps *stamps);

#endif
