/* Where the source file that a frame names lies on this machine. */
#ifndef FG_RENDER_SOURCE_FIND_H
#define FG_RENDER_SOURCE_FIND_H

#include "base/memory.h"

struct fg_source_search {
	const char *const *dirs; /* of --source-dir */
	size_t dir_count;
	/* Take only what lies under the current folder or one of `dirs`, once links and ".." are
	 * resolved. It is for text that is passed on, as a profile can name any path. */
	bool confined;
};

enum fg_source_place {
	FG_SOURCE_MISSING,
	FG_SOURCE_OUTSIDE, /* only where a confined search may not take it */
	FG_SOURCE_FOUND,
};

/* Looks for a regular file: in each of the folders, dropping the leading folders of `file` one by
 * one, and then where `file` says. If it is found, `path` is where. */
struct fg_error *fg_source_find(const struct fg_source_search *search, struct fg_str file,
				struct fg_buf *path, enum fg_source_place *place);

#endif
