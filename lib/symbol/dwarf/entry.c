#include "symbol/dwarf/entry.h"

#include <dwarf.h>

#include "symbol/tables/ranges.h"

/* Skips some bytes, and then reads a value. */
struct fg_dwarf_step {
	uint32_t skip;
	uint32_t constant; /* of DW_FORM_implicit_const */
	uint16_t form;
	uint8_t attribute;
	uint8_t size; /* of a plain number; else 0 */
};

struct fg_dwarf_abbrev {
	uint64_t code;
	uint32_t first_step, step_count;
	uint32_t last_skip;
	uint32_t present;
	uint16_t tag;
	bool has_children;
};

static bool is_about_code(uint64_t tag)
{
	return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
	       tag == DW_TAG_compile_unit || tag == DW_TAG_partial_unit ||
	       tag == DW_TAG_skeleton_unit;
}

static enum fg_dwarf_attribute attribute_for(uint64_t name)
{
	switch (name) {
	case DW_AT_sibling:
		return FG_AT_SIBLING;
	case DW_AT_name:
		return FG_AT_NAME;
	case DW_AT_linkage_name:
	case DW_AT_MIPS_linkage_name:
		return FG_AT_LINKAGE_NAME;
	case DW_AT_abstract_origin:
	case DW_AT_specification:
		return FG_AT_ORIGIN;
	case DW_AT_low_pc:
		return FG_AT_LOW_PC;
	case DW_AT_high_pc:
		return FG_AT_HIGH_PC;
	case DW_AT_ranges:
		return FG_AT_RANGES;
	case DW_AT_call_file:
		return FG_AT_CALL_FILE;
	case DW_AT_call_line:
		return FG_AT_CALL_LINE;
	case DW_AT_producer:
		return FG_AT_PRODUCER;
	case DW_AT_comp_dir:
		return FG_AT_COMP_DIR;
	case DW_AT_stmt_list:
		return FG_AT_STMT_LIST;
	case DW_AT_dwo_name:
	case DW_AT_GNU_dwo_name:
		return FG_AT_DWO_NAME;
	case DW_AT_GNU_dwo_id:
		return FG_AT_DWO_ID;
	case DW_AT_str_offsets_base:
		return FG_AT_STR_OFFSETS_BASE;
	case DW_AT_addr_base:
	case DW_AT_GNU_addr_base:
		return FG_AT_ADDR_BASE;
	case DW_AT_rnglists_base:
	case DW_AT_GNU_ranges_base:
		return FG_AT_RNGLISTS_BASE;
	default:
		return FG_AT_IGNORED;
	}
}

/* Each step takes a byte or sets a new attribute, so an entry costs no more than its size. */
static bool compile(struct fg_dwarf_abbrevs *abbrevs, struct fg_dwarf_cursor *cursor,
		    struct fg_dwarf_abbrev *abbrev)
{
	bool wanted = is_about_code(abbrev->tag);
	for (;;) {
		uint64_t name = fg_dwarf_number(cursor), form = fg_dwarf_number(cursor);
		if (!name && !form)
			return true;
		struct fg_dwarf_step step = {
			.skip = abbrev->last_skip,
			.constant = form == DW_FORM_implicit_const ? fg_dwarf_leb(cursor, true) : 0,
			.form = FG_MIN(form, UINT16_MAX),
			.attribute = wanted || name == DW_AT_sibling ? attribute_for(name) : 0,
		};
		if (abbrev->present >> step.attribute & 1)
			step.attribute = FG_AT_IGNORED;
		int size = fg_dwarf_form_size(form, cursor->encoding);
		if (!step.attribute && size != FG_DWARF_VARIES) {
			abbrev->last_skip += size;
			continue;
		}
		step.size = size > 0 && size <= (int)sizeof(uint64_t) ? size : 0;
		if (!FG_PUSH(&abbrevs->steps, step))
			return false;
		abbrev->present |= 1u << step.attribute;
		abbrev->step_count++;
		abbrev->last_skip = 0;
	}
}

bool fg_dwarf_abbrevs_read(struct fg_dwarf_abbrevs *abbrevs, struct fg_dwarf_cursor cursor,
			   uint64_t last_code)
{
	for (uint64_t code; (code = fg_dwarf_number(&cursor));) {
		struct fg_dwarf_abbrev abbrev = { .code = code,
						  .first_step = abbrevs->steps.count };
		abbrev.tag = fg_dwarf_number(&cursor);
		abbrev.has_children = fg_dwarf_byte(&cursor);
		if (!compile(abbrevs, &cursor, &abbrev) ||
		    (!cursor.failed && !FG_PUSH(&abbrevs->by_code, abbrev)))
			return false;
		if (code == last_code)
			break;
	}
	FG_SHRINK(&abbrevs->by_code);
	FG_SHRINK(&abbrevs->steps);
	return fg_sort_by_address(abbrevs->by_code.items, abbrevs->by_code.count,
				  sizeof(struct fg_dwarf_abbrev));
}

void fg_dwarf_abbrevs_release(struct fg_dwarf_abbrevs *abbrevs)
{
	free(abbrevs->by_code.items);
	free(abbrevs->steps.items);
	*abbrevs = (struct fg_dwarf_abbrevs){ 0 };
}

/* Codes nearly always count from 1. */
static const struct fg_dwarf_abbrev *find(const struct fg_dwarf_abbrevs *abbrevs, uint64_t code)
{
	const struct fg_dwarf_abbrev *items = abbrevs->by_code.items;
	if (code <= abbrevs->by_code.count && items[code - 1].code == code)
		return &items[code - 1];
	size_t count = fg_count_up_to(items, abbrevs->by_code.count, sizeof(*items), code);
	return count && items[count - 1].code == code ? &items[count - 1] : NULL;
}

bool fg_dwarf_entry_next(struct fg_dwarf_cursor *cursor, const struct fg_dwarf_abbrevs *abbrevs,
			 struct fg_dwarf_entry *entry)
{
	entry->tag = entry->present = entry->has_children = 0;
	if (!fg_dwarf_left(cursor))
		return false;
	uint64_t code = fg_dwarf_number(cursor);
	if (!code)
		return true;
	const struct fg_dwarf_abbrev *abbrev = find(abbrevs, code);
	if (!abbrev) {
		fg_dwarf_fail(cursor);
		return false;
	}
	for (uint32_t i = 0; i < abbrev->step_count && !cursor->failed; i++) {
		const struct fg_dwarf_step *step = &abbrevs->steps.items[abbrev->first_step + i];
		struct fg_dwarf_value *value = &entry->values[step->attribute];
		fg_dwarf_take(cursor, step->skip);
		value->form = step->form;
		if (step->size)
			value->number = fg_dwarf_fixed(cursor, step->size);
		else if (step->form == DW_FORM_implicit_const)
			value->number = step->constant;
		else
			*value = fg_dwarf_value(cursor, step->form);
	}
	fg_dwarf_take(cursor, abbrev->last_skip);
	if (cursor->failed)
		return false;
	entry->tag = abbrev->tag;
	entry->has_children = abbrev->has_children;
	entry->present = abbrev->present;
	return true;
}
