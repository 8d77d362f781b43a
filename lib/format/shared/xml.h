/* XML streamed through expat. There are no entities but XML's own five, as a document type may
 * declare none: nothing is fetched, and nothing expands. */
#ifndef FG_FORMAT_SHARED_XML_H
#define FG_FORMAT_SHARED_XML_H

#include "io/source.h"

#define FG_XML_MAX_DEPTH 64

struct fg_xml_handler {
	/* `attributes` has names and values by turns, and ends in NULL. */
	struct fg_error *(*start)(void *context, const char *name, const char **attributes);
	/* `text` is what came since the last tag. */
	struct fg_error *(*end)(void *context, struct fg_str text);
	void *context;
	bool takes_doctype; /* one that only names its DTD, which is not read */
};

/* Puts the file and line before a handler's error. */
struct fg_error *fg_xml_read(struct fg_source *source, const struct fg_xml_handler *handler);

/* Its data is NULL if there is no such attribute. */
static inline struct fg_str fg_xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (strcmp(attributes[0], name) == 0)
			return fg_str(attributes[1]);
	return (struct fg_str){ 0 };
}

#endif
