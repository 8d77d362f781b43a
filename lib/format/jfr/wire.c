#include "format/jfr/wire.h"

#include "base/text.h"

enum {
	HIGH_SURROGATE = 0xd800,
	LOW_SURROGATE = 0xdc00,
	SURROGATE_BITS = 10,
};

uint64_t fg_jfr_take_number_slowly(struct fg_cursor *cursor)
{
	uint64_t number = 0;
	for (unsigned i = 0;; i++) {
		uint64_t byte = fg_take_byte(cursor);
		if (byte < 0x80 || i == FG_JFR_LONGEST_NUMBER - 1)
			return cursor->overran ? 0 : number | byte << 7 * i;
		number |= (byte & 0x7f) << 7 * i;
	}
}

/* Stack traces are most of a file, so this passes all numbers that end in eight bytes at once. */
void fg_jfr_skip_numbers(struct fg_cursor *cursor, size_t count)
{
	struct fg_cursor local = *cursor;
	while (count && !local.overran) {
		uint64_t bytes, ends = fg_jfr_number_ends(&local, &bytes);
		size_t ending = (ends >> 7) * 0x0101010101010101 >> 56;
		if (ends && ending <= count) {
			local.rest = fg_str_from(local.rest, 8 - __builtin_clzll(ends) / 8);
			count -= ending;
		} else {
			fg_jfr_take_number(&local);
			count--;
		}
	}
	*cursor = local;
}

static bool is_surrogate(uint32_t unit, uint32_t kind)
{
	return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

static uint32_t join_surrogates(uint32_t high, uint32_t low)
{
	return 0x10000 + ((high - HIGH_SURROGATE) << SURROGATE_BITS) + low - LOW_SURROGATE;
}

static uint32_t unit_of(const char *bytes)
{
	return (bytes[0] & 0xf) << 12 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f);
}

/* The JVM's UTF-8 writes a character past U+FFFF as its two surrogates, of three bytes each. */
static void add_utf8(struct fg_buf *text, struct fg_str bytes)
{
	const char lead = '\xed';
	for (const char *high;
	     (high = fg_str_find(bytes, lead)) && fg_str_end(bytes) - high >= 6;) {
		bool is_pair = high[3] == lead && is_surrogate(unit_of(high), HIGH_SURROGATE) &&
			       is_surrogate(unit_of(high + 3), LOW_SURROGATE);
		fg_buf_add(text, fg_span(bytes.data, high + !is_pair));
		if (is_pair)
			fg_text_put(text, join_surrogates(unit_of(high), unit_of(high + 3)));
		bytes = fg_span(high + (is_pair ? 6 : 1), fg_str_end(bytes));
	}
	fg_buf_add(text, bytes);
}

/* Each unit is a number of its own, so this is no text that iconv could take. */
static void take_units(struct fg_cursor *cursor, struct fg_buf *text)
{
	for (size_t left = fg_jfr_take_count(cursor); left; left--) {
		uint32_t character = (uint16_t)fg_jfr_take_number(cursor);
		struct fg_cursor ahead = *cursor;
		uint32_t next = left > 1 ? (uint16_t)fg_jfr_take_number(&ahead) : 0;
		if (is_surrogate(character, HIGH_SURROGATE) && is_surrogate(next, LOW_SURROGATE)) {
			character = join_surrogates(character, next);
			*cursor = ahead;
			left--;
		} else if (is_surrogate(character, HIGH_SURROGATE) ||
			   is_surrogate(character, LOW_SURROGATE)) {
			character = FG_REPLACEMENT;
		}
		if (text)
			fg_text_put(text, character);
	}
}

void fg_jfr_take_string(struct fg_cursor *cursor, struct fg_buf *text)
{
	uint8_t encoding = fg_take_byte(cursor);
	if (encoding == FG_JFR_POOLED) {
		fg_jfr_take_number(cursor);
	} else if (encoding == FG_JFR_UTF16) {
		take_units(cursor, text);
	} else if (encoding == FG_JFR_UTF8 || encoding == FG_JFR_LATIN1) {
		struct fg_str bytes = fg_take(cursor, fg_jfr_take_number(cursor));
		if (text && encoding == FG_JFR_UTF8)
			add_utf8(text, bytes);
		for (size_t i = 0; text && encoding == FG_JFR_LATIN1 && i < bytes.len; i++)
			fg_text_put(text, (unsigned char)bytes.data[i]);
	} else if (encoding > FG_JFR_EMPTY) {
		fg_jfr_refuse(cursor);
	}
}
