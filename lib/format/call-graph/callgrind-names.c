#include "format/call-graph/callgrind-names.h"

#include <inttypes.h>

#define UNKNOWN "???"

/* Takes "(ID)" and the blanks after it off `value`. "(below main)" is a name. */
static bool take_short_name(struct fg_str *value, uint64_t *id)
{
	const char *close = fg_str_starts(*value, "(") ? fg_str_find(*value, ')') : NULL;
	if (!close || !fg_str_to_u64(fg_span(value->data + 1, close), 10, id))
		return false;
	*value = fg_str_trim(fg_span(close + 1, fg_str_end(*value)));
	return true;
}

struct fg_error *fg_callgrind_text(struct fg_callgrind_names *names, enum fg_callgrind_table table,
				   struct fg_str value, uint32_t *text)
{
	uint64_t key[] = { table, 0 };
	value = fg_str_trim(value);
	bool is_short = take_short_name(&value, &key[1]);
	if (is_short && !value.len) {
		uint32_t place = fg_intern_find(&names->short_names, FG_KEY(key));
		if (place == FG_NONE)
			return fg_error_new("the name (%" PRIu64 ") is used before it is defined",
					    key[1]);
		*text = names->text_by_short_name.items[place];
		return NULL;
	}
	*text = fg_intern(&names->texts, value);
	size_t place = is_short ? fg_intern(&names->short_names, FG_KEY(key)) : 0;
	if (*text == FG_NONE || place == FG_NONE ||
	    !FG_EXTEND(&names->text_by_short_name, place + 1))
		return fg_error_no_memory();
	if (is_short)
		names->text_by_short_name.items[place] = *text;
	return NULL;
}

struct fg_error *fg_callgrind_function(struct fg_callgrind_names *names,
				       struct fg_callgrind_name name, uint32_t *function)
{
	*function = fg_intern(&names->function_keys, FG_KEY(name));
	return *function < names->functions.count ||
			       (*function != FG_NONE &&
				FG_PUSH(&names->functions,
					(struct fg_callgrind_function){ name, FG_NONE, false }))
		       ? NULL
		       : fg_error_no_memory();
}

static struct fg_str text_at(const struct fg_callgrind_names *names, uint32_t place)
{
	return place == FG_NONE || fg_str_is(names->texts.items[place], UNKNOWN)
		       ? fg_str("")
		       : names->texts.items[place];
}

/* Valgrind calls the second level of a recursion f'2. */
static struct fg_str without_level(struct fg_str name)
{
	const char *mark = fg_str_find_last(name, '\'');
	uint64_t level;
	return mark && fg_str_to_u64(fg_span(mark + 1, fg_str_end(name)), 10, &level)
		       ? fg_span(name.data, mark)
		       : name;
}

static struct fg_error *add_site(const struct fg_callgrind_names *names,
				 struct fg_callgrind_name name, uint64_t line, uint32_t *site)
{
	struct fg_symbol symbol = {
		.function = without_level(text_at(names, name.function)),
		.module = text_at(names, name.object),
		.file = line ? text_at(names, name.file) : fg_str(""),
		.line = line,
		.native = true,
	};
	symbol.named_by_address = fg_str_starts(symbol.function, "0x");
	return fg_emitter_site(names->emitter, &symbol, 1, site);
}

struct fg_error *fg_callgrind_site(struct fg_callgrind_names *names, uint32_t function,
				   uint32_t file, uint64_t line, uint32_t *site)
{
	struct fg_callgrind_function *entry = &names->functions.items[function];
	uint32_t *known = &entry->site;
	line = names->emitter->wants.symbols.lines ? line : 0;
	if (line) {
		uint64_t key[] = { (uint64_t)function << 32 | file, line };
		uint32_t place = fg_intern(&names->line_keys, FG_KEY(key));
		if (place == FG_NONE ||
		    (place == names->line_sites.count && !FG_PUSH(&names->line_sites, FG_NONE)))
			return fg_error_no_memory();
		known = &names->line_sites.items[place];
	}
	struct fg_callgrind_name name = { entry->name.object, file, entry->name.function };
	struct fg_error *err = *known == FG_NONE ? add_site(names, name, line, known) : NULL;
	*site = *known;
	return err;
}

static void join(const struct fg_callgrind_names *names, const uint32_t *defined,
		 uint32_t *function)
{
	if (*function == FG_NONE || names->functions.items[*function].is_defined)
		return;
	uint32_t plus_one = defined[names->functions.items[*function].name.function];
	*function = plus_one ? plus_one - 1 : *function;
}

struct fg_error *fg_callgrind_join(const struct fg_callgrind_names *names,
				   struct fg_call_graph *graph)
{
	uint32_t *defined = fg_calloc(names->texts.count, sizeof(*defined)); /* by name, + 1 */
	if (!defined)
		return fg_error_no_memory();
	for (size_t i = names->functions.count; i--;)
		if (names->functions.items[i].is_defined)
			defined[names->functions.items[i].name.function] = i + 1;
	for (size_t i = 0; i < graph->calls.count; i++) {
		join(names, defined, &graph->calls.items[i].caller);
		join(names, defined, &graph->calls.items[i].callee);
	}
	graph->function_count = names->functions.count;
	free(defined);
	return NULL;
}

void fg_callgrind_names_release(struct fg_callgrind_names *names)
{
	fg_intern_release(&names->texts);
	fg_intern_release(&names->short_names);
	free(names->text_by_short_name.items);
	fg_intern_release(&names->function_keys);
	free(names->functions.items);
	fg_intern_release(&names->line_keys);
	free(names->line_sites.items);
}
