#include "stack/times.h"

#include "stack/labels.h"
#include "stack/weight.h"

int64_t fg_time_unit(struct fg_str unit)
{
	static const char *const names[][2] = {
		{ "nanoseconds", "ns" },
		{ "microseconds", "us" },
		{ "milliseconds", "ms" },
		{ "seconds", "s" },
	};
	int64_t size = 1;
	for (size_t i = 0; i < FG_COUNT(names); i++, size *= 1000)
		if (fg_str_is(unit, names[i][0]) || fg_str_is(unit, names[i][1]))
			return size;
	return 0;
}

bool fg_time_parse(struct fg_str seconds, int64_t *time)
{
	bool negative = fg_str_drop_prefix(&seconds, "-");
	fg_weight size;
	if (!fg_weight_parse(seconds, &size) || size > FG_LATEST_TIME)
		return false;
	*time = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

void fg_time_format(struct fg_buf *buf, int64_t time)
{
	fg_time_format_exact(buf, fg_time_floor(time, FG_MICROSECOND));
}

void fg_time_format_exact(struct fg_buf *buf, int64_t time)
{
	uint64_t size = time < 0 ? -(uint64_t)time : (uint64_t)time, fraction = size % FG_SECOND;
	if (time < 0)
		fg_buf_putc(buf, '-');
	fg_buf_number(buf, size / FG_SECOND, 10, 1);
	fg_buf_putc(buf, '.');
	if (fraction % FG_MICROSECOND)
		fg_buf_number(buf, fraction, 10, 9);
	else
		fg_buf_number(buf, fraction / FG_MICROSECOND, 10, 6);
}

bool fg_labels_time(struct fg_str labels, int64_t *time)
{
	struct fg_str value;
	return fg_labels_get(labels, "time", &value) && fg_time_parse(value, time);
}

bool fg_time_range_parse(struct fg_str text, struct fg_time_range *range)
{
	struct fg_str start;
	*range = (struct fg_time_range){ true, INT64_MIN, INT64_MAX };
	return fg_str_find(text, ',') && fg_str_next(&text, ',', &start) &&
	       (!start.len || fg_time_parse(start, &range->start)) &&
	       (!text.len || fg_time_parse(text, &range->end)) && range->start < range->end;
}
