#include "format/gdb/frame.h"

#include "format/shared/text-reader.h"

/* A name may hold " (" too, as in "f<void (*)(int)>", but only arguments start with "NAME=". */
static bool starts_arguments(struct fg_str text)
{
	if (fg_str_drop_prefix(&text, ")") || fg_str_drop_prefix(&text, "...)"))
		return !text.len || fg_str_starts(text, " at ") || fg_str_starts(text, " from ");
	text = fg_str_trim(text);
	size_t len = 0;
	while (len < text.len && !strchr(" ()<>,=*&", text.data[len]))
		len++;
	return len && len < text.len && text.data[len] == '=';
}

static bool take_place(struct fg_str text, struct fg_symbol *symbol)
{
	if (fg_str_drop_prefix(&text, " at "))
		return fg_position_parse(text, symbol);
	if (!fg_str_drop_prefix(&text, " from "))
		return false;
	symbol->module = text;
	return true;
}

/* The arguments may hold any text, so the place is found from the right. */
static void find_place(struct fg_str text, struct fg_symbol *symbol)
{
	struct fg_str before = fg_str_ends(text, ")") ? (struct fg_str){ 0 } : text;
	for (const char *close; (close = fg_str_find_last(before, ')'));) {
		struct fg_str place = fg_span(close + 1, fg_str_end(text));
		if (take_place(place, symbol) || fg_str_starts(place, " at "))
			return;
		before = fg_span(text.data, close);
	}
}

static const char *find_arguments(struct fg_str text)
{
	for (const char *open; (open = fg_str_search(text, " ("));) {
		text = fg_span(open + 2, fg_str_end(text));
		if (starts_arguments(text))
			return open;
	}
	return NULL;
}

/* FUNCTION (ARGUMENTS)[ at FILE:LINE| from MODULE]. Tools that imitate gdb leave the arguments out.
 */
static void parse_gdb(struct fg_str text, struct fg_symbol *symbol)
{
	const char *end = find_arguments(text);
	if (end) {
		find_place(fg_span(end, fg_str_end(text)), symbol);
	} else {
		end = fg_str_search(text, " at ");
		end = end ? end : fg_str_search(text, " from ");
		if (end)
			take_place(fg_span(end, fg_str_end(text)), symbol);
	}
	symbol->function = end ? fg_span(text.data, end) : text;
	if (fg_str_is(symbol->function, "??"))
		symbol->function.len = 0;
}

/* [- 1] [FUNCTION][ - MODULE][ [BUILD-ID]@START+OFFSET][ FILE:LINE[:COLUMN]] */
static void parse_eu_stack(struct fg_str text, struct fg_symbol *symbol)
{
	struct fg_str last = fg_str_last_word(text);
	if (fg_position_parse(last, symbol))
		text = fg_str_trim_end(fg_span(text.data, last.data));
	last = fg_str_last_word(text);
	if (fg_str_starts(last, "[") && fg_str_search(last, "]@0x"))
		text = fg_str_trim_end(fg_span(text.data, last.data));
	if (fg_str_is(text, " - 1") || fg_str_starts(text, " - 1 "))
		fg_str_drop_prefix(&text, " - 1");
	const char *dash = fg_str_search(text, " - ");
	if (dash)
		symbol->module = fg_span(dash + 3, fg_str_end(text));
	symbol->function = fg_str_trim(dash ? fg_span(text.data, dash) : text);
}

struct fg_gdb_frame fg_gdb_frame_parse(struct fg_str text)
{
	struct fg_gdb_frame frame = { .symbol.native = true };
	struct fg_str rest = text, address;
	frame.has_address = fg_str_next_word(&rest, &address) &&
			    fg_str_drop_prefix(&address, "0x") &&
			    fg_str_to_u64(address, 16, &frame.symbol.address);
	frame.from_eu_stack = frame.has_address && !fg_str_drop_prefix(&rest, " in ");
	if (frame.from_eu_stack)
		parse_eu_stack(rest, &frame.symbol);
	else
		parse_gdb(fg_str_trim(frame.has_address ? rest : text), &frame.symbol);
	return frame;
}

/* Such as "<signal handler called>". */
static bool is_made_up(const struct fg_gdb_frame *frame)
{
	return fg_str_starts(frame->symbol.function, "<") && !frame->symbol.file.len;
}

/* The host of inlined code has the same address, which gdb does not print again. */
bool fg_gdb_frame_is_inlined(const struct fg_gdb_frame *frame, const struct fg_gdb_frame *caller)
{
	if (!frame->from_eu_stack)
		return !caller->has_address && !is_made_up(frame) && !is_made_up(caller);
	return frame->symbol.address == caller->symbol.address &&
	       !fg_str_equal(frame->symbol.function, caller->symbol.function);
}
