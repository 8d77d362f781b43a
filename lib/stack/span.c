#include "stack/span.h"

#include "stack/labels.h"
#include "stack/times.h"

int64_t fg_span_unit(struct fg_str metric, struct fg_str unit)
{
	bool elapsed = fg_str_is(metric, "offcpu-time") || fg_str_is(metric, "wall-time") ||
		       fg_str_is(metric, "wall");
	return elapsed ? fg_time_unit(unit) : 0;
}

int64_t fg_labels_span_unit(struct fg_str labels)
{
	struct fg_str metric, unit, tid;
	if (!fg_labels_get(labels, "metric", &metric) || !fg_labels_get(labels, "unit", &unit))
		return 0;
	int64_t size = fg_span_unit(metric, unit);
	return size && fg_labels_get(labels, "tid", &tid) ? size : 0;
}

/* What a nanosecond weighs. That is exact, as no unit is longer than a second. */
static fg_weight nanosecond(const struct fg_span *span)
{
	return FG_SECOND / span->unit;
}

int64_t fg_span_end(const struct fg_span *span)
{
	fg_weight longer = FG_MAX(span->weight, span->before);
	fg_weight length = span->unit && longer ? (longer - 1) / nanosecond(span) + 1 : 1;
	int64_t end;
	return __builtin_add_overflow(span->start, length, &end) ? INT64_MAX : end;
}

/* What the time from the span's start to `time` weighs. */
static fg_weight weight_until(const struct fg_span *span, int64_t time)
{
	if (time == INT64_MAX)
		return FG_WEIGHT_LIMIT;
	return ((uint64_t)time - (uint64_t)span->start) * nanosecond(span);
}

bool fg_span_clip(struct fg_span *span, int64_t start, int64_t end)
{
	start = FG_MAX(start, span->start);
	if (start >= FG_MIN(end, fg_span_end(span)))
		return false;
	if (span->unit) {
		fg_weight from = weight_until(span, start), to = weight_until(span, end);
		span->weight = FG_MIN(span->weight, to) - FG_MIN(span->weight, from);
		span->before = FG_MIN(span->before, to) - FG_MIN(span->before, from);
		span->start = start;
	}
	return true;
}

bool fg_span_split(struct fg_span *rest, int64_t step, struct fg_span *first)
{
	int64_t bound;
	*first = *rest;
	return !__builtin_add_overflow(fg_time_floor(rest->start, step), step, &bound) &&
	       fg_span_clip(first, first->start, bound) && fg_span_clip(rest, bound, INT64_MAX);
}
