#include "render/table/escape.h"

#include "base/text.h"

static bool is_alphanumeric(char c)
{
	return fg_is_letter(c) || fg_is_digit(c);
}

/* GitHub makes links of @name, #1 and addresses, even if escaped, except in a code span. But not
 * every reader agrees where a cell ends if a span holds a '|'. */
static bool wants_code_span(struct fg_str text)
{
	return (fg_str_find(text, '@') || fg_str_find(text, '#') || fg_str_search(text, "://") ||
		fg_str_search(text, "www.")) &&
	       !fg_str_find(text, '|');
}

static void put_code_span(struct fg_buf *buf, struct fg_str text)
{
	size_t longest = 0;
	for (size_t i = 0, run = 0; i < text.len; i++) {
		run = text.data[i] == '`' ? run + 1 : 0;
		longest = FG_MAX(longest, run);
	}
	for (size_t i = 0; i <= longest; i++)
		fg_buf_putc(buf, '`');
	fg_buf_puts(buf, longest ? " " : "");
	fg_text_clean(buf, text);
	fg_buf_puts(buf, longest ? " " : "");
	for (size_t i = 0; i <= longest; i++)
		fg_buf_putc(buf, '`');
}

static bool needs_backslash(struct fg_str text, size_t i)
{
	char c = text.data[i];
	if (c == '_')
		return !i || i + 1 == text.len || !is_alphanumeric(text.data[i - 1]) ||
		       !is_alphanumeric(text.data[i + 1]);
	if (c == ':')
		return fg_str_starts(fg_str_from(text, i), "://");
	if (c == '.')
		return fg_str_ends((struct fg_str){ text.data, i }, "www");
	return c && strchr("\\`*[]|~$", c);
}

void fg_escape_markdown(struct fg_buf *buf, struct fg_str text)
{
	while (fg_str_drop_prefix(&text, " "))
		fg_buf_puts(buf, "&nbsp;");
	if (wants_code_span(text)) {
		put_code_span(buf, text);
		return;
	}
	size_t copied = 0;
	for (size_t i = 0; i < text.len; i++) {
		char c = text.data[i];
		const char *entity = c == '<'	? "&lt;"
				     : c == '>' ? "&gt;"
				     : c == '&' ? "&amp;"
						: NULL;
		if (!entity && !needs_backslash(text, i))
			continue;
		fg_text_clean(buf, fg_span(text.data + copied, text.data + i));
		fg_buf_puts(buf, entity ? entity : "\\");
		copied = entity ? i + 1 : i;
	}
	fg_text_clean(buf, fg_str_from(text, copied));
}

static bool is_formula(struct fg_str text)
{
	while (fg_str_drop_prefix(&text, " "))
		;
	return text.len && text.data[0] && strchr("=+-@\t\r", text.data[0]);
}

void fg_escape_csv(struct fg_buf *buf, struct fg_str text, bool terminal)
{
	void (*add)(struct fg_buf *, struct fg_str) = terminal ? fg_text_clean : fg_buf_add;
	bool quoted = fg_str_find(text, ',') || fg_str_find(text, '"') || fg_str_find(text, '\r') ||
		      fg_str_find(text, '\n') || fg_str_find(text, '\t') || fg_str_find(text, ';');
	if (quoted)
		fg_buf_putc(buf, '"');
	if (is_formula(text))
		fg_buf_putc(buf, '\'');
	for (const char *quote; quoted && (quote = fg_str_find(text, '"'));) {
		add(buf, fg_span(text.data, quote + 1));
		fg_buf_putc(buf, '"');
		text = fg_span(quote + 1, fg_str_end(text));
	}
	add(buf, text);
	if (quoted)
		fg_buf_putc(buf, '"');
}

static bool is_plain_json(unsigned char c)
{
	return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

void fg_escape_json(struct fg_buf *buf, struct fg_str text)
{
	fg_buf_putc(buf, '"');
	while (fg_text_copy_plain(buf, &text, is_plain_json)) {
		uint32_t character = fg_text_next(&text);
		if (fg_text_is_control(character)) {
			fg_buf_puts(buf, "\\u");
			fg_buf_number(buf, character, 16, 4);
			continue;
		}
		if (character < 0x80)
			fg_buf_putc(buf, '\\');
		fg_text_put(buf, character);
	}
	fg_buf_putc(buf, '"');
}
