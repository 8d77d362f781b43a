#include "format/shared/xml.h"

#include <expat.h>

#include "base/memory.h"

enum {
	CHUNK_SIZE = 256 << 10,
	LONGEST_EMPTY_LINE = 256,
};

struct reading {
	XML_Parser parser;
	const struct fg_xml_handler *handler;
	unsigned depth;
	struct fg_buf text;
	size_t since_tag; /* bytes of whole chunks */
	struct fg_error *error;
};

static void note(struct reading *reading, struct fg_error *err)
{
	reading->text.len = reading->since_tag = 0;
	reading->error = err;
	if (err)
		XML_StopParser(reading->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
	struct reading *reading = context;
	const struct fg_xml_handler *handler = reading->handler;
	if (reading->error)
		return;
	if (++reading->depth > FG_XML_MAX_DEPTH)
		note(reading,
		     fg_error_new("elements nest over the limit of %d deep", FG_XML_MAX_DEPTH));
	else
		note(reading, handler->start(handler->context, name, attributes));
}

static void on_end(void *context, const char *name)
{
	(void)name;
	struct reading *reading = context;
	const struct fg_xml_handler *handler = reading->handler;
	reading->depth--;
	if (!reading->error)
		note(reading, reading->text.failed
				      ? fg_error_no_memory()
				      : handler->end(handler->context, fg_buf_str(&reading->text)));
}

static void on_text(void *reading, const char *text, int len)
{
	fg_buf_add(&((struct reading *)reading)->text, (struct fg_str){ text, len });
}

static void on_doctype(void *reading, const char *name, const char *system_id,
		       const char *public_id, int has_subset)
{
	(void)name, (void)system_id, (void)public_id;
	if (has_subset || !((struct reading *)reading)->handler->takes_doctype)
		note(reading,
		     fg_error_new("a document type is refused, as it could declare entities"));
}

static struct fg_error *explain(struct reading *reading, bool at_end)
{
	if (reading->error)
		return reading->error;
	if (at_end && reading->depth)
		return fg_error_new("the XML is cut short");
	return fg_error_new("damaged XML: %s", XML_ErrorString(XML_GetErrorCode(reading->parser)));
}

/* XML allows none before its declaration. */
static struct fg_error *skip_empty_lines(struct fg_source *source)
{
	for (;;) {
		struct fg_str bytes, line;
		struct fg_error *err = fg_source_peek(source, LONGEST_EMPTY_LINE, &bytes);
		if (err || !fg_str_find(bytes, '\n') || !fg_str_next_line(&bytes, &line) ||
		    line.len || !fg_source_line(source, &line, &err))
			return err;
	}
}

static struct fg_error *feed(struct reading *reading, struct fg_source *source)
{
	for (bool at_end = false; !at_end;) {
		/* expat scans an unfinished tag anew with each chunk, so the chunks grow with it.
		 */
		size_t size = FG_MAX(CHUNK_SIZE, reading->since_tag);
		struct fg_str bytes;
		struct fg_error *err = fg_source_peek(source, size, &bytes);
		if (err)
			return err;
		bytes.len = FG_MIN(bytes.len, size);
		at_end = !bytes.len;
		reading->since_tag += bytes.len;
		bool sound = XML_Parse(reading->parser, bytes.data, (int)bytes.len, at_end);
		unsigned long line =
			fg_source_line_number(source) + XML_GetCurrentLineNumber(reading->parser);
		if (!sound)
			return fg_error_at(explain(reading, at_end), "%s:%lu",
					   fg_source_name(source), line);
		if (reading->since_tag >= FG_MAX_LINE)
			return fg_source_line_too_long(source, line);
		fg_source_skip(source, bytes.len);
	}
	return NULL;
}

struct fg_error *fg_xml_read(struct fg_source *source, const struct fg_xml_handler *handler)
{
	/* The source has undone UTF-16, whatever the declaration says. */
	struct reading reading = { .parser = XML_ParserCreate("UTF-8"), .handler = handler };
	if (!reading.parser)
		return fg_error_no_memory();
	XML_SetUserData(reading.parser, &reading);
	XML_SetElementHandler(reading.parser, on_start, on_end);
	XML_SetCharacterDataHandler(reading.parser, on_text);
	XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);
	struct fg_error *err = skip_empty_lines(source);
	if (!err)
		err = feed(&reading, source);
	XML_ParserFree(reading.parser);
	fg_buf_release(&reading.text);
	return err;
}
