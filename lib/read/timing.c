#include "read/timing.h"

#include <inttypes.h>

enum {
	MOST_BUCKETS = 1000000, /* one event with a wrong time must not fill the memory */
};

bool fg_timing_select(struct fg_timing *timing, const struct fg_collapse_opts *opts, int64_t origin,
		      struct fg_span *span)
{
	if (!timing->timed++)
		timing->earliest = timing->latest = span->start;
	timing->earliest = FG_MIN(timing->earliest, span->start);
	timing->latest = FG_MAX(timing->latest, span->start);
	/* The window holds an instant at its end, but no span that starts there. */
	const struct fg_time_range *window = &opts->meta.window;
	if (window->given && (span->unit || span->start != window->end) &&
	    !fg_span_clip(span, window->start, window->end)) {
		timing->outside_window++;
		return false;
	}
	if (opts->relative_time)
		span->start -= origin;
	if (opts->time.given && !fg_span_clip(span, opts->time.start, opts->time.end)) {
		timing->outside_time++;
		return false;
	}
	return true;
}

struct fg_error *fg_timing_check_buckets(const struct fg_span *span, int64_t bucket)
{
	if (((uint64_t)fg_span_end(span) - (uint64_t)span->start) / bucket <= MOST_BUCKETS)
		return NULL;
	return fg_error_new("one event lasts over the limit of 1,000,000 time buckets; give a "
			    "longer --time-bucket, or a range with --time");
}

struct fg_error *fg_timing_report(const struct fg_timing *timing,
				  const struct fg_collapse_opts *opts, const char *file,
				  uint64_t samples, int64_t origin)
{
	const char *flag = opts->time.given	     ? "--time"
			   : opts->meta.window.given ? "--meta"
			   : opts->time_bucket	     ? "--time-bucket"
						     : NULL;
	if (!flag || !samples)
		return NULL;
	if (!timing->timed)
		return fg_error_new("%s: %s needs times, and no sample has one", file, flag);
	if (fg_collapse_selects_by_time(opts) && timing->timed < samples)
		fg_warn(opts->log,
			"%s: %s left out %" PRIu64 " of %" PRIu64 " samples for having no time",
			file, flag, samples - timing->timed, samples);
	if (timing->outside_window == timing->timed) {
		fg_warn(opts->log,
			"%s: no sample is between start_ts and end_ts of --meta; they run from "
			"%.3f to %.3f ms",
			file, (double)timing->earliest / FG_MILLISECOND,
			(double)timing->latest / FG_MILLISECOND);
	} else if (timing->outside_window + timing->outside_time == timing->timed) {
		origin = opts->relative_time ? origin : 0;
		fg_warn(opts->log, "%s: no sample is within --time; they run from %.6f to %.6f%s",
			file, (double)(timing->earliest - origin) / FG_SECOND,
			(double)(timing->latest - origin) / FG_SECOND,
			opts->relative_time ? "" : ", and --relative-time counts from the first");
	}
	return NULL;
}
