#include "io/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void fg_base64_encode(struct fg_buf *text, struct fg_str bytes)
{
	if (!fg_buf_reserve(text, (bytes.len + 2) / 3 * 4))
		return;
	const uint8_t *in = (const uint8_t *)bytes.data;
	for (size_t i = 0; i < bytes.len; i += 3) {
		size_t left = bytes.len - i;
		uint32_t group =
			in[i] << 16 | (left > 1 ? in[i + 1] << 8 : 0) | (left > 2 ? in[i + 2] : 0);
		char *out = text->data + text->len;
		out[0] = digits[group >> 18];
		out[1] = digits[group >> 12 & 63];
		out[2] = left > 1 ? digits[group >> 6 & 63] : '=';
		out[3] = left > 2 ? digits[group & 63] : '=';
		text->len += 4;
	}
}

bool fg_base64_decode(struct fg_buf *bytes, struct fg_str text)
{
	uint8_t value_plus_one[256] = { 0 };
	for (int i = 0; i < 64; i++)
		value_plus_one[(uint8_t)digits[i]] = i + 1;
	uint32_t group = 0, bits = 0;
	for (size_t i = 0; i < text.len; i++) {
		uint8_t c = text.data[i];
		if (!value_plus_one[c]) {
			if (!c || !strchr(" \t\r\n=", c))
				return false;
			continue;
		}
		group = group << 6 | (value_plus_one[c] - 1);
		bits += 6;
		if (bits >= 8) {
			bits -= 8;
			fg_buf_putc(bytes, (char)(group >> bits));
		}
	}
	return true;
}
