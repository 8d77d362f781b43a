#include "base/text.h"

uint32_t fg_text_next(struct fg_str *rest)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *bytes = (const unsigned char *)rest->data;
	size_t available = rest->len;
	*rest = fg_str_from(*rest, 1);
	if (bytes[0] < 0x80)
		return bytes[0];

	size_t len = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || len > available)
		return FG_REPLACEMENT;
	uint32_t character = bytes[0] & (0x7f >> len);
	for (size_t i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return FG_REPLACEMENT;
		character = character << 6 | (bytes[i] & 0x3f);
	}
	if (character < least[len] || character > 0x10ffff ||
	    (character >= 0xd800 && character < 0xe000))
		return FG_REPLACEMENT;
	*rest = fg_str_from(*rest, len - 1);
	return character;
}

void fg_text_put(struct fg_buf *buf, uint32_t character)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int trailing = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
	fg_buf_putc(buf, (char)(lead[trailing] | character >> 6 * trailing));
	while (trailing--)
		fg_buf_putc(buf, (char)(0x80 | (character >> 6 * trailing & 0x3f)));
}

static bool is_printable(unsigned char byte)
{
	return byte >= ' ' && byte <= '~';
}

void fg_text_clean(struct fg_buf *buf, struct fg_str text)
{
	while (fg_text_copy_plain(buf, &text, is_printable)) {
		uint32_t character = fg_text_next(&text);
		fg_text_put(buf, fg_text_is_control(character) ? FG_REPLACEMENT : character);
	}
}
