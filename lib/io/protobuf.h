/* Protocol Buffers' wire format, without schemas. Groups, which are obsolete, count as damage. */
#ifndef FG_IO_PROTOBUF_H
#define FG_IO_PROTOBUF_H

#include "base/memory.h"

enum fg_pb_type {
	FG_PB_VARINT = 0,
	FG_PB_FIXED64 = 1,
	FG_PB_BYTES = 2, /* a string, a message or packed numbers */
	FG_PB_FIXED32 = 5,
};

struct fg_pb_field {
	uint32_t number;
	enum fg_pb_type type;
	uint64_t value;	     /* 0 for FG_PB_BYTES; a negative int64 is its two's complement */
	struct fg_str bytes; /* what encodes the value, less any length; it points into the input */
};

/* Takes a varint off `rest`. False, leaving `rest` as it is, if there is no whole and sound one. */
static inline bool fg_pb_varint(struct fg_str *rest, uint64_t *value)
{
	uint64_t sum = 0;
	for (size_t i = 0; i < rest->len && i < 10; i++) {
		uint8_t byte = rest->data[i];
		sum |= (uint64_t)(byte & 0x7f) << 7 * i;
		if (byte < 0x80) {
			*value = sum;
			*rest = fg_str_from(*rest, i + 1);
			return true;
		}
	}
	return false;
}

/* Takes a field off the message `rest`. When it is false, `rest` is empty or starts at the damage:
 *
 *	for (struct fg_pb_field field; fg_pb_next(&message, &field);)
 *		...
 *	if (message.len)
 *		return fg_error_new("%s", fg_pb_fault(message));
 *
 * A repeated integer, packed or not, is all the varints in the `bytes` of its fields. */
bool fg_pb_next(struct fg_str *rest, struct fg_pb_field *field);

/* Why fg_pb_next stopped at `rest`. */
const char *fg_pb_fault(struct fg_str rest);

/* Whether it stopped only for want of more bytes. `field` then has as much as was there, and the
 * number 0 if even that was cut. */
bool fg_pb_is_cut(struct fg_str rest, struct fg_pb_field *field);

/* Sets `values[n]` to the integer field n of a message, for each n below `count`; those that it
 * lacks are 0. Returns what could not be read, which is empty if the message is sound. */
struct fg_str fg_pb_integers(struct fg_str message, uint64_t *values, size_t count);

void fg_pb_put_varint(struct fg_buf *buf, uint64_t value);

/* Writes nothing for 0, which is what a missing field means. */
void fg_pb_put_integer(struct fg_buf *buf, uint32_t number, uint64_t value);
void fg_pb_put_bytes(struct fg_buf *buf, uint32_t number, struct fg_str bytes);

/* What is appended between these two is the field's message or packed numbers. They nest. */
size_t fg_pb_begin(struct fg_buf *buf, uint32_t number);
void fg_pb_end(struct fg_buf *buf, size_t begun);

#endif
