#include "format/chrome/overlap.h"

#include <inttypes.h>

static int by_profile(const void *left, const void *right)
{
	const struct fg_v8_period *a = left, *b = right;
	return FG_COMPARE(a->profile, b->profile);
}

static int by_precedence(const void *left, const void *right)
{
	const struct fg_v8_period *a = left, *b = right;
	if (a->thread != b->thread)
		return FG_COMPARE(a->thread, b->thread);
	if (a->leads != b->leads)
		return FG_COMPARE(b->leads, a->leads);
	return a->own.start != b->own.start ? FG_COMPARE(a->own.start, b->own.start)
					    : by_profile(a, b);
}

static void find_covered(struct fg_v8_period *periods, size_t count)
{
	qsort(periods, count, sizeof(*periods), by_precedence);
	for (size_t i = 1; i < count; i++) {
		const struct fg_v8_period *before = &periods[i - 1];
		struct fg_v8_interval *covered = periods[i].covered;
		if (before->thread != periods[i].thread)
			continue;
		covered[0] = before->leads ? before->own : before->covered[0];
		covered[1] = before->covered[1];
		if (!before->leads && before->own.end > covered[1].end)
			covered[1] = before->own;
	}
	qsort(periods, count, sizeof(*periods), by_profile);
}

static bool holds(struct fg_v8_interval interval, int64_t time)
{
	return time > interval.start && time <= interval.end;
}

struct fg_error *fg_v8_add_without_overlap(struct fg_backlog *backlog,
					   const struct fg_v8_samples *samples,
					   struct fg_v8_period *periods, size_t count)
{
	find_covered(periods, count);
	struct fg_error *err = NULL;
	uint64_t left_out = 0;
	for (size_t i = 0; !err && i < samples->count; i++) {
		const struct fg_held_sample *sample = &samples->items[i];
		const struct fg_v8_interval *covered = periods[sample->order].covered;
		if (holds(covered[0], sample->time) || holds(covered[1], sample->time))
			left_out++;
		else
			err = fg_backlog_add(backlog, sample);
	}
	if (left_out)
		fg_warn(fg_source_log(backlog->source),
			"%s: profiles of one thread overlap in time, so %" PRIu64
			" sample%s of the later one %s left out; run one profiler at a time",
			fg_source_name(backlog->source), left_out, fg_plural(left_out),
			left_out == 1 ? "is" : "are");
	return err;
}
