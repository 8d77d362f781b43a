/* The JSON file of --meta: what a benchmark knows of the run that was profiled. */
#ifndef FG_READ_META_H
#define FG_READ_META_H

#include "base/intern.h"
#include "base/log.h"
#include "stack/times.h"

/* Zeroed, it says nothing. */
struct fg_meta {
	unsigned frames;	       /* 0 if it does not say */
	struct fg_time_range window;   /* of the profile's own times; a sample at `end` is inside */
	struct fg_intern tids;	       /* each an int64_t */
	FG_ARRAY(struct fg_str) names; /* by place in `tids` */
	struct fg_arena arena;
};

/* Release `meta` after an error too. */
struct fg_error *fg_meta_read(struct fg_meta *meta, const char *path, const struct fg_log *log);
void fg_meta_release(struct fg_meta *meta);

/* If the file names the thread, these set `comm`, or that label beside a `tid` label. */
void fg_meta_name_thread(const struct fg_meta *meta, int64_t tid, struct fg_str *comm);
void fg_meta_label_thread(const struct fg_meta *meta, struct fg_buf *labels);

#endif
