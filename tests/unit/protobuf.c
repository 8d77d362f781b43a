#include "io/protobuf.h"

#include "check.h"

#define BYTES(literal) ((struct fg_str){ literal, sizeof(literal) - 1 })

/* The examples of Protocol Buffers' encoding guide: 150, "testing", a message and packed numbers.
 */
#define EXAMPLES "\x08\x96\x01\x12\x07testing\x1a\x03\x08\x96\x01\x32\x06\x03\x8e\x02\x9e\xa7\x05"

TEST(reads_the_examples_of_the_specification)
{
	struct fg_str rest = BYTES(EXAMPLES);
	struct fg_pb_field field;
	uint64_t values[3];
	CHECK(fg_pb_next(&rest, &field) && field.number == 1 && field.value == 150);
	CHECK_STR(field.bytes, "\x96\x01");
	CHECK(fg_pb_next(&rest, &field) && field.number == 2 && field.type == FG_PB_BYTES);
	CHECK_STR(field.bytes, "testing");
	CHECK(fg_pb_next(&rest, &field) && !fg_pb_integers(field.bytes, values, 3).len);
	CHECK(values[1] == 150 && values[2] == 0);
	CHECK(fg_pb_next(&rest, &field) && field.number == 6);
	for (size_t i = 0; i < 3; i++)
		CHECK(fg_pb_varint(&field.bytes, &values[i]));
	CHECK(values[0] == 3 && values[1] == 270 && values[2] == 86942 && !field.bytes.len);
	CHECK(!fg_pb_next(&rest, &field) && !rest.len);
}

TEST(writes_them)
{
	struct fg_buf buf = { 0 };
	fg_pb_put_integer(&buf, 1, 150);
	fg_pb_put_bytes(&buf, 2, fg_str("testing"));
	size_t begun = fg_pb_begin(&buf, 3);
	fg_pb_put_integer(&buf, 1, 150);
	fg_pb_put_integer(&buf, 2, 0);
	fg_pb_end(&buf, begun);
	begun = fg_pb_begin(&buf, 6);
	fg_pb_put_varint(&buf, 3);
	fg_pb_put_varint(&buf, 270);
	fg_pb_put_varint(&buf, 86942);
	fg_pb_end(&buf, begun);
	CHECK_STR(fg_buf_str(&buf), EXAMPLES);
	fg_buf_release(&buf);
}

TEST(makes_room_for_a_long_length)
{
	struct fg_buf buf = { 0 };
	size_t outer = fg_pb_begin(&buf, 1), inner = fg_pb_begin(&buf, 2);
	fg_buf_printf(&buf, "<%298s>", "");
	fg_pb_end(&buf, inner);
	fg_pb_end(&buf, outer);
	CHECK(buf.len == 306 && fg_str_starts(fg_buf_str(&buf), "\x0a\xaf\x02\x12\xac\x02< "));
	CHECK(fg_str_ends(fg_buf_str(&buf), " >"));
	fg_buf_release(&buf);
}

TEST(reads_fixed_and_negative_numbers)
{
	uint64_t values[4];
	struct fg_str message = BYTES("\x08\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01"
				      "\x15\x01\x02\x03\xf4\x19\x01\0\0\0\0\0\0\x80");
	CHECK(!fg_pb_integers(message, values, 4).len);
	CHECK((int64_t)values[1] == -2 && values[2] == 0xf4030201);
	CHECK(values[3] == 0x8000000000000001);
}

TEST(stops_at_damage_and_names_it)
{
	static const char *const cases[][2] = {
		{ "\x08", "past the end" },
		{ "\x12\x05xy", "past the end" },
		{ "\x12\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", "past the end" },
		{ "\x15\x01", "past the end" },
		{ "\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01", "64 bits" },
		{ "\x02\x01x", "valid number" },
		{ "\x0b", "wire type" },
	};
	for (size_t i = 0; i < FG_COUNT(cases); i++) {
		struct fg_str rest = fg_str(cases[i][0]);
		struct fg_pb_field field;
		CHECK(!fg_pb_next(&rest, &field) && rest.data == cases[i][0]);
		CHECK(strstr(fg_pb_fault(rest), cases[i][1]));
		CHECK(fg_pb_is_cut(rest, &field) == !strcmp(cases[i][1], "past the end"));
	}
}
