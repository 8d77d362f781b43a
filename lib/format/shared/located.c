#include "format/shared/located.h"

#include "format/shared/text-reader.h"

bool fg_offset_take(struct fg_str *text, uint64_t *offset)
{
	const char *plus = fg_str_find_last(*text, '+');
	struct fg_str digits = plus ? fg_span(plus, fg_str_end(*text)) : fg_str("");
	if (!fg_str_drop_prefix(&digits, "+0x") || !fg_str_to_u64(digits, 16, offset))
		return false;
	text->len = plus - text->data;
	return true;
}

void fg_symbol_take_place(struct fg_symbol *symbol)
{
	const char *open = fg_str_opening_parenthesis(symbol->function);
	if (!open || open == symbol->function.data || open[-1] != ' ')
		return;
	struct fg_str place = fg_span(open + 1, fg_str_end(symbol->function) - 1);
	if (fg_str_drop_prefix(&place, "in ") || fg_str_drop_prefix(&place, "within "))
		symbol->module = place;
	else if (!fg_position_parse(place, symbol))
		return;
	symbol->function = fg_span(symbol->function.data, open - 1);
}

struct fg_symbol fg_symbol_at(struct fg_symbol symbol, const struct fg_location *location)
{
	symbol.function = location->function;
	symbol.file = location->file;
	symbol.stamp = (struct fg_build_stamp){ location->md5, location->built };
	symbol.line = location->line;
	symbol.symbol_address = location->symbol_address;
	symbol.inlined = location->inlined;
	return symbol;
}
