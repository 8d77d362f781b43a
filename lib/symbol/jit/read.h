/* Reading a map or a jitdump: all at once, or what a running process has added since last time. */
#ifndef FG_SYMBOL_JIT_READ_H
#define FG_SYMBOL_JIT_READ_H

#include <sys/stat.h>

#include "io/source.h"
#include "symbol/jit/dump.h"

/* Reads either format. A running process may be in the middle of writing, so a cut end is fine. */
struct fg_error *fg_jit_read(struct fg_jit *jit, struct fg_source *source);

/* How far a file has been read. Ready for use when zeroed. */
struct fg_jit_progress {
	uint64_t offset;
	struct stat status; /* at the last reading */
	char tail[64];	    /* what lay before `offset`, to tell that the file was written anew */
	bool is_dump;
	struct fg_jitdump dump;
};

/* Reads on in a plain file. New lines of a map get `time`. One that has no end yet is left for the
 * next call, unless the file is `finished`. */
struct fg_error *fg_jit_read_on(struct fg_jit *jit, struct fg_jit_progress *progress,
				const char *path, uint64_t time, bool finished);

void fg_jit_progress_release(struct fg_jit_progress *progress);

#endif
