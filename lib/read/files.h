/* Many files, as of a fleet. */
#ifndef FG_READ_FILES_H
#define FG_READ_FILES_H

#include "read/collapse.h"

struct fg_collapse_files {
	char *const *paths;
	size_t count;
	/* Makes the labels for a file's lines. Called by one thread at a time. */
	struct fg_error *(*label)(const char *path, struct fg_buf *labels);
	bool keep_going; /* a skippable error is only a warning */
};

/* As fg_collapse_path for each in turn, but small folded files are read side by side. */
struct fg_error *fg_collapse_files(struct fg_collapse *collapse,
				   const struct fg_collapse_files *files);

#endif
