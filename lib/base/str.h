/* Borrowed runs of bytes. They may hold NUL and need not end in one. Nothing here heeds the
 * locale. */
#ifndef FG_BASE_STR_H
#define FG_BASE_STR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The longest line, and so the longest name. */
#define FG_MAX_LINE ((size_t)64 << 20)

struct fg_str {
	const char *data; /* may be NULL if len is 0 */
	size_t len;
};

#define FG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The arguments for "%.*s" in a message, which no name may swamp. */
#define FG_SHOW(str) (int)FG_MIN((str).len, 200), (str).len ? (str).data : ""

#define FG_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline struct fg_str fg_str(const char *text)
{
	return (struct fg_str){ text, text ? strlen(text) : 0 };
}

static inline struct fg_str fg_span(const char *start, const char *end)
{
	return (struct fg_str){ start, end - start };
}

static inline const char *fg_str_end(struct fg_str str)
{
	return str.len ? str.data + str.len : str.data;
}

static inline struct fg_str fg_str_from(struct fg_str str, size_t offset)
{
	return offset ? (struct fg_str){ str.data + offset, str.len - offset } : str;
}

static inline bool fg_str_equal(struct fg_str a, struct fg_str b)
{
	return a.len == b.len && (!a.len || memcmp(a.data, b.data, a.len) == 0);
}

static inline bool fg_str_is(struct fg_str str, const char *text)
{
	return fg_str_equal(str, fg_str(text));
}

static inline bool fg_str_starts(struct fg_str str, const char *prefix)
{
	size_t len = strlen(prefix);
	return str.len >= len && fg_str_equal((struct fg_str){ str.data, len }, fg_str(prefix));
}

static inline bool fg_str_ends(struct fg_str str, const char *suffix)
{
	size_t len = strlen(suffix);
	return str.len >= len && fg_str_equal(fg_str_from(str, str.len - len), fg_str(suffix));
}

/* These two remove the text if it is there, and say whether it was. */
static inline bool fg_str_drop_prefix(struct fg_str *str, const char *prefix)
{
	if (!fg_str_starts(*str, prefix))
		return false;
	*str = fg_str_from(*str, strlen(prefix));
	return true;
}

static inline bool fg_str_drop_suffix(struct fg_str *str, const char *suffix)
{
	if (!fg_str_ends(*str, suffix))
		return false;
	str->len -= strlen(suffix);
	return true;
}

static inline const char *fg_str_find(struct fg_str str, char byte)
{
	return str.len ? memchr(str.data, byte, str.len) : NULL;
}

static inline const char *fg_str_find_last(struct fg_str str, char byte)
{
	return str.len ? memrchr(str.data, byte, str.len) : NULL;
}

static inline const char *fg_str_search(struct fg_str str, const char *text)
{
	return str.len ? memmem(str.data, str.len, text, strlen(text)) : NULL;
}

/* Takes the text before the next `delimiter`, or all of it, off `rest`; false once it is empty. */
static inline bool fg_str_next(struct fg_str *rest, char delimiter, struct fg_str *piece)
{
	if (!rest->len)
		return false;
	const char *found = memchr(rest->data, delimiter, rest->len);
	*piece = found ? fg_span(rest->data, found) : *rest;
	*rest = fg_str_from(*rest, piece->len + (found != NULL));
	return true;
}

static inline bool fg_is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool fg_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool fg_is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool fg_is_hex(char c)
{
	return fg_is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

/* Without the blanks and carriage returns at its end. */
static inline struct fg_str fg_str_trim_end(struct fg_str str)
{
	while (str.len && (fg_is_blank(str.data[str.len - 1]) || str.data[str.len - 1] == '\r'))
		str.len--;
	return str;
}

static inline struct fg_str fg_str_trim(struct fg_str str)
{
	while (str.len && fg_is_blank(str.data[0]))
		str = fg_str_from(str, 1);
	return fg_str_trim_end(str);
}

/* Without a byte-order mark, trailing blanks or a carriage return. */
static inline struct fg_str fg_str_trim_line(struct fg_str line)
{
	while (fg_str_drop_prefix(&line, FG_BYTE_ORDER_MARK))
		;
	return fg_str_trim_end(line);
}

/* Takes the next line off `rest`, trimmed so. */
static inline bool fg_str_next_line(struct fg_str *rest, struct fg_str *line)
{
	if (!fg_str_next(rest, '\n', line))
		return false;
	*line = fg_str_trim_line(*line);
	return true;
}

/* Takes `line` and its LF or CRLF off `rest`, if that is how it starts. */
static inline bool fg_str_drop_line(struct fg_str *rest, struct fg_str line)
{
	if (rest->len < line.len + 2)
		return false;
	size_t length = line.len + 1 + (rest->data[line.len] == '\r');
	if (rest->data[length - 1] != '\n' || memcmp(rest->data, line.data, line.len) != 0)
		return false;
	*rest = fg_str_from(*rest, length);
	return true;
}

/* As fg_str_is, but an ASCII letter matches in either case. */
bool fg_str_is_caseless(struct fg_str str, const char *text);

/* Takes the next run of bytes that are not blanks off `rest`; false if there is none. */
bool fg_str_next_word(struct fg_str *rest, struct fg_str *word);

/* The text after the last blank. */
struct fg_str fg_str_last_word(struct fg_str str);

/* Bytewise, as memcmp; a prefix comes first. */
int fg_str_compare(struct fg_str a, struct fg_str b);

/* What follows the last '/'. */
struct fg_str fg_str_base_name(struct fg_str path);

/* The '(' that balances the ')' at the end of `str`, or NULL. */
const char *fg_str_opening_parenthesis(struct fg_str str);

/* The whole of `str` as digits in base 10 or 16; false if it is anything else, or too large. */
bool fg_str_to_u64(struct fg_str str, unsigned base, uint64_t *value);

/* The same for decimal digits that may follow a minus sign. */
static inline bool fg_str_to_i64(struct fg_str str, int64_t *value)
{
	bool negative = fg_str_drop_prefix(&str, "-");
	uint64_t size;
	if (!fg_str_to_u64(str, 10, &size) || size > INT64_MAX)
		return false;
	*value = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/* How many of their first `len` bytes `a` and `b` share. */
size_t fg_common_prefix(const void *a, const void *b, size_t len);

#endif
