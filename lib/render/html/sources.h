/* Which source files go into a page: those that have weight, and that the search may pass on. */
#ifndef FG_RENDER_HTML_SOURCES_H
#define FG_RENDER_HTML_SOURCES_H

#include "render/source/listing.h"
#include "stack/pack/pack.h"

/* Set `next`, and zero the rest. */
struct fg_page_sources {
	struct fg_consumer next;

	FG_ARRAY(uint64_t) stacks; /* by frame: how many stacks with weight have it */
};

/* Notes the frames of each stack, and passes it on. */
struct fg_consumer fg_page_sources_consumer(struct fg_page_sources *sources);

/* Adds the files to `pack`, and tells the input's log what was taken and what was left out. It
 * takes only what lies under the current folder or one of `dirs`, as a profile can name any path.
 */
struct fg_error *fg_page_sources_embed(const struct fg_page_sources *sources,
				       const char *const *dirs, size_t dir_count,
				       const struct fg_input *input, struct fg_pack *pack);

void fg_page_sources_release(struct fg_page_sources *sources);

#endif
