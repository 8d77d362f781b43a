#include "check.h"

#include <inttypes.h>

#include "stack/frame.h"
#include "stack/labels.h"

static struct fg_buf text;

/* "module|function|file|line|column|mark" */
static struct fg_str parts(const char *frame_text)
{
	struct fg_frame frame = fg_frame_parse(fg_str(frame_text));
	text.len = 0;
	fg_buf_printf(&text, "%.*s|%.*s|%.*s|%" PRIu64 "|%" PRIu64 "|%.1s", FG_SHOW(frame.module),
		      FG_SHOW(frame.function), FG_SHOW(frame.file), frame.line, frame.column,
		      &frame.mark);
	return fg_buf_str(&text);
}

TEST(parts_are_found_from_the_right)
{
	CHECK_STR(parts("libc.so.6`read (io.c:12:3)_[k]"), "libc.so.6|read|io.c|12|3|k");
	CHECK_STR(parts("f_[j]_[i]"), "|f_[j]||0|0|i");
	CHECK_STR(parts("f_[x]"), "|f_[x]||0|0|");
}

TEST(a_position_has_balanced_parentheses_or_no_blank)
{
	CHECK_STR(parts("f(int) (C:\\Apps (x86)\\a.c:7)"), "|f(int)|C:\\Apps (x86)\\a.c|7|0|");
	CHECK_STR(parts("Foo#bar - lib/foo.rb:9"), "|Foo#bar|lib/foo.rb|9|0|");
	CHECK_STR(parts("a - b c:9"), "|a - b c:9||0|0|");
	CHECK_STR(parts("f(a:1)"), "|f(a:1)||0|0|");
	CHECK_STR(parts("f (native)"), "|f (native)||0|0|");
}

TEST(not_every_backtick_ends_a_module)
{
	static const char *const whole[] = {
		"List`1.Add", "`vftable'", "a::`b'", "a<`b'>", "a(`b')",
		"a `b'",      "a!`b'",	   "a#`b",   "a`",
	};
	for (size_t i = 0; i < FG_COUNT(whole); i++)
		CHECK_STR(fg_frame_parse(fg_str(whole[i])).function, whole[i]);
	CHECK_STR(parts("app`0x4005b1"), "app|0x4005b1||0|0|");
	CHECK_STR(parts("app`List`1.Add"), "app|List`1.Add||0|0|");
}

TEST(a_set_label_takes_its_place_in_the_order)
{
	text.len = 0;
	fg_labels_set(&text, "zone", fg_str("a;b\r\nc"));
	fg_labels_set(&text, "pid", fg_str("1"));
	fg_labels_set(&text, "host", fg_str(""));
	fg_labels_set(&text, "side", fg_str("callers"));
	fg_labels_set(&text, "pid", fg_str("22"));
	CHECK_STR(fg_buf_str(&text), "@side=callers;@pid=22;@host=;@zone=a:b c;");
	CHECK_STR(fg_labels_series(fg_buf_str(&text)), "@side=callers;");
}

TEST(modifiers_are_not_a_tracepoints_name)
{
	CHECK_STR(fg_metric_base(fg_str("cycles:ppp")), "cycles");
	CHECK_STR(fg_metric_base(fg_str("sched:sched_switch")), "sched:sched_switch");
}
