/* What the time flags do to a sample: the window of --meta, then --relative-time, --time and
 * --time-bucket. */
#ifndef FG_READ_TIMING_H
#define FG_READ_TIMING_H

#include "read/options.h"
#include "stack/span.h"

/* Of one file. Ready for use when zeroed. */
struct fg_timing {
	uint64_t timed, outside_window, outside_time; /* samples */
	int64_t earliest, latest;
};

/* Applies all but the last, with `origin` as the file's first time. False if nothing is left. */
bool fg_timing_select(struct fg_timing *timing, const struct fg_collapse_opts *opts, int64_t origin,
		      struct fg_span *span);

/* Refuses a span that --time-bucket would cut into too many lines. */
struct fg_error *fg_timing_check_buckets(const struct fg_span *span, int64_t bucket);

/* An error if the flags need times that the file lacks; else warns of what they left out. */
struct fg_error *fg_timing_report(const struct fg_timing *timing,
				  const struct fg_collapse_opts *opts, const char *file,
				  uint64_t samples, int64_t origin);

#endif
