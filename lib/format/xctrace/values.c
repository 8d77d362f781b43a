#include "format/xctrace/values.h"

#include "format/shared/rust-names.h"

enum fg_xc_kind fg_xc_kind_of(struct fg_str element)
{
	static const struct {
		const char *name;
		enum fg_xc_kind kind;
	} kinds[] = {
		{ "frame", FG_XC_FRAME },
		{ "binary", FG_XC_BINARY },
		{ "row", FG_XC_ROW },
		{ "sample-time", FG_XC_TIME },
		{ "thread", FG_XC_THREAD },
		{ "process", FG_XC_PROCESS },
		{ "core", FG_XC_CORE },
		{ "thread-state", FG_XC_STATE },
		{ "weight", FG_XC_NANOSECONDS },
		{ "backtrace", FG_XC_BACKTRACE },
		{ "tagged-backtrace", FG_XC_BACKTRACE },
		{ "cycle-weight", FG_XC_CYCLES },
		{ "pmc-event", FG_XC_EVENTS },
		{ "source", FG_XC_SOURCE },
		{ "path", FG_XC_PATH },
		{ "text-addresses", FG_XC_ADDRESSES },
		{ "start-time", FG_XC_TIME },
		{ "event-time", FG_XC_TIME },
		{ "tid", FG_XC_TID },
		{ "pid", FG_XC_PID },
		{ "schema", FG_XC_SCHEMA },
		{ "engineering-type", FG_XC_COLUMN_TYPE },
	};
	for (size_t i = 0; element.len && i < FG_COUNT(kinds); i++)
		if (kinds[i].name[0] == element.data[0] && fg_str_is(element, kinds[i].name))
			return kinds[i].kind;
	return FG_XC_OTHER;
}

static struct fg_error *intern(struct fg_intern *table, struct fg_str key, uint32_t *id)
{
	*id = fg_intern(table, key);
	return *id == FG_NONE ? fg_error_no_memory() : NULL;
}

struct fg_error *fg_xc_start(struct fg_xc_values *values)
{
	uint32_t empty;
	struct fg_error *err = intern(&values->texts, fg_str(""), &empty);
	return err ? err : intern(&values->runs, fg_str(""), &empty);
}

void fg_xc_release(struct fg_xc_values *values)
{
	fg_intern_release(&values->texts);
	fg_intern_release(&values->runs);
	fg_intern_release(&values->ids);
	free(values->by_id.items);
	free(values->sites.items);
	fg_buf_release(&values->scratch);
}

/* What stands before the last `separator`; empty if there is none. */
static struct fg_str before_last(struct fg_str text, const char *separator)
{
	while (text.len && !fg_str_drop_suffix(&text, separator))
		text.len--;
	return text;
}

/* Of "NAME  0x1f (PROCESS, pid: 7)" or "NAME (0x1f) (PROCESS, pid: 7)". */
static struct fg_str thread_name(struct fg_str text)
{
	const char *process = fg_str_opening_parenthesis(text);
	text = before_last(process ? fg_span(text.data, process) : text, "0x");
	fg_str_drop_suffix(&text, "(");
	return fg_str_trim(text);
}

static struct fg_str name_of(enum fg_xc_kind kind, const char **attributes)
{
	switch (kind) {
	case FG_XC_SCHEMA:
	case FG_XC_FRAME:
	case FG_XC_BINARY:
		return fg_xml_attribute(attributes, "name");
	case FG_XC_THREAD:
		return thread_name(fg_xml_attribute(attributes, "fmt"));
	case FG_XC_PROCESS:
		return before_last(fg_xml_attribute(attributes, "fmt"), " (");
	case FG_XC_BACKTRACE: /* "LEAF <- (8 other frames)", with an arrow */
		return before_last(fg_xml_attribute(attributes, "fmt"), " \xe2\x86\x90 ");
	default:
		return (struct fg_str){ 0 };
	}
}

/* An id is known only once its element has ended, so no element can contain itself. */
static struct fg_error *follow(const struct fg_xc_values *values, struct fg_str ref,
			       struct fg_xc_value *value)
{
	uint32_t id = fg_intern_find(&values->ids, ref);
	if (id >= values->by_id.count || values->by_id.items[id].kind != value->kind)
		return fg_error_new("ref=\"%.*s\" names no earlier element of its kind",
				    FG_SHOW(ref));
	*value = values->by_id.items[id];
	return NULL;
}

struct fg_error *fg_xc_open(struct fg_xc_values *values, enum fg_xc_kind kind,
			    const char **attributes)
{
	struct fg_xc_element *element = &values->open[values->depth++];
	*element = (struct fg_xc_element){ .value.kind = kind,
					   .id = FG_NONE,
					   .first_site = values->sites.count };
	if (kind == FG_XC_OTHER)
		return NULL;
	struct fg_xc_value *value = &element->value;
	struct fg_str ref = fg_xml_attribute(attributes, "ref");
	element->is_ref = ref.data;
	if (element->is_ref)
		return follow(values, ref, value);

	struct fg_str address = fg_xml_attribute(attributes, "addr");
	if (kind == FG_XC_FRAME && fg_str_drop_prefix(&address, "0x"))
		value->has_number = fg_str_to_u64(address, 16, &value->number);
	if (kind == FG_XC_SOURCE)
		fg_str_to_u64(fg_xml_attribute(attributes, "line"), 10, &value->number);
	struct fg_str id = fg_xml_attribute(attributes, "id"), name = name_of(kind, attributes);
	struct fg_error *err = id.data ? intern(&values->ids, id, &element->id) : NULL;
	return err || !name.len ? err : intern(&values->texts, name, &value->name);
}

static bool is_address(struct fg_str name)
{
	uint64_t address;
	return fg_str_drop_prefix(&name, "0x") && fg_str_to_u64(name, 16, &address);
}

/* Instruments names a frame that has no symbol by its address. */
static struct fg_error *push_site(struct fg_xc_values *values, struct fg_symbol symbol)
{
	struct fg_buf *text = &values->scratch;
	if (symbol.function.len) {
		if (!values->emitter->wants.symbols.no_demangle)
			symbol.function = fg_rust_tidy(symbol.function, text);
	} else if (symbol.address) {
		text->len = 0;
		fg_buf_puts(text, "0x");
		fg_buf_number(text, symbol.address, 16, 1);
		symbol.function = fg_buf_str(text);
	}
	symbol.kernel = symbol.address >> 63;
	uint32_t site;
	struct fg_error *err = fg_buf_error(text);
	if (!err)
		err = fg_emitter_site(values->emitter, &symbol, 1, &site);
	return err || FG_PUSH(&values->sites, site) ? err : fg_error_no_memory();
}

static struct fg_error *push_frame(struct fg_xc_values *values, struct fg_xc_element *frame)
{
	const struct fg_str *texts = values->texts.items;
	frame->value.unnamed = !frame->value.name || is_address(texts[frame->value.name]);
	return push_site(values, (struct fg_symbol){ .function = texts[frame->value.name],
						     .module = texts[frame->binary],
						     .file = texts[frame->source.name],
						     .line = frame->source.number,
						     .address = frame->value.number });
}

/* Before Xcode 14.3 a backtrace was lists of decimal addresses, the last ending in 0. */
static struct fg_error *push_addresses(struct fg_xc_values *values, struct fg_str text)
{
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_str_next_line(&text, &line);) {
		for (struct fg_str word; !err && fg_str_next_word(&line, &word);) {
			struct fg_symbol symbol = { 0 };
			if (!fg_str_to_u64(word, 10, &symbol.address))
				return fg_error_new("'%.*s' is no address", FG_SHOW(word));
			err = symbol.address ? push_site(values, symbol) : NULL;
		}
	}
	return err;
}

/* Such a backtrace names only its leaf, in its caption. */
static struct fg_error *name_leaf(struct fg_xc_values *values, struct fg_xc_element *backtrace)
{
	struct fg_str name = values->texts.items[backtrace->value.name];
	if (!backtrace->of_addresses || !name.len)
		return NULL;
	struct fg_error *err = push_site(values, (struct fg_symbol){ .function = name });
	if (!err)
		values->sites.items[backtrace->first_site] =
			values->sites.items[--values->sites.count];
	return err;
}

static struct fg_error *seal_sites(struct fg_xc_values *values, struct fg_xc_element *element)
{
	size_t count = values->sites.count - element->first_site;
	if (!count)
		return NULL;
	values->sites.count = element->first_site;
	struct fg_str run = { (char *)(values->sites.items + element->first_site),
			      count * sizeof(*values->sites.items) };
	return intern(&values->runs, run, &element->value.sites);
}

static struct fg_error *read_number(struct fg_xc_value *value, struct fg_str text)
{
	bool is_id = value->kind == FG_XC_PID || value->kind == FG_XC_TID;
	value->has_number = fg_str_to_u64(text, 10, &value->number) && value->number <= INT64_MAX;
	return value->has_number || is_id
		       ? NULL
		       : fg_error_new("'%.*s' is no whole number below 2^63", FG_SHOW(text));
}

static struct fg_error *complete(struct fg_xc_values *values, struct fg_xc_element *element,
				 struct fg_str text)
{
	struct fg_error *err = NULL;
	switch (element->value.kind) {
	case FG_XC_TIME:
	case FG_XC_TID:
	case FG_XC_PID:
	case FG_XC_CORE:
	case FG_XC_NANOSECONDS:
	case FG_XC_CYCLES:
	case FG_XC_EVENTS:
		return read_number(&element->value, fg_str_trim(text));
	case FG_XC_STATE:
	case FG_XC_PATH:
		return intern(&values->texts, text, &element->value.name);
	case FG_XC_FRAME:
		err = push_frame(values, element);
		break;
	case FG_XC_ADDRESSES:
		element->value.unnamed = true;
		err = push_addresses(values, text);
		break;
	case FG_XC_BACKTRACE:
		err = name_leaf(values, element);
		break;
	default:
		return NULL;
	}
	return err ? err : seal_sites(values, element);
}

static struct fg_error *extend_backtrace(struct fg_xc_values *values,
					 struct fg_xc_element *backtrace,
					 const struct fg_xc_value *part)
{
	struct fg_ids *sites = &values->sites;
	struct fg_str run = values->runs.items[part->sites];
	size_t count = sites->count + run.len / sizeof(*sites->items);
	if (count > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	if (!FG_RESERVE(sites, count))
		return fg_error_no_memory();
	if (sites->count == backtrace->first_site) {
		backtrace->value.unnamed = part->unnamed;
		backtrace->of_addresses = part->kind == FG_XC_ADDRESSES;
	}
	memcpy(sites->items + sites->count, run.data, run.len);
	sites->count = count;
	return NULL;
}

static struct fg_error *give_to_parent(struct fg_xc_values *values, struct fg_xc_element *parent,
				       const struct fg_xc_value *child)
{
	enum fg_xc_kind outer = parent->value.kind, inner = child->kind;
	if (parent->is_ref)
		return NULL;
	if (outer == FG_XC_BACKTRACE && child->sites)
		return extend_backtrace(values, parent, child);
	if (outer == FG_XC_FRAME && inner == FG_XC_BINARY)
		parent->binary = child->name;
	if (outer == FG_XC_FRAME && inner == FG_XC_SOURCE)
		parent->source = *child;
	if (outer == FG_XC_SOURCE && inner == FG_XC_PATH)
		parent->value.name = child->name;
	if ((outer == FG_XC_THREAD && inner == FG_XC_TID) ||
	    (outer == FG_XC_PROCESS && inner == FG_XC_PID)) {
		parent->value.has_number = child->has_number;
		parent->value.number = child->number;
	}
	return NULL;
}

struct fg_error *fg_xc_close(struct fg_xc_values *values, struct fg_str text,
			     struct fg_xc_value *value)
{
	struct fg_xc_element *element = &values->open[--values->depth];
	struct fg_error *err = element->is_ref ? NULL : complete(values, element, text);
	if (err)
		return err;
	*value = element->value;
	if (element->id != FG_NONE) {
		if (!FG_EXTEND(&values->by_id, (size_t)element->id + 1))
			return fg_error_no_memory();
		values->by_id.items[element->id] = *value;
	}
	return values->depth ? give_to_parent(values, element - 1, value) : NULL;
}
