#include "format/perf-script/frame.h"

#include "format/shared/located.h"
#include "format/shared/perf-names.h"
#include "stack/frame.h"

/* A page size such as "4K", or a physical address in 16 columns of its own. */
static bool drop_memory_field(struct fg_str *text)
{
	struct fg_str word = fg_str_last_word(*text);
	struct fg_str before = fg_str_trim_end(fg_span(text->data, word.data));
	uint64_t number;
	if (!before.len || !word.len)
		return false;
	bool is_size = fg_str_is(word, "N/A") ||
		       (strchr("KMG", word.data[word.len - 1]) &&
			fg_str_to_u64((struct fg_str){ word.data, word.len - 1 }, 10, &number));
	if (!is_size &&
	    (text->len - before.len != FG_PERF_ADDRESS_WIDTH || !fg_str_to_u64(word, 16, &number)))
		return false;
	*text = before;
	return true;
}

/* A sample on one line may go on after its frame. */
static struct fg_str without_later_fields(struct fg_str text)
{
	static const char *const starts[] = { " ilen: ", " insn: ", " ABI:" };
	if (fg_str_ends(text, ")"))
		return text;
	while (drop_memory_field(&text))
		;
	for (size_t i = 0; i < FG_COUNT(starts); i++) {
		const char *found = fg_str_search(text, starts[i]);
		if (found)
			text = fg_str_trim_end(fg_span(text.data, found));
	}
	return text;
}

/* The last " (/" or " ([", since both a symbol and a path may hold parentheses of their own. */
static const char *find_path(struct fg_str text)
{
	const char *open;
	for (struct fg_str front = text; (open = fg_str_find_last(front, '('));
	     front.len = open - front.data)
		if (open > text.data && fg_is_blank(open[-1]) && open + 1 < fg_str_end(text) &&
		    (open[1] == '/' || open[1] == '['))
			return open;
	return NULL;
}

/* `text` starts with the blank after the address. */
static struct fg_str take_module(struct fg_str *text)
{
	const char *open = fg_str_opening_parenthesis(*text), *close = fg_str_end(*text) - 1;
	if (open && !fg_is_blank(open[-1]))
		open = NULL;
	struct fg_str module = open ? fg_span(open + 1, close) : fg_str("");
	/* "(inlined)", "(bpf_prog_1f_name)", "(/opt/app (deleted))" and the like need no search. */
	if (!open || fg_str_is(module, "deleted") || fg_str_find(module, ',')) {
		open = find_path(*text);
		close = open ? fg_str_find_last(fg_span(open, fg_str_end(*text)), ')') : NULL;
		if (!close)
			return fg_str("");
		/* Branch stacks follow as "0x1(/bin/a)/0x2(/bin/a)/P". */
		const char *branches = fg_str_search(fg_span(open, close), ") ");
		module = fg_span(open + 1,
				 branches && close + 1 < fg_str_end(*text) ? branches : close);
	}
	text->len = open - text->data;
	return module;
}

bool fg_perf_frame_parse(struct fg_str line, struct fg_symbol *symbol)
{
	*symbol = (struct fg_symbol){ .native = true };
	struct fg_str address;
	if (!fg_str_next_word(&line, &address))
		return false;
	fg_str_drop_prefix(&address, "0x");
	/* -F +brstackinsn lists instructions as "ADDRESS<tab><tab>insn: ...". */
	if (!fg_str_to_u64(address, 16, &symbol->address) || fg_str_starts(line, "\t\t"))
		return false;
	if (!line.len)
		return true;
	/* simpleperf lists a tracepoint's fields, and "fd : 3" starts as a frame does. */
	if (fg_str_starts(line, " : "))
		return false;
	line = without_later_fields(line);

	uint64_t offset;
	struct fg_str module = take_module(&line);
	fg_offset_take(&module, &offset);
	symbol->inlined = fg_str_is(module, "inlined");
	if (!symbol->inlined)
		fg_perf_set_module(symbol, module);

	line = fg_str_trim(line);
	if (fg_offset_take(&line, &offset) && offset <= symbol->address && !symbol->inlined)
		symbol->symbol_address = symbol->address - offset;
	if (!fg_str_is(line, FG_UNKNOWN))
		symbol->function = line;
	return true;
}

/* "module[address]", and not "pid/tid [cpu]". */
static bool ends_in_offset(struct fg_str line)
{
	const char *open = fg_str_find_last(line, '[');
	return fg_str_ends(line, "]") && open && open > line.data && !fg_is_blank(open[-1]);
}

static bool has_address_column(struct fg_str line)
{
	uint64_t address;
	struct fg_str word;
	for (const char *field = line.data; fg_str_next_word(&line, &word); field = line.data)
		if (line.data - field > FG_PERF_ADDRESS_WIDTH && fg_str_to_u64(word, 16, &address))
			return true;
	return false;
}

/* A sample's own line starts with two blanks too, if that pads its id or its command's name. */
bool fg_perf_source_line_parse(struct fg_str line, struct fg_symbol *symbol)
{
	if (!fg_str_drop_prefix(&line, "  ") || !line.len || fg_is_blank(line.data[0]))
		return false;
	line = without_later_fields(line);
	bool inlined = fg_str_drop_suffix(&line, " (inlined)");
	const char *discriminator = fg_str_search(line, " (discriminator ");
	if (discriminator)
		line.len = discriminator - line.data;

	/* Where perf finds no line it writes "??:0", "file.c:?" or "module[address]". */
	const char *colon = fg_str_find_last(line, ':');
	uint64_t number = 0;
	bool numbered = colon && fg_str_to_u64(fg_span(colon + 1, fg_str_end(line)), 10, &number);
	if (!numbered && !inlined && !fg_str_ends(line, ":?") && !ends_in_offset(line))
		return false;
	if (has_address_column(line))
		return false;
	if (number && !fg_str_starts(line, "??")) {
		symbol->file = fg_span(line.data, colon);
		symbol->line = number;
	}
	if (inlined) {
		symbol->inlined = true;
		symbol->symbol_address = 0;
	}
	return true;
}
