/* Writing XML: any bytes as text, in any encoding. */
#ifndef FG_RENDER_SVG_XML_H
#define FG_RENDER_SVG_XML_H

#include <iconv.h>

#include "io/sink.h"

/* For content or a quoted attribute, with U+FFFD for invalid UTF-8 and control characters. */
void fg_xml_text(struct fg_buf *buf, struct fg_str text);

/* ` name="value"` */
void fg_xml_attribute(struct fg_buf *buf, struct fg_str name, struct fg_str value);

/* With at most two decimals, whatever the locale. */
void fg_xml_number(struct fg_buf *buf, double value);

static inline void fg_xml_number_attribute(struct fg_buf *buf, const char *name, double value)
{
	fg_buf_putc(buf, ' ');
	fg_buf_puts(buf, name);
	fg_buf_puts(buf, "=\"");
	fg_xml_number(buf, value);
	fg_buf_putc(buf, '"');
}

/* A document on its way to a sink. Write UTF-8 to `buf`. A character that the encoding lacks
 * becomes a reference, so markup, comments and CDATA must be ASCII. */
struct fg_xml {
	struct fg_buf buf;
	struct fg_sink *sink;
	iconv_t converter; /* NULL for UTF-8 */
};

/* Begins with the declaration. A NULL `encoding` is UTF-8. Release `xml` after an error too. */
struct fg_error *fg_xml_open(struct fg_xml *xml, struct fg_sink *sink, const char *encoding);

/* Passes the text on if enough has gathered. Call it between characters. */
struct fg_error *fg_xml_drain(struct fg_xml *xml);

/* Passes the rest on. The sink is the caller's to flush. */
struct fg_error *fg_xml_finish(struct fg_xml *xml);
void fg_xml_release(struct fg_xml *xml);

#endif
