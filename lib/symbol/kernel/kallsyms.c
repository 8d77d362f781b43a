#include "symbol/kernel/kallsyms.h"

/* No function is this long: such a symbol is the last before a gap, as between kernel and modules.
 */
enum {
	LONGEST_FUNCTION = 1 << 20,
	SIZE_BEFORE_GAP = 4096,
	USUAL_ROW_SIZE = 36,
};

struct row {
	uint64_t address;
	char type;
	struct fg_str name;
	bool in_module;
};

/* "ffffffffc0a01000 t name\t[module]" */
static bool parse_row(struct fg_str line, struct row *row)
{
	struct fg_str address;
	if (!fg_str_next(&line, ' ', &address) || !fg_str_to_u64(address, 16, &row->address) ||
	    line.len < 3 || line.data[1] != ' ')
		return false;
	row->type = line.data[0];
	row->name = line = fg_str_from(line, 2);
	row->in_module = line.data[line.len - 1] == ']';
	return !row->in_module || fg_str_next_word(&line, &row->name);
}

static bool is_wanted(const struct row *row)
{
	char type = (char)(row->type | 0x20);
	/* Arm marks code and data with names such as "$x". */
	return row->address && row->name.data[0] != '$' &&
	       (type == 't' || type == 'w' || type == 'd' || type == 'b');
}

struct fg_error *fg_kallsyms_parse(struct fg_str text, struct fg_symtab *table)
{
	if (!FG_RESERVE(table, text.len / USUAL_ROW_SIZE))
		return fg_error_no_memory();
	struct row row;
	for (struct fg_str line; fg_str_next_line(&text, &line);)
		if (parse_row(line, &row) && is_wanted(&row) &&
		    !fg_symtab_add(table, row.address, 0, row.name, FG_BINDING_GLOBAL))
			return fg_error_no_memory();
	struct fg_error *err = fg_symtab_finish(table);
	for (size_t i = 0; i < table->count; i++)
		if (table->items[i].size > LONGEST_FUNCTION)
			table->items[i].size = SIZE_BEFORE_GAP;
	return err;
}

uint64_t fg_kallsyms_address(struct fg_str text, struct fg_str name)
{
	struct row row;
	for (struct fg_str line; fg_str_next_line(&text, &line);)
		if (parse_row(line, &row) && !row.in_module && fg_str_equal(row.name, name))
			return row.address;
	return 0;
}

struct fg_str fg_kallsyms_module(struct fg_str text, const struct fg_symtab_entry *entry)
{
	struct fg_str rest = fg_span(entry->name + entry->name_len, fg_str_end(text)),
		      module = { 0 };
	fg_str_next_line(&rest, &module);
	module = fg_str_trim(module);
	fg_str_drop_prefix(&module, "[");
	fg_str_drop_suffix(&module, "]");
	return module;
}
