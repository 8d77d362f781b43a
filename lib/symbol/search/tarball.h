/* The tarball of perf archive, as a --symfs. It holds a part of ~/.debug, where each file is
 * RECORDED_PATH/BUILD_ID/KIND, or before perf 4.8 RECORDED_PATH/BUILD_ID. Those are unpacked to
 * memory, so no name in it reaches the file system and nothing is left behind. */
#ifndef FG_SYMBOL_SEARCH_TARBALL_H
#define FG_SYMBOL_SEARCH_TARBALL_H

#include "base/error.h"
#include "base/memory.h"

struct fg_unpacked_file {
	char build_id[2 * 20 + 1]; /* in hexadecimal */
	const char *kind;	   /* "elf", "debug", "vdso" or "kallsyms" */
	size_t symfs;		   /* which of them it came from */
	int fd;
};

/* Ready for use when zeroed. */
struct fg_unpacked {
	struct fg_unpacked_file *items;
	size_t count, capacity;
};

/* Adds the files of a tarball, which may be in bzip2, gzip, xz or zstd. One with none is an error.
 */
struct fg_error *fg_tarball_unpack(const char *path, size_t symfs, struct fg_unpacked *unpacked);
void fg_unpacked_release(struct fg_unpacked *unpacked);

#endif
