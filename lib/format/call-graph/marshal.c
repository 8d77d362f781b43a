#include "format/call-graph/marshal.h"

#include "stack/weight.h"

enum {
	SHARED = 0x80, /* in a type: the value gets a number, by which 'r' repeats it */
	DIGIT_BITS = 15,
	MOST_DIGITS = 5,
};

static struct fg_marshal_value number(double value)
{
	return (struct fg_marshal_value){ .kind = FG_MARSHAL_NUMBER, .number = value };
}

static struct fg_marshal_value text(struct fg_str value)
{
	return (struct fg_marshal_value){ .kind = FG_MARSHAL_TEXT, .text = value };
}

static struct fg_marshal_value take_long(struct fg_cursor *cursor)
{
	int64_t count = (int32_t)fg_take_u32(cursor);
	double value = 0, place = count < 0 ? -1 : 1;
	if (llabs(count) > MOST_DIGITS)
		return (struct fg_marshal_value){ 0 };
	for (count = llabs(count); count; count--) {
		uint8_t low = fg_take_byte(cursor);
		value += place * (low | fg_take_byte(cursor) << 8);
		place *= 1 << DIGIT_BITS;
	}
	return number(value);
}

static struct fg_marshal_value take_double(struct fg_cursor *cursor)
{
	uint64_t bits = fg_take_u64(cursor);
	double value;
	memcpy(&value, &bits, sizeof(value));
	return number(value);
}

static struct fg_marshal_value take_decimal(struct fg_cursor *cursor)
{
	struct fg_str digits = fg_take(cursor, fg_take_byte(cursor));
	double sign = fg_str_drop_prefix(&digits, "-") ? -1 : 1;
	fg_weight size;
	return fg_weight_parse(digits, &size) ? number(sign * fg_weight_to_double(size))
					      : (struct fg_marshal_value){ 0 };
}

static struct fg_marshal_value take_body(const struct fg_marshal *marshal, struct fg_cursor *cursor,
					 char type)
{
	uint32_t index;
	switch (type) {
	case '{':
		return (struct fg_marshal_value){ .kind = FG_MARSHAL_DICTIONARY };
	case 'c':
		return (struct fg_marshal_value){ .kind = FG_MARSHAL_CODE };
	case '0':
		return (struct fg_marshal_value){ .kind = FG_MARSHAL_END };
	case '(':
	case ')':
		return (struct fg_marshal_value){ .kind = FG_MARSHAL_TUPLE,
						  .count = type == '(' ? fg_take_u32(cursor)
								       : fg_take_byte(cursor) };
	case 'i':
		return number((int32_t)fg_take_u32(cursor));
	case 'I':
		return number((double)(int64_t)fg_take_u64(cursor));
	case 'l':
		return take_long(cursor);
	case 'g':
		return take_double(cursor);
	case 'f':
		return take_decimal(cursor);
	case 's':
	case 'u':
	case 't':
	case 'a':
	case 'A':
		return text(fg_take(cursor, fg_take_u32(cursor)));
	case 'z':
	case 'Z':
		return text(fg_take(cursor, fg_take_byte(cursor)));
	case 'r':
		index = fg_take_u32(cursor);
		return index < marshal->shared.count ? marshal->shared.items[index]
						     : (struct fg_marshal_value){ 0 };
	case 'R':
		index = fg_take_u32(cursor);
		return index < marshal->interned.count ? text(marshal->interned.items[index])
						       : (struct fg_marshal_value){ 0 };
	default:
		return (struct fg_marshal_value){ 0 };
	}
}

struct fg_marshal_value fg_marshal_take(struct fg_marshal *marshal, struct fg_cursor *cursor)
{
	bool is_new = !marshal->furthest || cursor->rest.data >= marshal->furthest;
	uint8_t type = fg_take_byte(cursor);
	struct fg_marshal_value value = take_body(marshal, cursor, (char)(type & ~SHARED));
	if (cursor->overran)
		return (struct fg_marshal_value){ 0 };
	if (!is_new)
		return value;
	marshal->furthest = cursor->rest.data;
	struct fg_marshal_value again = value;
	again.earlier = cursor->rest;
	if (type & SHARED)
		marshal->failed |= !FG_PUSH(&marshal->shared, again);
	if (type == 't')
		marshal->failed |= !FG_PUSH(&marshal->interned, value.text);
	return value;
}

void fg_marshal_release(struct fg_marshal *marshal)
{
	free(marshal->shared.items);
	free(marshal->interned.items);
}
