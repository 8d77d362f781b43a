#include "format/shared/probe.h"

bool fg_probe_ends_in_number(struct fg_str line)
{
	struct fg_str word = fg_str_last_word(line);
	for (size_t i = 0; i < word.len; i++)
		if (!fg_is_digit(word.data[i]) && (!i || !strchr(".eE+-", word.data[i])))
			return false;
	return word.len > 0;
}

bool fg_probe_is_stack(struct fg_str line)
{
	return fg_str_find(line, ';') && fg_probe_ends_in_number(line) && fg_str_find(line, ' ');
}

/* A folded stack ends the search, as its frames and the stray lines near it may look like any. */
bool fg_probe_has_line(const struct fg_head *head,
		       bool (*tells)(struct fg_str line, struct fg_str after))
{
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);) {
		if (!line.len)
			continue;
		if (fg_probe_is_stack(line))
			return false;
		if (tells(line, rest))
			return true;
	}
	return false;
}

struct fg_str fg_probe_next_text(struct fg_str text)
{
	struct fg_str line = { 0 };
	while (!line.len && fg_str_next_line(&text, &line))
		;
	do
		line = fg_str_trim(line);
	while (fg_str_drop_prefix(&line, "\u00a0")); /* as a web page indents */
	return line;
}

static void skip_space(struct fg_str *rest)
{
	while (rest->len &&
	       (fg_is_blank(*rest->data) || *rest->data == '\n' || *rest->data == '\r'))
		*rest = fg_str_from(*rest, 1);
}

bool fg_probe_json_starts(struct fg_str text, const char *start)
{
	fg_str_drop_prefix(&text, FG_BYTE_ORDER_MARK);
	for (; *start; start++, text = fg_str_from(text, 1)) {
		skip_space(&text);
		if (!text.len || (*start == '0' ? !fg_is_digit(*text.data) : *text.data != *start))
			return false;
	}
	return true;
}

/* Takes the next key of an object at `key_depth` off `rest`, with its colon. False at the end of
 * the text, or of the document, which leaves `*depth` 0. */
static bool next_key(struct fg_str *rest, size_t *depth, size_t key_depth, struct fg_str *key)
{
	for (size_t i = 0; i < rest->len; i++) {
		char c = rest->data[i];
		if (c == '{' || c == '[') {
			++*depth;
		} else if ((c == '}' || c == ']') && !--*depth) {
			break;
		} else if (c == '"') {
			size_t start = ++i;
			while (i < rest->len && rest->data[i] != '"')
				i += rest->data[i] == '\\' ? 2 : 1;
			struct fg_str after = fg_str_from(*rest, FG_MIN(i + 1, rest->len));
			skip_space(&after);
			if (*depth == key_depth && fg_str_drop_prefix(&after, ":")) {
				*key = (struct fg_str){ rest->data + start, i - start };
				*rest = after;
				return true;
			}
		}
	}
	return false;
}

bool fg_probe_json_find(struct fg_str *text, const struct fg_json_sign *signs)
{
	size_t depth = 0, key_depth = fg_probe_json_starts(*text, "[") ? 2 : 1;
	for (struct fg_str key; next_key(text, &depth, key_depth, &key);)
		for (const struct fg_json_sign *sign = signs; sign->key; sign++)
			if (fg_str_is(key, sign->key) && fg_probe_json_starts(*text, sign->start))
				return true;
	return false;
}

bool fg_probe_json_has(const struct fg_head *head, const struct fg_json_sign *signs)
{
	struct fg_str text = head->bytes;
	return fg_probe_json_starts(text, "{\"") && fg_probe_json_find(&text, signs);
}

bool fg_probe_json_is_open(const struct fg_head *head)
{
	struct fg_str text = head->bytes, key;
	if (head->complete || !fg_probe_is_json(text))
		return false;
	text = fg_span(fg_str_find(text, '{'), fg_str_end(text));
	size_t depth = 0;
	while (next_key(&text, &depth, 1, &key))
		;
	return depth > 0;
}
