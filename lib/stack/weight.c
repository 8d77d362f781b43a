#include "stack/weight.h"

#include <float.h>
#include <math.h>

enum {
	LIMIT_DIGITS = 38,
	RATIO_PLACES = 18,
	EXPONENT_CAP = 1000000000, /* more than any line has digits */
};

struct decimal {
	struct fg_str whole, fraction;
	int64_t exponent;
};

static struct fg_str take_digits(struct fg_str *rest)
{
	struct fg_str digits = { rest->data, 0 };
	while (digits.len < rest->len && fg_is_digit(rest->data[digits.len]))
		digits.len++;
	*rest = fg_str_from(*rest, digits.len);
	return digits;
}

static bool scan(struct fg_str text, struct decimal *number)
{
	*number = (struct decimal){ .whole = take_digits(&text) };
	if (fg_str_drop_prefix(&text, "."))
		number->fraction = take_digits(&text);
	if (fg_str_drop_prefix(&text, "e") || fg_str_drop_prefix(&text, "E")) {
		bool negative = !fg_str_drop_prefix(&text, "+") && fg_str_drop_prefix(&text, "-");
		struct fg_str digits = take_digits(&text);
		uint64_t size;
		if (!digits.len)
			return false;
		if (!fg_str_to_u64(digits, 10, &size) || size > EXPONENT_CAP)
			size = EXPONENT_CAP;
		number->exponent = negative ? -(int64_t)size : (int64_t)size;
	}
	return number->whole.len && !text.len;
}

bool fg_weight_is_number(struct fg_str text)
{
	struct decimal number;
	return scan(text, &number);
}

static unsigned digit_at(const struct decimal *number, size_t index)
{
	if (index < number->whole.len)
		return number->whole.data[index] - '0';
	index -= number->whole.len;
	return index < number->fraction.len ? number->fraction.data[index] - '0' : 0;
}

static fg_weight round_decimal(const struct decimal *number, int places)
{
	int64_t count = number->whole.len + number->fraction.len;
	int64_t kept = (int64_t)number->whole.len + number->exponent + places;
	int64_t first = 0;
	while (first < count && !digit_at(number, first))
		first++;
	if (first == count || kept < first)
		return 0;
	if (kept - first > LIMIT_DIGITS)
		return FG_WEIGHT_LIMIT;

	fg_weight value = 0;
	for (int64_t i = first; i < kept; i++)
		value = value * 10 + digit_at(number, i);
	unsigned next = digit_at(number, kept);
	bool up = next > 5 || (next == 5 && value % 2);
	for (int64_t i = kept + 1; next == 5 && !up && i < count; i++)
		up = digit_at(number, i);
	return value + up;
}

bool fg_decimal_parse(struct fg_str text, int places, fg_weight *value)
{
	uint64_t whole;
	if (places == FG_WEIGHT_PLACES && fg_str_to_u64(text, 10, &whole)) {
		*value = fg_weight_of(whole);
		return true;
	}
	struct decimal number;
	if (!scan(text, &number))
		return false;
	*value = round_decimal(&number, places);
	return true;
}

bool fg_weight_from_double(double value, fg_weight *weight)
{
	if (!(value >= 0 && value < 2e29))
		return false;
	if (value < 0x1p63 && value == (double)(int64_t)value) {
		*weight = fg_weight_of((int64_t)value);
		return true;
	}
	/* The value is exactly a whole number times a power of two. */
	int power;
	*weight = fg_weight_of((int64_t)ldexp(frexp(value, &power), DBL_MANT_DIG));
	power -= DBL_MANT_DIG;
	if (power >= 0) {
		*weight <<= power;
		return *weight < FG_WEIGHT_LIMIT;
	}
	unsigned shift = FG_MIN(-power, 127);
	fg_weight half = (fg_weight)1 << (shift - 1);
	*weight = (*weight + half - 1 + (*weight >> shift & 1)) >> shift;
	return true;
}

struct fg_error *fg_weight_too_large(void)
{
	return fg_error_new("a weight reaches the limit of 10^29");
}

bool fg_ratio_parse(struct fg_str text, struct fg_ratio *ratio)
{
	ratio->denominator = FG_WEIGHT_ONE * FG_WEIGHT_ONE;
	return fg_decimal_parse(text, RATIO_PLACES, &ratio->numerator) &&
	       ratio->numerator < FG_WEIGHT_LIMIT;
}

/* weight x ratio where the product needs more than 128 bits: long multiplication in base 2, kept
 * as a quotient and a remainder. False past the limit. */
static bool scale_wide(fg_weight weight, struct fg_ratio ratio, fg_weight *quotient,
		       fg_weight *remainder)
{
	fg_weight whole = weight / ratio.denominator, part = weight % ratio.denominator;
	*quotient = *remainder = 0;
	for (int bit = 127; bit >= 0; bit--) {
		bool set = ratio.numerator >> bit & 1;
		*quotient = *quotient * 2 + (set ? whole : 0);
		*remainder = *remainder * 2 + (set ? part : 0);
		for (; *remainder >= ratio.denominator; ++*quotient)
			*remainder -= ratio.denominator;
		if (*quotient >= FG_WEIGHT_LIMIT)
			return false;
	}
	return true;
}

static struct fg_error *scale(fg_weight *weight, struct fg_ratio ratio, bool to_nearest)
{
	fg_weight product, quotient, remainder;
	if (!__builtin_mul_overflow(*weight, ratio.numerator, &product)) {
		quotient = product / ratio.denominator;
		remainder = product % ratio.denominator;
	} else if (!scale_wide(*weight, ratio, &quotient, &remainder)) {
		return fg_weight_too_large();
	}
	quotient += to_nearest && remainder * 2 + quotient % 2 > ratio.denominator;
	if (quotient >= FG_WEIGHT_LIMIT)
		return fg_weight_too_large();
	*weight = quotient;
	return NULL;
}

struct fg_error *fg_weight_scale(fg_weight *weight, struct fg_ratio ratio)
{
	return scale(weight, ratio, true);
}

struct fg_error *fg_weight_scale_down(fg_weight *weight, struct fg_ratio ratio)
{
	return scale(weight, ratio, false);
}

void fg_weight_format(struct fg_buf *buf, fg_weight weight)
{
	const uint64_t one = FG_WEIGHT_ONE, nineteen_digits = 10000000000000000000u;
	fg_weight whole = weight >> 64 ? weight / one : (uint64_t)weight / one;
	uint64_t fraction = weight - whole * one;
	if (whole < nineteen_digits) {
		fg_buf_number(buf, whole, 10, 1);
	} else {
		fg_buf_number(buf, whole / nineteen_digits, 10, 1);
		fg_buf_number(buf, whole % nineteen_digits, 10, 19);
	}
	if (!fraction)
		return;
	unsigned places = FG_WEIGHT_PLACES;
	for (; fraction % 10 == 0; fraction /= 10)
		places--;
	fg_buf_putc(buf, '.');
	fg_buf_number(buf, fraction, 10, places);
}
