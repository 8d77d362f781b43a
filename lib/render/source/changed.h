/* Whether a source file is still the one that was profiled. */
#ifndef FG_RENDER_SOURCE_CHANGED_H
#define FG_RENDER_SOURCE_CHANGED_H

#include "stack/input.h"

struct fg_found_source {
	struct fg_str file; /* as frames have it */
	const char *path;
	struct fg_str text;
	int64_t written; /* in nanoseconds since 1970 */
};

/* NULL, or why it seems to have changed. A binary's checksum of it settles that. Without one it
 * must be no newer than the binary or, where none was read, than the input's files. */
struct fg_error *fg_source_check(const struct fg_found_source *source,
				 const struct fg_input *input);

#endif
