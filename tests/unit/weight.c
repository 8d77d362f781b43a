#include "check.h"

#include "stack/times.h"
#include "stack/weight.h"

static struct fg_buf text;

static struct fg_str scaled(const char *weight_text, const char *factor)
{
	fg_weight weight = 0;
	struct fg_ratio ratio = { 1, 1 };
	CHECK(fg_weight_parse(fg_str(weight_text), &weight));
	CHECK(fg_ratio_parse(fg_str(factor), &ratio));
	CHECK_OK(fg_weight_scale(&weight, ratio));
	text.len = 0;
	fg_weight_format(&text, weight);
	return fg_buf_str(&text);
}

TEST(only_the_grammar_is_a_number)
{
	static const char *const good[] = { "0", "007", "1.", "1.5", "1e3", "1.E-3", "1e+3" };
	static const char *const bad[] = { "",	  ".5",	   "-1",  "+1",	 "1e",
					   "1e+", "1e+-1", "1,5", "0x1", "inf" };
	for (size_t i = 0; i < FG_COUNT(good); i++)
		CHECK(fg_weight_is_number(fg_str(good[i])));
	for (size_t i = 0; i < FG_COUNT(bad); i++)
		CHECK(!fg_weight_is_number(fg_str(bad[i])));
}

TEST(exponents_move_the_point_any_distance)
{
	CHECK_STR(scaled("0.000000000000000000000000000000000000000012e42", "1"), "12");
	CHECK_STR(scaled("25000000000000000000000000000000000000000000e-53", "1"), "0");
	CHECK_STR(scaled("35e-10", "1"), "0.000000004");
	CHECK_STR(scaled("6e-10", "1"), "0.000000001");
	CHECK_STR(scaled("9e-99999999999999999999999", "1"), "0");
}

TEST(scaling_rounds_once_and_half_even)
{
	CHECK_STR(scaled("0.000000001", "0.5"), "0");
	CHECK_STR(scaled("0.000000003", "0.5"), "0.000000002");
	CHECK_STR(scaled("1000000", "1e-12"), "0.000001");
}

static struct fg_str from_double(double value)
{
	fg_weight weight;
	text.len = 0;
	if (!fg_weight_from_double(value, &weight))
		return fg_str("refused");
	fg_weight_format(&text, weight);
	return fg_buf_str(&text);
}

TEST(doubles_round_as_their_exact_decimals_would)
{
	CHECK_STR(from_double(0.1), "0.1");
	CHECK_STR(from_double(-0.0), "0");
	CHECK_STR(from_double(1e-300), "0");
	CHECK_STR(from_double(0x1p-10), "0.000976562"); /* 0.0009765625 */
	CHECK_STR(from_double(0x3p-10), "0.002929688"); /* 0.0029296875 */
	CHECK_STR(from_double(0x1p96), "79228162514264337593543950336");
	CHECK_STR(from_double(1.1e29), "refused");
	CHECK_STR(from_double(-1e-300), "refused");
}

TEST(whole_weights_become_exact_doubles)
{
	uint64_t seed = 1;
	for (int i = 0; i < 1000; i++) {
		uint64_t whole = check_random(&seed) >> (11 + i % 50);
		CHECK(fg_weight_to_double(fg_weight_of(whole)) == (double)whole);
	}
}

TEST(scaling_down_drops_the_remainder)
{
	fg_weight weight = 29;
	CHECK_OK(fg_weight_scale_down(&weight, (struct fg_ratio){ 1, 10 }));
	CHECK(weight == 2);
}

TEST(scaling_is_exact_past_128_bits)
{
	CHECK_STR(scaled("12345678901234567890123456789.000000003", "0.5"),
		  "6172839450617283945061728394.500000002");
	CHECK_STR(scaled("33333333333333333333333333333.333333333", "3"),
		  "99999999999999999999999999999.999999999");
	fg_weight weight = FG_WEIGHT_LIMIT / 2;
	CHECK_FAILS(fg_weight_scale(&weight, (struct fg_ratio){ 2000, 1000 }), "10^29");
}

TEST(times_round_down_on_both_sides_of_zero)
{
	text.len = 0;
	fg_time_format(&text, 1999999999);
	fg_time_format(&text, -1);
	CHECK_STR(fg_buf_str(&text), "1.999999-0.000001");
	CHECK(fg_time_floor(-1, 10) == -10 && fg_time_floor(19, 10) == 10);
}
