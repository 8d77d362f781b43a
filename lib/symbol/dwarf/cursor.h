/* Takes DWARF's numbers and strings off bytes. One that is not all there is zero or empty, and that
 * is remembered, so check once, at the end. */
#ifndef FG_SYMBOL_DWARF_CURSOR_H
#define FG_SYMBOL_DWARF_CURSOR_H

#include <endian.h>

#include "base/str.h"

/* How a unit or a line table writes its numbers. */
struct fg_dwarf_encoding {
	uint8_t version, address_size, offset_size;
	bool big_endian;
};

struct fg_dwarf_cursor {
	const char *at, *end;
	struct fg_dwarf_encoding encoding;
	bool failed;
};

static inline size_t fg_dwarf_left(const struct fg_dwarf_cursor *cursor)
{
	return cursor->end - cursor->at;
}

static inline void fg_dwarf_fail(struct fg_dwarf_cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->failed = true;
}

static inline struct fg_str fg_dwarf_take(struct fg_dwarf_cursor *cursor, uint64_t len)
{
	if (len > fg_dwarf_left(cursor)) {
		fg_dwarf_fail(cursor);
		return (struct fg_str){ 0 };
	}
	cursor->at += len;
	return (struct fg_str){ cursor->at - len, len };
}

static inline struct fg_dwarf_cursor fg_dwarf_at(struct fg_str bytes, uint64_t offset,
						 struct fg_dwarf_encoding encoding)
{
	const char *start = bytes.len ? bytes.data : "";
	struct fg_dwarf_cursor cursor = { start, start + bytes.len, encoding, false };
	fg_dwarf_take(&cursor, offset);
	return cursor;
}

/* Empty past the end. */
static inline struct fg_str fg_dwarf_from(struct fg_str bytes, uint64_t offset)
{
	return fg_str_from(bytes, FG_MIN(offset, bytes.len));
}

/* A number of 1 to 8 bytes. */
static inline uint64_t fg_dwarf_fixed(struct fg_dwarf_cursor *cursor, size_t size)
{
	uint64_t word = 0;
	if (fg_dwarf_left(cursor) >= sizeof(word))
		memcpy(&word, cursor->at, sizeof(word));
	else
		memcpy(&word, cursor->at, fg_dwarf_left(cursor));
	if (!fg_dwarf_take(cursor, size).len)
		return 0;
	unsigned spare = 64 - 8 * size;
	return (cursor->encoding.big_endian ? be64toh(word) : le64toh(word) << spare) >> spare;
}

static inline uint8_t fg_dwarf_byte(struct fg_dwarf_cursor *cursor)
{
	if (cursor->at < cursor->end)
		return *cursor->at++;
	cursor->failed = true;
	return 0;
}

static inline uint64_t fg_dwarf_offset(struct fg_dwarf_cursor *cursor)
{
	return fg_dwarf_fixed(cursor, cursor->encoding.offset_size);
}

static inline uint64_t fg_dwarf_address(struct fg_dwarf_cursor *cursor)
{
	return fg_dwarf_fixed(cursor, cursor->encoding.address_size);
}

/* LEB128. Unlike a varint it may be padded to any length. */
static inline uint64_t fg_dwarf_leb(struct fg_dwarf_cursor *cursor, bool is_signed)
{
	uint64_t value = 0, shift = 0;
	uint8_t byte;
	do {
		byte = fg_dwarf_byte(cursor);
		value |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
		shift += 7;
	} while (byte & 0x80);
	return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static inline uint64_t fg_dwarf_number(struct fg_dwarf_cursor *cursor)
{
	return fg_dwarf_leb(cursor, false);
}

/* Up to a NUL, which is taken too. */
static inline struct fg_str fg_dwarf_text(struct fg_dwarf_cursor *cursor)
{
	struct fg_str text = fg_dwarf_take(cursor, strnlen(cursor->at, fg_dwarf_left(cursor)) + 1);
	text.len -= text.len > 0;
	return text;
}

/* Takes a length and that many bytes, as each unit and table has them, and gives a cursor on those
 * which knows the size of their offsets. */
static inline struct fg_dwarf_cursor fg_dwarf_table(struct fg_dwarf_cursor *cursor)
{
	uint64_t len = fg_dwarf_fixed(cursor, 4);
	struct fg_dwarf_encoding encoding = cursor->encoding;
	encoding.offset_size = len == UINT32_MAX ? 8 : 4;
	if (len == UINT32_MAX)
		len = fg_dwarf_fixed(cursor, 8);
	struct fg_dwarf_cursor table = fg_dwarf_at(fg_dwarf_take(cursor, len), 0, encoding);
	table.failed = cursor->failed;
	return table;
}

/* Takes the size of the addresses that follow. */
static inline void fg_dwarf_address_size(struct fg_dwarf_cursor *cursor)
{
	uint8_t size = fg_dwarf_byte(cursor);
	if (size == 4 || size == 8)
		cursor->encoding.address_size = size;
	else
		fg_dwarf_fail(cursor);
}

#endif
