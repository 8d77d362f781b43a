#include "io/protobuf.h"

enum {
	TYPE_BITS = 3,
	LONGEST_VARINT = 10,
};

static const char cut_short[] = "a field runs past the end of its message";

static const char *take_varint(struct fg_str *rest, uint64_t *value)
{
	if (fg_pb_varint(rest, value))
		return NULL;
	return rest->len < LONGEST_VARINT ? cut_short : "a number is longer than 64 bits";
}

static const char *take_bytes(struct fg_str *rest, uint64_t len, struct fg_str *bytes)
{
	*bytes = (struct fg_str){ rest->data, FG_MIN(len, rest->len) };
	*rest = fg_str_from(*rest, bytes->len);
	return bytes->len < len ? cut_short : NULL;
}

static const char *take_fixed(struct fg_str *rest, size_t size, struct fg_pb_field *field)
{
	const char *fault = take_bytes(rest, size, &field->bytes);
	for (size_t i = 0; i < field->bytes.len; i++)
		field->value |= (uint64_t)(uint8_t)field->bytes.data[i] << 8 * i;
	return fault;
}

static inline const char *take_field(struct fg_str *rest, struct fg_pb_field *field)
{
	*field = (struct fg_pb_field){ 0 };
	uint64_t tag, len;
	const char *fault = take_varint(rest, &tag);
	if (fault)
		return fault;
	if (tag > UINT32_MAX || !(tag >> TYPE_BITS))
		return "a field has no valid number";
	field->number = tag >> TYPE_BITS;
	field->type = tag & ((1 << TYPE_BITS) - 1);
	const char *start = rest->data;
	switch (field->type) {
	case FG_PB_VARINT:
		fault = take_varint(rest, &field->value);
		field->bytes = fg_span(start, rest->data);
		return fault;
	case FG_PB_BYTES:
		fault = take_varint(rest, &len);
		return fault ? fault : take_bytes(rest, len, &field->bytes);
	case FG_PB_FIXED64:
		return take_fixed(rest, sizeof(uint64_t), field);
	case FG_PB_FIXED32:
		return take_fixed(rest, sizeof(uint32_t), field);
	}
	return "a field has an unknown wire type";
}

bool fg_pb_next(struct fg_str *rest, struct fg_pb_field *field)
{
	struct fg_str after = *rest;
	if (take_field(&after, field))
		return false;
	*rest = after;
	return true;
}

const char *fg_pb_fault(struct fg_str rest)
{
	struct fg_pb_field field;
	return take_field(&rest, &field);
}

bool fg_pb_is_cut(struct fg_str rest, struct fg_pb_field *field)
{
	return take_field(&rest, field) == cut_short;
}

struct fg_str fg_pb_integers(struct fg_str message, uint64_t *values, size_t count)
{
	memset(values, 0, count * sizeof(*values));
	for (struct fg_pb_field field; fg_pb_next(&message, &field);)
		if (field.number < count)
			values[field.number] = field.value;
	return message;
}

static size_t encode(char *out, uint64_t value)
{
	size_t len = 0;
	for (; value >= 0x80; value >>= 7)
		out[len++] = (char)(value | 0x80);
	out[len++] = (char)value;
	return len;
}

void fg_pb_put_varint(struct fg_buf *buf, uint64_t value)
{
	if (fg_buf_reserve(buf, LONGEST_VARINT))
		buf->len += encode(buf->data + buf->len, value);
}

static void put_tag(struct fg_buf *buf, uint32_t number, enum fg_pb_type type)
{
	fg_pb_put_varint(buf, (uint64_t)number << TYPE_BITS | type);
}

void fg_pb_put_integer(struct fg_buf *buf, uint32_t number, uint64_t value)
{
	if (!value)
		return;
	put_tag(buf, number, FG_PB_VARINT);
	fg_pb_put_varint(buf, value);
}

void fg_pb_put_bytes(struct fg_buf *buf, uint32_t number, struct fg_str bytes)
{
	put_tag(buf, number, FG_PB_BYTES);
	fg_pb_put_varint(buf, bytes.len);
	fg_buf_add(buf, bytes);
}

/* Most messages are short, so one byte is kept for the length, and the others move to fit it. */
size_t fg_pb_begin(struct fg_buf *buf, uint32_t number)
{
	put_tag(buf, number, FG_PB_BYTES);
	fg_buf_putc(buf, 0);
	return buf->len;
}

void fg_pb_end(struct fg_buf *buf, size_t begun)
{
	char length[LONGEST_VARINT];
	size_t len = buf->len - begun, extra = encode(length, len) - 1;
	if (buf->failed || !fg_buf_reserve(buf, extra))
		return;
	if (extra)
		memmove(buf->data + begun + extra, buf->data + begun, len);
	memcpy(buf->data + begun - 1, length, extra + 1);
	buf->len += extra;
}
