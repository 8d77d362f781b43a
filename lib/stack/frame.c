#include "stack/frame.h"

char fg_frame_take_mark(struct fg_str *text)
{
	if (text->len <= 4)
		return 0;
	const char *tail = fg_str_end(*text) - 4;
	if (tail[0] != '_' || tail[1] != '[' || !tail[2] || !strchr("kjiw01", tail[2]) ||
	    tail[3] != ']')
		return 0;
	text->len -= 4;
	return tail[2];
}

/* Takes ":NUMBER" off the end, if something stands before it. */
static bool take_number(struct fg_str *text, uint64_t *number)
{
	const char *colon = fg_str_find_last(*text, ':');
	if (!colon || colon == text->data ||
	    !fg_str_to_u64(fg_span(colon + 1, fg_str_end(*text)), 10, number))
		return false;
	text->len = colon - text->data;
	return true;
}

static void take_position(struct fg_str *text, struct fg_frame *frame)
{
	const char *open = fg_str_opening_parenthesis(*text);
	struct fg_str file =
		open ? fg_span(open + 1, fg_str_end(*text) - 1) : fg_str_last_word(*text);
	struct fg_str before = fg_span(text->data, open ? open : file.data);
	uint64_t last;
	if (!fg_str_drop_suffix(&before, open ? " " : " - ") || !before.len ||
	    !take_number(&file, &last))
		return;
	if (open && take_number(&file, &frame->line))
		frame->column = last;
	else
		frame->line = last;
	frame->file = file;
	frame->position = fg_str_from(*text, before.len);
	*text = before;
}

/* A backtick also stands in .NET's List`1, and in MSVC's `anonymous namespace' and `vftable'. */
static void take_module(struct fg_str *text, struct fg_frame *frame)
{
	const char *backtick = fg_str_find(*text, '`');
	if (!backtick)
		return;
	struct fg_str module = fg_span(text->data, backtick);
	struct fg_str after = fg_span(backtick + 1, fg_str_end(*text));
	if (!module.len || !after.len || fg_str_search(module, "::") || fg_str_find(module, '<') ||
	    fg_str_find(module, '(') || fg_is_blank(backtick[-1]) || backtick[-1] == '!' ||
	    backtick[-1] == '#' || (fg_is_digit(after.data[0]) && !fg_str_starts(after, "0x")))
		return;
	frame->module = module;
	*text = after;
}

struct fg_frame fg_frame_parse(struct fg_str text)
{
	struct fg_frame frame = { .mark = fg_frame_take_mark(&text) };
	take_position(&text, &frame);
	take_module(&text, &frame);
	frame.function = text;
	return frame;
}

void fg_field_add(struct fg_buf *buf, struct fg_str text)
{
	if (!fg_buf_reserve(buf, text.len))
		return;
	for (size_t i = 0; i < text.len; i++) {
		char c = text.data[i];
		if (c == '\r' && i + 1 < text.len && text.data[i + 1] == '\n')
			continue;
		buf->data[buf->len++] = c == ';' ? ':' : c == '\n' || c == '\r' ? ' ' : c;
	}
}
