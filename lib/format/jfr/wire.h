/* JFR's numbers and strings. A cursor that meets damage has overrun, as one at the end has. */
#ifndef FG_FORMAT_JFR_WIRE_H
#define FG_FORMAT_JFR_WIRE_H

#include "base/memory.h"
#include "format/shared/cursor.h"

#define FG_JFR_LONGEST_NUMBER 9

/* The first byte of a string. */
enum fg_jfr_encoding {
	FG_JFR_NULL,
	FG_JFR_EMPTY,
	FG_JFR_POOLED, /* a key follows */
	FG_JFR_UTF8,
	FG_JFR_UTF16,
	FG_JFR_LATIN1,
};

static inline void fg_jfr_refuse(struct fg_cursor *cursor)
{
	*cursor = (struct fg_cursor){ .overran = true };
}

static inline uint8_t fg_jfr_take_byte(struct fg_cursor *cursor)
{
	struct fg_str byte = fg_take(cursor, 1);
	return byte.len ? *byte.data : 0;
}

/* Seven bits a byte, the low ones first; a ninth byte has eight. */
static inline uint64_t fg_jfr_take_number(struct fg_cursor *cursor)
{
	const unsigned char *bytes = (const unsigned char *)cursor->rest.data;
	uint64_t number = 0;
	for (size_t i = 0; i < cursor->rest.len; i++) {
		bool last = bytes[i] < 0x80 || i == FG_JFR_LONGEST_NUMBER - 1;
		number |= (uint64_t)(last ? bytes[i] : bytes[i] & 0x7f) << 7 * i;
		if (last) {
			cursor->rest = fg_str_from(cursor->rest, i + 1);
			return number;
		}
	}
	fg_jfr_refuse(cursor);
	return 0;
}

/* Of things that take a byte each at least, so that no loop outlasts the input. */
static inline size_t fg_jfr_take_count(struct fg_cursor *cursor)
{
	uint64_t count = fg_jfr_take_number(cursor);
	if (count > cursor->rest.len)
		fg_jfr_refuse(cursor);
	return cursor->overran ? 0 : count;
}

/* Appends the string as UTF-8 to `text`, which may be NULL. One that is pooled adds nothing. */
void fg_jfr_take_string(struct fg_cursor *cursor, struct fg_buf *text);

#endif
