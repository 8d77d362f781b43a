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
static const struct fg_unit_step multiples[] = {
	{ "", 1 },
	{ "million", 1e6 },
	{ "billion", 1e9 },
	{ 0 },
};

struct fg_unit fg_unit_of(const struct fg_series *series, const char *name)
{
	struct fg_str unit = series->unit;
	if (name)
		return (struct fg_unit){ .name = fg_str(name) };
	if (fg_str_is(unit, "bytes") || fg_str_is(unit, "B"))
		return (struct fg_unit){ .name = unit, .steps = sizes, .size = 1 };
	if (fg_time_unit(unit))
		return (struct fg_unit){ .name = unit,
					 .steps = times,
					 .size = (double)fg_time_unit(unit) };
	/* The metric says what a count is of. Without a unit it does not: "cycles" may be weighed
	 * by its events or by its samples. */
	bool counts =
		fg_str_is(unit, "count") || (!unit.len && fg_str_is(series->metric, FG_SAMPLES));
	return (struct fg_unit){ .name = counts ? series->metric : unit };
}

struct fg_unit fg_unit_of_title(const struct fg_series *series, const char *name)
{
	struct fg_unit unit = fg_unit_of(series, name);
	unit.name = unit.name.len || name ? unit.name : fg_str(FG_SAMPLES);
	unit.always_plural = true;
	return unit;
}

/* Other names are the user's or the profile's, and their grammar is unknown. */
static struct fg_str singular(struct fg_str name)
{
	name.len -= fg_str_is(name, FG_SAMPLES) || fg_str_is(name, "bytes");
	return name;
}

fg_weight fg_weight_rounded(fg_weight weight)
{
	fg_weight step = FG_WEIGHT_ONE / 1000;
	while (step > 1 && weight < step * 100)
		step /= 10;
	return (weight + step / 2) / step * step;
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

static const struct fg_unit_step *step_for(const struct fg_unit_step *step, double amount)
{
	while (step[1].name && amount >= step[1].size)
		step++;
	return step;
}

void fg_unit_format(struct fg_buf *buf, const struct fg_unit *unit, fg_weight weight)
{
	struct fg_str name = unit->name;
	if (unit->steps) {
		double amount = fg_weight_to_double(weight) * unit->size;
		const struct fg_unit_step *step = step_for(unit->steps, amount);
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
	fg_buf_add(buf, weight == FG_WEIGHT_ONE && !unit->always_plural ? singular(name) : name);
}

void fg_unit_format_near(struct fg_buf *buf, const struct fg_unit *unit, fg_weight weight,
			 fg_weight distance)
{
	double size = unit->steps ? unit->size : 1;
	const struct fg_unit_step *step =
		step_for(unit->steps ? unit->steps : multiples, fg_weight_to_double(weight) * size);
	struct fg_unit plain = { .name = unit->name };
	/* A weight that is too large for the lesser step keeps its own unit. */
	struct fg_ratio ratio = { (fg_weight)size, (fg_weight)step->size };
	if (weight / ratio.denominator < FG_WEIGHT_LIMIT / ratio.numerator / 2) {
		fg_error_free(fg_weight_scale(&weight, ratio));
		fg_error_free(fg_weight_scale(&distance, ratio));
		plain.name = unit->steps ? fg_str(step->name) : unit->name;
	}
	fg_weight place = 1;
	while (place < FG_WEIGHT_ONE && place * 1000 <= weight &&
	       (!distance || place * 100 <= distance))
		place *= 10;
	weight = (weight + place / 2) / place * place;
	if (unit->steps || step == multiples) {
		fg_unit_format(buf, &plain, weight);
		return;
	}
	fg_format_grouped(buf, weight);
	fg_buf_printf(buf, " %s%s%.*s", step->name, unit->name.len ? " " : "", FG_SHOW(unit->name));
}

void fg_format_percent(struct fg_buf *buf, fg_weight part, fg_weight whole)
{
	double hundredths = rint(fg_weight_percent(part, whole) * 100);
	fg_format_grouped(buf, (fg_weight)FG_MIN(floor(hundredths / 100), 1e28) * FG_WEIGHT_ONE);
	fg_buf_putc(buf, '.');
	fg_buf_number(buf, (uint64_t)fmod(hundredths, 100), 10, 2);
	fg_buf_putc(buf, '%');
}

static const char *sign_of_change(fg_weight before, fg_weight after)
{
	return after > before ? "+" : after < before ? "-" : "";
}

void fg_format_change_percent(struct fg_buf *buf, fg_weight before, fg_weight after,
			      fg_weight whole_before)
{
	fg_buf_puts(buf, sign_of_change(before, after));
	if (before != after && !whole_before)
		fg_buf_puts(buf, "inf%");
	else
		fg_format_percent(buf, fg_weight_distance(before, after), whole_before);
}

void fg_unit_format_change(struct fg_buf *buf, const struct fg_unit *unit, fg_weight before,
			   fg_weight after, fg_weight whole_before)
{
	fg_unit_format(buf, unit, fg_weight_rounded(before));
	fg_buf_puts(buf, " to ");
	fg_unit_format(buf, unit, fg_weight_rounded(after));
	fg_buf_puts(buf, " (");
	if (whole_before) {
		fg_format_change_percent(buf, before, after, whole_before);
		fg_buf_puts(buf, " of " FG_CHANGE_BASE);
	} else {
		fg_buf_puts(buf, sign_of_change(before, after));
		fg_unit_format(buf, unit, fg_weight_rounded(fg_weight_distance(before, after)));
	}
	fg_buf_putc(buf, ')');
}
