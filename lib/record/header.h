/* What a recording says of itself, which perf calls its features. */
#ifndef FG_RECORD_HEADER_H
#define FG_RECORD_HEADER_H

#include "format/perf-data/recording.h"
#include "record/events.h"

enum {
	FG_HEADER_FEATURES = FG_PERF_FEATURE_CLOCK + 1,
};

/* Ready for use when zeroed. */
struct fg_header {
	struct fg_buf features[FG_HEADER_FEATURES]; /* by number; empty if there is none */
	struct fg_intern built_paths;
};

struct fg_error *fg_header_describe(struct fg_header *header, const struct fg_events *events,
				    const struct fg_record_opts *opts);

/* Lists a file's build id, unless the path has one. `mode` is PERF_RECORD_MISC_USER or _KERNEL. */
struct fg_error *fg_header_add_build_id(struct fg_header *header, unsigned mode, struct fg_str path,
					struct fg_str id);

/* How a stream in pipe mode begins. */
void fg_header_put_stream(const struct fg_header *header, const struct fg_events *events,
			  struct fg_buf *out);

void fg_header_release(struct fg_header *header);

#endif
