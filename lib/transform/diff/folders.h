/* The frames of a diff without the folders in which its two sides were built. */
#ifndef FG_TRANSFORM_DIFF_FOLDERS_H
#define FG_TRANSFORM_DIFF_FOLDERS_H

#include "transform/diff/diff.h"

/* The sources, the generated files and the dependencies may each have a folder. */
#define FG_MOST_FOLDERS 4

/* Ready for use when zeroed. */
struct fg_folders {
	struct fg_str pairs[FG_MOST_FOLDERS][2]; /* by fg_when; each is empty or ends in '/' */
	size_t count;
	struct fg_intern frames; /* has only `items`, by the diff's own ids */
	struct fg_arena texts;
};

/* `diff` must outlast `folders`. Release it after an error too. */
struct fg_error *fg_folders_find(struct fg_folders *folders, const struct fg_diff *diff);
void fg_folders_release(struct fg_folders *folders);

#endif
