/* The lines of a source file that a profile names. */
#ifndef FG_RENDER_REPORT_LISTING_H
#define FG_RENDER_REPORT_LISTING_H

#include "base/memory.h"
#include "io/source.h"

/* Ready for use when zeroed. */
struct fg_listing {
	struct fg_buf path; /* where it was found */
	bool found;
	struct fg_buf text;
	FG_ARRAY(struct fg_str) lines; /* line 1 is the first */
};

/* Looks for `file` in each of `dirs`, dropping its leading folders one by one, and then where it
 * says. It is not `found` if no regular file is there. Release the listing after an error too. */
struct fg_error *fg_listing_load(struct fg_listing *listing, struct fg_str file,
				 const char *const *dirs, size_t dir_count);

/* Leaves it empty and usable. */
void fg_listing_release(struct fg_listing *listing);

/* Empty past the end, and for line 0. */
static inline struct fg_str fg_listing_line(const struct fg_listing *listing, uint64_t number)
{
	return number && number <= listing->lines.count ? listing->lines.items[number - 1]
							: fg_str(NULL);
}

#endif
