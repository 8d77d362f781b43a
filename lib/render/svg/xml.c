#include "render/svg/xml.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"

static const char *const entities[0x80] = {
	['&'] = "&amp;",
	['<'] = "&lt;",
	['>'] = "&gt;",
	['"'] = "&quot;",
};

static bool is_plain(unsigned char byte)
{
	return byte >= ' ' && byte < 0x7f && !entities[byte];
}

void fg_xml_text(struct fg_buf *buf, struct fg_str text)
{
	while (fg_text_copy_plain(buf, &text, is_plain)) {
		uint32_t character = fg_text_next(&text);
		if (character < FG_COUNT(entities) && entities[character])
			fg_buf_puts(buf, entities[character]);
		else
			fg_text_put(buf,
				    fg_text_is_control(character) ? FG_REPLACEMENT : character);
	}
}

void fg_xml_attribute(struct fg_buf *buf, struct fg_str name, struct fg_str value)
{
	fg_buf_putc(buf, ' ');
	fg_buf_add(buf, name);
	fg_buf_puts(buf, "=\"");
	fg_xml_text(buf, value);
	fg_buf_putc(buf, '"');
}

void fg_xml_number(struct fg_buf *buf, double value)
{
	uint64_t hundredths = llrint(fabs(value) * 100), fraction = hundredths % 100;
	if (value < 0)
		fg_buf_putc(buf, '-');
	fg_buf_number(buf, hundredths / 100, 10, 1);
	if (!fraction)
		return;
	fg_buf_putc(buf, '.');
	fg_buf_putc(buf, (char)('0' + fraction / 10));
	if (fraction % 10)
		fg_buf_putc(buf, (char)('0' + fraction % 10));
}

static bool is_encoding_name(const char *name)
{
	for (const char *c = name; *c; c++)
		if (!fg_is_letter(*c) && !fg_is_digit(*c) && !strchr("._-", *c))
			return false;
	return fg_is_letter(name[0]);
}

struct fg_error *fg_xml_open(struct fg_xml *xml, struct fg_sink *sink, const char *encoding)
{
	*xml = (struct fg_xml){ .sink = sink };
	if (encoding) {
		iconv_t converter =
			is_encoding_name(encoding) ? iconv_open(encoding, "UTF-8") : (iconv_t)-1;
		if (converter == (iconv_t)-1)
			return fg_error_new("unknown encoding '%s'; iconv -l lists them", encoding);
		xml->converter = converter;
	}
	fg_buf_printf(&xml->buf, "<?xml version=\"1.0\" encoding=\"%s\"?>\n",
		      encoding ? encoding : "UTF-8");
	return NULL;
}

/* Converts `*text` up to a character that the encoding lacks. NULL ends a shift sequence. */
static void convert(struct fg_xml *xml, struct fg_str *text)
{
	struct fg_buf *out = &xml->sink->buf;
	char *in = text ? (char *)text->data : NULL;
	size_t left = text ? text->len : 0;
	for (bool full = true; full && fg_buf_reserve(out, left + 64);) {
		char *end = out->data + out->len;
		size_t room = out->capacity - out->len;
		full = iconv(xml->converter, &in, &left, &end, &room) == (size_t)-1 &&
		       errno == E2BIG;
		out->len = end - out->data;
	}
	if (text)
		*text = fg_str_from(*text, text->len - left);
}

static struct fg_error *encode(struct fg_xml *xml, struct fg_str text)
{
	for (convert(xml, &text); text.len && !xml->sink->buf.failed; convert(xml, &text)) {
		char digits[16];
		uint32_t character = fg_text_next(&text);
		snprintf(digits, sizeof(digits), "&#%u;", character);
		struct fg_str reference = fg_str(digits);
		convert(xml, &reference);
		if (character < 0x80 || reference.len)
			return fg_error_new("the encoding lacks ASCII characters that SVG needs");
	}
	return NULL;
}

static struct fg_error *pass_on(struct fg_xml *xml)
{
	struct fg_error *err = fg_buf_error(&xml->buf);
	if (!err && xml->converter)
		err = encode(xml, fg_buf_str(&xml->buf));
	else if (!err)
		fg_buf_add(&xml->sink->buf, fg_buf_str(&xml->buf));
	xml->buf.len = 0;
	return err ? err : fg_sink_drain(xml->sink);
}

struct fg_error *fg_xml_drain(struct fg_xml *xml)
{
	return xml->buf.len >= FG_SINK_SIZE || xml->buf.failed ? pass_on(xml) : NULL;
}

struct fg_error *fg_xml_finish(struct fg_xml *xml)
{
	struct fg_error *err = pass_on(xml);
	if (!err && xml->converter)
		convert(xml, NULL);
	return err;
}

void fg_xml_release(struct fg_xml *xml)
{
	if (xml->converter)
		iconv_close(xml->converter);
	fg_buf_release(&xml->buf);
}
