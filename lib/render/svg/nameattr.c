#include "render/svg/nameattr.h"

#include <strings.h>

#include "io/sniff.h"
#include "render/svg/xml.h"
#include "stack/labels.h"

enum field {
	TITLE,
	ID,
	CLASS,
	HREF,
	TARGET,
	G_EXTRA,
	A_EXTRA,
	FIELD_COUNT,
};

static const char *const field_names[FIELD_COUNT] = {
	"title", "id", "class", "href", "target", "g_extra", "a_extra",
};

struct element {
	struct fg_buf markup;
	struct fg_intern names;
};

static bool starts_in_any_case(struct fg_str text, const char *prefix)
{
	return text.len >= strlen(prefix) && strncasecmp(text.data, prefix, strlen(prefix)) == 0;
}

static struct fg_error *add_attribute(struct element *element, struct fg_str name,
				      struct fg_str value)
{
	struct fg_str local = name;
	if (!fg_str_drop_prefix(&local, "xlink:"))
		fg_str_drop_prefix(&local, "xml:");
	if (!fg_label_is_key(local) || fg_str_is(name, "xmlns"))
		return fg_error_new("'%.*s' cannot name an attribute", FG_SHOW(name));
	if (starts_in_any_case(name, "on") ||
	    (fg_str_is(local, "href") && starts_in_any_case(fg_str_trim(value), "javascript:")))
		return fg_error_new("%.*s would run as a script", FG_SHOW(name));
	size_t count = element->names.count;
	if (fg_intern(&element->names, name) == FG_NONE)
		return fg_error_no_memory();
	if (element->names.count == count)
		return fg_error_new("the attribute %.*s is given twice", FG_SHOW(name));
	fg_xml_attribute(&element->markup, name, value);
	return NULL;
}

/* They are parsed and written anew, so that no value can end its element. */
static struct fg_error *add_extras(struct element *element, struct fg_str rest)
{
	struct fg_error *err = NULL;
	for (struct fg_str name; !err && fg_str_next(&rest, '=', &name); rest = fg_str_trim(rest)) {
		rest = fg_str_trim(rest);
		bool quoted = fg_str_starts(rest, "\"") || fg_str_starts(rest, "'");
		const char *end = quoted ? fg_str_find(fg_str_from(rest, 1), rest.data[0]) : NULL;
		if (!end)
			return fg_error_new("expected NAME=\"VALUE\" at '%.*s'", FG_SHOW(name));
		err = add_attribute(element, fg_str_trim(name), fg_span(rest.data + 1, end));
		rest = fg_span(end + 1, fg_str_end(rest));
	}
	return err;
}

static struct fg_error *build(struct element *element, const struct fg_str *fields)
{
	struct fg_error *err = NULL;
	for (enum field field = ID; !err && field <= CLASS; field++)
		if (fields[field].len)
			err = add_attribute(element, fg_str(field_names[field]), fields[field]);
	if (!err)
		err = add_extras(element, fields[G_EXTRA]);
	if (err || !fields[HREF].len)
		return err;
	err = add_attribute(element, fg_str("xlink:href"), fields[HREF]);
	/* Without a target, the link would open inside the <object> that holds the graph. */
	if (!err)
		err = add_attribute(element, fg_str("target"),
				    fields[TARGET].len ? fields[TARGET] : fg_str("_top"));
	return err ? err : add_extras(element, fields[A_EXTRA]);
}

static struct fg_error *split_fields(struct fg_str rest, struct fg_str *fields,
				     const struct fg_source *source)
{
	if (!rest.len)
		return fg_error_new("expected a name, a tab and KEY=VALUE");
	for (struct fg_str value, key; fg_str_next(&rest, '\t', &value);) {
		bool paired = fg_str_find(value, '=');
		if (!fg_str_next(&value, '=', &key))
			continue;
		if (!paired)
			return fg_error_new("expected KEY=VALUE, not '%.*s'", FG_SHOW(key));
		size_t field = 0;
		while (field < FIELD_COUNT && !fg_str_is(key, field_names[field]))
			field++;
		if (field < FIELD_COUNT)
			fields[field] = value;
		else
			fg_warn(fg_source_log(source), "%s:%llu: ignored the unknown key '%.*s'",
				fg_source_name(source),
				(unsigned long long)fg_source_line_number(source), FG_SHOW(key));
	}
	return NULL;
}

static struct fg_error *store(struct fg_nameattrs *attrs, struct fg_str name,
			      const struct fg_str *fields, const struct fg_buf *markup)
{
	struct fg_nameattr attr = {
		.title = { fg_arena_copy(&attrs->texts, fields[TITLE]), fields[TITLE].len },
		.markup = { fg_arena_copy(&attrs->texts, fg_buf_str(markup)), markup->len },
		.link = fields[HREF].len,
	};
	uint32_t id = fg_intern(&attrs->names, name);
	if (markup->failed || !attr.title.data || !attr.markup.data || id == FG_NONE ||
	    !FG_EXTEND(&attrs->of_name, attrs->names.count))
		return fg_error_no_memory();
	attrs->of_name.items[id] = attr;
	return NULL;
}

static struct fg_error *read_line(struct fg_nameattrs *attrs, struct fg_str line,
				  const struct fg_source *source)
{
	struct fg_str name, fields[FIELD_COUNT] = { 0 };
	if (!fg_str_next(&line, '\t', &name))
		return NULL;
	struct element element = { 0 };
	struct fg_error *err = split_fields(line, fields, source);
	if (!err)
		err = build(&element, fields);
	if (!err)
		err = store(attrs, name, fields, &element.markup);
	fg_buf_release(&element.markup);
	fg_intern_release(&element.names);
	return err ? fg_error_at(err, "%s:%llu", fg_source_name(source),
				 (unsigned long long)fg_source_line_number(source))
		   : NULL;
}

struct fg_error *fg_nameattrs_read(struct fg_nameattrs *attrs, const char *path,
				   const struct fg_log *log)
{
	struct fg_source *source = NULL;
	struct fg_error *err = fg_source_open_lines(path, log, &source);
	struct fg_str line;
	while (!err && fg_source_line(source, &line, &err))
		err = read_line(attrs, line, source);
	fg_source_close(source);
	return err;
}

const struct fg_nameattr *fg_nameattrs_find(const struct fg_nameattrs *attrs, struct fg_str name)
{
	uint32_t id = fg_intern_find(&attrs->names, name);
	return id == FG_NONE ? NULL : &attrs->of_name.items[id];
}

void fg_nameattrs_release(struct fg_nameattrs *attrs)
{
	fg_intern_release(&attrs->names);
	free(attrs->of_name.items);
	fg_arena_release(&attrs->texts);
	*attrs = (struct fg_nameattrs){ 0 };
}
