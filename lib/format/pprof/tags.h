/* From a sample's labels to its tags. */
#ifndef FG_FORMAT_PPROF_TAGS_H
#define FG_FORMAT_PPROF_TAGS_H

#include "format/pprof/document.h"
#include "format/sample.h"

struct fg_pprof_tag {
	struct fg_str key;
	struct fg_buf values;
};

/* Set the first two, and zero the rest. */
struct fg_pprof_tags {
	const struct fg_pprof *pprof;
	bool own; /* the profile has FG_PPROF_OWN_COMMENT */

	FG_ARRAY(struct fg_pprof_tag) slots; /* kept from sample to sample for their buffers */
	size_t used;
	FG_ARRAY(struct fg_label) lent;
};

/* Adds a label's message to the tags under way. */
struct fg_error *fg_pprof_tags_add(struct fg_pprof_tags *tags, struct fg_str message);

/* Lends those tags to `sample`, and begins the next. */
struct fg_error *fg_pprof_tags_finish(struct fg_pprof_tags *tags, struct fg_sample *sample);
void fg_pprof_tags_release(struct fg_pprof_tags *tags);

#endif
