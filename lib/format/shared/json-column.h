/* Finding and scanning a column: a long array of numbers, written without blanks. */
#ifndef FG_FORMAT_SHARED_JSON_COLUMN_H
#define FG_FORMAT_SHARED_JSON_COLUMN_H

#include "format/shared/cursor.h"

#define FG_SHORTEST_COLUMN 64 /* in bytes */

/* How many of the eight bytes at `start` are digits before the first other, and their value. */
static inline size_t fg_column_digits(const char *start, uint64_t *value)
{
	const uint64_t each = 0x0101010101010101;
	uint64_t digits = fg_load_u64(start) ^ '0' * each;
	uint64_t others = (digits | ((digits & 0x7f * each) + (0x80 - 10) * each)) & 0x80 * each;
	size_t count = others ? __builtin_ctzll(others) / 8 : 8;
	/* Neighbours are joined by twos, by fours and by eights. */
	digits = count ? digits << 8 * (8 - count) : 0;
	digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
	digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
	*value = (digits * 10000 + (digits >> 32)) & UINT32_MAX;
	return count;
}

/* The length of the null or the number without an exponent at `start`, or 0. A comma follows, at
 * least FG_SHORTEST_COLUMN bytes on. */
static inline size_t fg_column_item(const char *start, uint64_t *natural, bool *has_natural)
{
	const char *digits = start + (*start == '-'), *end = digits;
	size_t count = fg_column_digits(digits, natural);
	for (end += count; fg_is_digit(*end); end++)
		;
	if (end == digits)
		return fg_str_starts((struct fg_str){ start, FG_SHORTEST_COLUMN }, "null") ? 4 : 0;
	if (*digits == '0' && end > digits + 1)
		return 0;
	*has_natural = *end != '.' && digits == start && end == digits + count;
	if (*end == '.' && fg_is_digit(end[1]))
		for (end++; fg_is_digit(*end); end++)
			;
	return end - start;
}

/* The length of the items of one digit at `start`, by fours and with their commas. It leaves
 * another item, and FG_SHORTEST_COLUMN bytes before `end`. */
static inline size_t fg_column_small_items(const char *start, const char *end)
{
	const uint64_t each = 0x0001000100010001;
	const char *next = start;
	for (; end - next > FG_SHORTEST_COLUMN + 8 && fg_is_digit(next[8]); next += 8) {
		uint64_t digits = fg_load_u64(next) ^ (',' << 8 | '0') * each;
		if ((digits | (digits + (0x80 - 10) * each)) & 0xff80 * each)
			break;
	}
	return next - start;
}

/* The bytes up to and with the next '[' that may begin a long array of numbers. */
static inline size_t fg_column_start(struct fg_str bytes)
{
	for (struct fg_str rest = bytes, skipped;
	     fg_str_next(&rest, '[', &skipped) && rest.len > FG_SHORTEST_COLUMN;)
		if ((fg_is_digit(*rest.data) || *rest.data == 'n' || *rest.data == '-') &&
		    !memchr(rest.data, ']', FG_SHORTEST_COLUMN))
			return bytes.len - rest.len;
	return bytes.len;
}

#endif
