#include "read/timing.h"

/* The window holds an instant at its end, but no stretch of time that starts there. */
static bool in_window(const struct fg_time_range *window, const struct fg_sample *sample)
{
	return !window->given || fg_time_range_has(window, sample->time) ||
	       (sample->time == window->end && !sample->unit_duration);
}

bool fg_timing_place(struct fg_emitter *emitter, struct fg_sample *sample)
{
	const struct fg_import_opts *opts = emitter->opts;
	struct fg_import_file *file = &emitter->file;
	if (!(sample->has & FG_HAS_TIME))
		return !fg_import_selects_by_time(opts);
	fg_emitter_start_time(emitter, sample->time);
	if (!file->timed++)
		file->earliest = file->latest = sample->time;
	file->earliest = FG_MIN(file->earliest, sample->time);
	file->latest = FG_MAX(file->latest, sample->time);
	if (!in_window(&opts->meta.window, sample)) {
		file->outside_window++;
		return false;
	}
	if (opts->relative_time)
		sample->time -= file->first_time;
	if (opts->time.given && !fg_time_range_has(&opts->time, sample->time)) {
		file->outside_time++;
		return false;
	}
	if (opts->time_bucket)
		sample->time = fg_time_floor(sample->time, opts->time_bucket);
	return true;
}

/* Shortens `*span`, which starts at `time`, so that it crosses no bound of `range`. Says whether
 * it is inside. */
static bool stop_at_bounds(const struct fg_time_range *range, int64_t time, int64_t *span)
{
	int64_t bound = time < range->start ? range->start : range->end, distance;
	if (range->given && bound > time && !__builtin_sub_overflow(bound, time, &distance))
		*span = FG_MIN(*span, distance);
	return !range->given || fg_time_range_has(range, time);
}

int64_t fg_timing_until_bound(const struct fg_emitter *emitter, int64_t time)
{
	const struct fg_import_opts *opts = emitter->opts;
	const struct fg_import_file *file = &emitter->file;
	int64_t span = INT64_MAX;
	bool inside = stop_at_bounds(&opts->meta.window, time, &span);
	if (opts->relative_time)
		time -= file->started ? file->first_time : time;
	inside &= stop_at_bounds(&opts->time, time, &span);
	if (inside && opts->time_bucket)
		span = FG_MIN(span,
			      opts->time_bucket - (time - fg_time_floor(time, opts->time_bucket)));
	return span;
}
