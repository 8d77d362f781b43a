#include "format/bpftrace/frame.h"

#include "format/shared/perf-names.h"
#include "format/shared/text-reader.h"

/* In hexadecimal digits. */
enum {
	LOW_ADDRESS = 6, /* of a program that is linked at 0x400000 */
	USER_ADDRESS = 12,
	KERNEL_ADDRESS = 16,
	BUILD_ID = 40,
};

static size_t hex_length(struct fg_str text)
{
	size_t len = 0;
	while (len < text.len && fg_is_hex(text.data[len]))
		len++;
	return len;
}

static bool parse_build_id(struct fg_str text, struct fg_symbol *symbol)
{
	if (hex_length(text) < BUILD_ID)
		return false;
	struct fg_str offset = fg_str_trim(fg_str_from(text, BUILD_ID));
	if (!fg_str_starts(offset, "0x"))
		return false;
	symbol->module = (struct fg_str){ text.data, BUILD_ID };
	symbol->function = offset;
	symbol->shows_module = symbol->named_by_address = true;
	return true;
}

/* The length of an address that has a name, which may start with a to f, stuck to it. */
static size_t stuck_address_length(struct fg_str text, bool *is_guess)
{
	size_t len = hex_length(text);
	if (fg_str_starts(fg_str_from(text, len - 1), "0x"))
		return len - 1;
	/* Only user code has a module. */
	if (len >= KERNEL_ADDRESS && fg_str_starts(text, "ffff") && !fg_str_search(text, "(/"))
		return KERNEL_ADDRESS;
	if (len >= USER_ADDRESS)
		return USER_ADDRESS;
	*is_guess = len > LOW_ADDRESS;
	while (len > LOW_ADDRESS && !fg_is_digit(text.data[len - 1]))
		len--;
	return len;
}

static void take_position(struct fg_str *text, struct fg_symbol *symbol)
{
	const char *at = fg_str_find_last(*text, '@');
	if (at && fg_position_parse(fg_span(at + 1, fg_str_end(*text)), symbol))
		*text = fg_span(text->data, at);
}

static void take_module(struct fg_str *text, bool is_stuck, struct fg_symbol *symbol)
{
	const char *open = fg_str_opening_parenthesis(*text);
	if (!open || open == text->data || (!is_stuck && open[-1] != ' '))
		return;
	struct fg_str module = fg_span(open + 1, fg_str_end(*text) - 1);
	if (is_stuck)
		fg_str_drop_suffix(&module, "(deleted)");
	symbol->inlined = fg_str_is(module, "inlined");
	if (!symbol->inlined)
		fg_perf_set_module(symbol, module);
	*text = fg_str_trim_end(fg_span(text->data, open));
}

static bool take_offset(struct fg_str *text)
{
	const char *plus = fg_str_find_last(*text, '+');
	struct fg_str offset = plus ? fg_span(plus + 1, fg_str_end(*text)) : fg_str("");
	uint64_t number;
	unsigned base = fg_str_drop_prefix(&offset, "0x") ? 16 : 10;
	if (!fg_str_to_u64(offset, base, &number))
		return false;
	*text = fg_span(text->data, plus);
	return true;
}

struct fg_bpftrace_frame fg_bpftrace_frame_parse(struct fg_str line, bool in_json)
{
	struct fg_bpftrace_frame frame = { .symbol.native = true };
	struct fg_symbol *symbol = &frame.symbol;
	struct fg_str text = fg_str_trim(line), address = { text.data, hex_length(text) };
	if (parse_build_id(text, symbol))
		return frame;
	frame.is_bare_address = address.len == line.len;
	bool is_stuck = in_json && line.data[0] == '\t' && address.len >= LOW_ADDRESS &&
			!fg_str_find(text, ' ');
	if (is_stuck)
		address.len = stuck_address_length(text, &frame.is_guess);
	take_position(&text, symbol);
	if (address.len < text.len && (is_stuck || fg_is_blank(text.data[address.len])) &&
	    fg_str_to_u64(address, 16, &symbol->address)) {
		text = fg_str_trim(fg_str_from(text, address.len));
		take_module(&text, is_stuck, symbol);
	}
	symbol->inlined |= fg_str_drop_prefix(&text, "[inlined]");
	text = fg_str_trim(text);
	take_offset(&text);
	symbol->function = text;
	symbol->named_by_address = frame.is_bare_address || fg_str_starts(text, "0x");
	return frame;
}

bool fg_bpftrace_looks_like_frame(struct fg_str line)
{
	struct fg_bpftrace_frame frame = fg_bpftrace_frame_parse(line, false);
	const struct fg_symbol *symbol = &frame.symbol;
	return symbol->named_by_address || symbol->inlined || symbol->module.len ||
	       symbol->file.len || take_offset(&line) || fg_str_is(line, "<unwind failure>");
}

/* An address in the upper half, or one of Linux's ways in. */
bool fg_bpftrace_enters_kernel(struct fg_str line)
{
	static const char *const entries[] = {
		"entry_SYS",
		"entry_INT80",
		"do_syscall_",
		"ret_from_",
		"asm_",
		"el0",
		"page_fault",
		"system_call",
		"secondary_startup",
		"common_startup",
		"start_kernel",
		"start_secondary",
		"__secondary_switch",
		"__primary_switch",
	};
	line = fg_str_trim(line);
	for (size_t i = 0; i < FG_COUNT(entries); i++)
		if (fg_str_starts(line, entries[i]))
			return true;
	/* On arm64 user code starts with ffff too, but is shorter. */
	fg_str_drop_prefix(&line, "0x");
	size_t digits = fg_str_starts(line, "ffff") ? hex_length(line) : 0;
	return digits >= KERNEL_ADDRESS && digits < BUILD_ID;
}
