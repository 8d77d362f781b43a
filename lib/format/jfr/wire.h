/* JFR's numbers and strings. A cursor that meets damage has overrun, as one at the end has. */
#ifndef FG_FORMAT_JFR_WIRE_H
#define FG_FORMAT_JFR_WIRE_H

#include "base/memory.h"
#include "format/shared/cursor.h"

#define FG_JFR_LONGEST_NUMBER 9

/* The types of event that no metadata declares. */
#define FG_JFR_METADATA_EVENT 0
#define FG_JFR_POOL_EVENT 1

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

/* The next eight bytes, and the top bit of each that ends a number; 0 if there are not eight. */
static inline uint64_t fg_jfr_number_ends(const struct fg_cursor *cursor, uint64_t *bytes)
{
	*bytes = cursor->rest.len >= sizeof(*bytes) ? fg_load_u64(cursor->rest.data) : UINT64_MAX;
	return ~*bytes & 0x8080808080808080;
}

uint64_t fg_jfr_take_number_slowly(struct fg_cursor *cursor);

/* Seven bits a byte, the low ones first; a ninth byte has eight. Lengths cannot be predicted, so
 * this does not branch on them. */
static inline uint64_t fg_jfr_take_number(struct fg_cursor *cursor)
{
	uint64_t bits, ends = fg_jfr_number_ends(cursor, &bits);
	if (__builtin_expect(!ends, false)) {
		struct fg_cursor copy = *cursor; /* so that the caller's can stay in registers */
		bits = fg_jfr_take_number_slowly(&copy);
		*cursor = copy;
		return bits;
	}
	cursor->rest = fg_str_from(cursor->rest, __builtin_ctzll(ends) / 8 + 1);
	bits &= ends ^ (ends - 1);
	bits = (bits & 0x007f007f007f007f) | (bits & 0x7f007f007f007f00) >> 1;
	bits = (bits & 0x00003fff00003fff) | (bits & 0x3fff00003fff0000) >> 2;
	return (bits & 0x000000000fffffff) | (bits & 0x0fffffff00000000) >> 4;
}

void fg_jfr_skip_numbers(struct fg_cursor *cursor, size_t count);

/* Of things that take a byte each at least, so that no loop outlasts the input. */
static inline size_t fg_jfr_take_count(struct fg_cursor *cursor)
{
	uint64_t count = fg_jfr_take_number(cursor);
	if (count > cursor->rest.len)
		fg_jfr_refuse(cursor);
	return cursor->overran ? 0 : count;
}

/* A place in a cache of 2^bits. */
static inline size_t fg_jfr_scatter(uint64_t key, unsigned bits)
{
	return key * 0x9e3779b97f4a7c15 >> (64 - bits);
}

/* Appends the string as UTF-8 to `text`, which may be NULL. One that is pooled adds nothing. */
void fg_jfr_take_string(struct fg_cursor *cursor, struct fg_buf *text);

#endif
