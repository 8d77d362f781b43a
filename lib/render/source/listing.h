/* The text of the source files that a profile names, each read once. */
#ifndef FG_RENDER_SOURCE_LISTING_H
#define FG_RENDER_SOURCE_LISTING_H

#include "render/source/find.h"
#include "stack/input.h"

/* A source file. All of it lasts as long as the fg_listings that gave it. */
struct fg_listing {
	bool found;	       /* else it has only its warning */
	bool missing;	       /* no such file is at hand */
	bool changed;	       /* since it was profiled, so weights may stand by the wrong lines */
	struct fg_str warning; /* why it is not found, or how it is known to have changed */
	struct fg_str path;    /* where it was found */
	struct fg_str text;    /* any bytes */
	const struct fg_str *lines; /* without their ends; line 1 is the first */
	size_t line_count;
};

/* Set what comes before the gap, and zero the rest. It is for one thread at a time. */
struct fg_listings {
	struct fg_source_search search;
	/* What the frames were read from, which tells whether a file has changed since. It may
	 * still be being read, on another thread. With NULL, no file counts as changed. */
	const struct fg_input *input;
	const struct fg_log *log; /* hears of each file's warning once; may be NULL */
	bool ignores_missing;	  /* but not of files that are missing, which the caller sums up */

	struct fg_intern names; /* as frames have them */
	FG_ARRAY(struct fg_listed_file) files;
	struct fg_arena arena;
	size_t changed; /* files */
};

/* The source of a frame's `file`. One that ends before `last_line` is not the one that was
 * profiled, and counts as not found. Only a shortage is an error. */
struct fg_error *fg_listings_get(struct fg_listings *listings, struct fg_str file,
				 uint64_t last_line, struct fg_listing *listing);

/* Leaves it empty and usable, so that files are read anew. */
void fg_listings_release(struct fg_listings *listings);

/* Empty past the end, and for line 0. */
static inline struct fg_str fg_listing_line(const struct fg_listing *listing, uint64_t number)
{
	return number && number <= listing->line_count ? listing->lines[number - 1] : fg_str(NULL);
}

/* Appends a line with blanks for its tabs. */
void fg_source_line_put(struct fg_buf *buf, struct fg_str text);

static inline void fg_listing_put_line(struct fg_buf *buf, const struct fg_listing *listing,
				       uint64_t number)
{
	fg_source_line_put(buf, fg_listing_line(listing, number));
}

#endif
