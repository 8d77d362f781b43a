#include "render/units.h"

#include <math.h>

#include "stack/times.h"

static const struct fg_unit_step sizes[] = {
	{ "bytes", 1 },
	{ "KiB", 1 << 10 },
	{ "MiB", 1 << 20 },
	{ 0 },
};
static const struct fg_unit_step times[] = {
	{ "ns", 1 },
	{ "µs", 1e3 },
	{ "ms", 1e6 },
	{ 0 },
};

struct fg_unit fg_unit_of(const struct fg_series *series, const char *name)
{
	struct fg_str unit = series->unit;
	if (name)
		return (struct fg_unit){ .name = fg_str(name) };
	if (fg_str_is(unit, "bytes") || fg_str_is(unit, "B"))
		return (struct fg_unit){ unit, sizes, 1 };
	if (fg_time_unit(unit))
		return (struct fg_unit){ unit, times, (double)fg_time_unit(unit) };
	/* It is the metric that says what was counted. */
	if (fg_str_is(unit, "count"))
		unit = series->metric;
	/* A metric without a unit may be weighed by its events or by its samples. */
	bool unknown = series->metric.len && !fg_str_is(series->metric, FG_SAMPLES);
	return (struct fg_unit){ .name = unit.len || unknown ? unit : fg_str(FG_SAMPLES) };
}

void fg_format_grouped(struct fg_buf *buf, fg_weight weight)
{
	size_t start = buf->len;
	fg_weight_format(buf, weight);
	size_t digits = 0;
	while (start + digits < buf->len && buf->data[start + digits] != '.')
		digits++;
	for (; digits > 3 && fg_buf_reserve(buf, 1); buf->len++) {
		digits -= 3;
		char *comma = buf->data + start + digits;
		memmove(comma + 1, comma, buf->len - start - digits);
		*comma = ',';
	}
}

void fg_unit_format(struct fg_buf *buf, const struct fg_unit *unit, fg_weight weight)
{
	struct fg_str name = unit->name;
	if (unit->steps) {
		double amount = fg_weight_to_double(weight) * unit->size;
		const struct fg_unit_step *step = unit->steps;
		while (step[1].name && amount >= step[1].size)
			step++;
		name = fg_str(step->name);
		/* Past 10^28 the multiple would not fit a weight. */
		if (amount / step->size > 1e28)
			name = unit->name;
		else if (step->size != unit->size)
			weight = (fg_weight)rint(amount / step->size * 1000) *
				 (FG_WEIGHT_ONE / 1000);
	}
	fg_format_grouped(buf, weight);
	fg_buf_puts(buf, name.len ? " " : "");
	fg_buf_add(buf, name);
}

void fg_format_percent(struct fg_buf *buf, fg_weight part, fg_weight whole)
{
	double hundredths = rint(fg_weight_percent(part, whole) * 100);
	fg_format_grouped(buf, (fg_weight)FG_MIN(floor(hundredths / 100), 1e28) * FG_WEIGHT_ONE);
	fg_buf_putc(buf, '.');
	fg_buf_number(buf, (uint64_t)fmod(hundredths, 100), 10, 2);
	fg_buf_putc(buf, '%');
}
