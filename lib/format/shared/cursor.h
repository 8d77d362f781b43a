/* Takes fields off bytes that need not be aligned. One that is not all there is zero or empty, and
 * that is remembered, so check once, at the end. */
#ifndef FG_FORMAT_SHARED_CURSOR_H
#define FG_FORMAT_SHARED_CURSOR_H

#include "base/str.h"

struct fg_cursor {
	struct fg_str rest;
	bool overran;
};

static inline uint64_t fg_load_u64(const char *bytes)
{
	uint64_t value;
	memcpy(&value, bytes, sizeof(value));
	return value;
}

static inline struct fg_str fg_take(struct fg_cursor *cursor, uint64_t len)
{
	if (len > cursor->rest.len) {
		*cursor = (struct fg_cursor){ .overran = true };
		return cursor->rest;
	}
	struct fg_str taken = { cursor->rest.data, len };
	cursor->rest = fg_str_from(cursor->rest, len);
	return taken;
}

static inline struct fg_str fg_take_array(struct fg_cursor *cursor, uint64_t count, size_t size)
{
	uint64_t len;
	return fg_take(cursor, __builtin_mul_overflow(count, size, &len) ? UINT64_MAX : len);
}

static inline uint8_t fg_take_byte(struct fg_cursor *cursor)
{
	struct fg_str byte = fg_take(cursor, 1);
	return byte.len ? *byte.data : 0;
}

static inline uint64_t fg_take_u64(struct fg_cursor *cursor)
{
	struct fg_str bytes = fg_take(cursor, sizeof(uint64_t));
	return bytes.len ? fg_load_u64(bytes.data) : 0;
}

static inline uint32_t fg_take_u32(struct fg_cursor *cursor)
{
	uint32_t value = 0;
	struct fg_str bytes = fg_take(cursor, sizeof(value));
	if (bytes.len)
		memcpy(&value, bytes.data, sizeof(value));
	return value;
}

/* Up to a NUL, which is taken too, or else to the end. */
static inline struct fg_str fg_take_text(struct fg_cursor *cursor)
{
	struct fg_str text = { 0 };
	cursor->overran |= !fg_str_next(&cursor->rest, '\0', &text);
	return text;
}

/* A 32-bit length, and that many bytes of text padded with NULs. */
static inline struct fg_str fg_take_padded_text(struct fg_cursor *cursor)
{
	struct fg_cursor padded = { .rest = fg_take(cursor, fg_take_u32(cursor)) };
	return fg_take_text(&padded);
}

#endif
