#include "symbol/dwarf/unit.h"

#include <dwarf.h>

bool fg_dwarf_unit_start(struct fg_dwarf_unit *unit, const struct fg_dwarf_sections *sections,
			 struct fg_dwarf_cursor *cursor)
{
	const char *start = cursor->at;
	*unit = (struct fg_dwarf_unit){ .sections = sections, .entries = fg_dwarf_table(cursor) };
	unit->bytes = fg_span(start, cursor->at);
	struct fg_dwarf_cursor *header = &unit->entries;
	uint64_t version = fg_dwarf_fixed(header, 2);
	header->encoding.version = version;
	if (version < 5) {
		unit->abbrev_offset = fg_dwarf_offset(header);
		fg_dwarf_address_size(header);
	} else {
		uint8_t type = fg_dwarf_byte(header);
		fg_dwarf_address_size(header);
		unit->abbrev_offset = fg_dwarf_offset(header);
		if (type == DW_UT_skeleton || type == DW_UT_split_compile)
			unit->split_id = fg_dwarf_fixed(header, 8);
		else if (type == DW_UT_type || type == DW_UT_split_type)
			fg_dwarf_take(header, 8 + header->encoding.offset_size);
	}
	if (version < 2 || version > 5)
		fg_dwarf_fail(header);
	return !header->failed;
}

struct fg_dwarf_cursor fg_dwarf_unit_abbrevs(const struct fg_dwarf_unit *unit)
{
	return fg_dwarf_at(fg_dwarf_bytes(unit->sections, FG_DWARF_ABBREV), unit->abbrev_offset,
			   unit->entries.encoding);
}

static struct fg_str part_of(const struct fg_dwarf_unit *unit, enum fg_dwarf_section section,
			     enum fg_dwarf_attribute base)
{
	return fg_dwarf_from(fg_dwarf_bytes(unit->sections, section),
			     fg_dwarf_get(&unit->root, base).number);
}

void fg_dwarf_unit_open(struct fg_dwarf_unit *unit)
{
	struct fg_dwarf_cursor cursor = unit->entries;
	fg_dwarf_entry_next(&cursor, unit->abbrevs, &unit->root);
	bool modern = cursor.encoding.version >= 5;
	if (!modern)
		unit->split_id = fg_dwarf_get(&unit->root, FG_AT_DWO_ID).number;
	unit->string_offsets = part_of(unit, FG_DWARF_STR_OFFSETS, FG_AT_STR_OFFSETS_BASE);
	unit->addresses = part_of(unit, FG_DWARF_ADDR, FG_AT_ADDR_BASE);
	unit->range_lists =
		fg_dwarf_bytes(unit->sections, modern ? FG_DWARF_RNGLISTS : FG_DWARF_RANGES);
	unit->range_index = fg_dwarf_get(&unit->root, FG_AT_RNGLISTS_BASE).number;
	fg_dwarf_to_address(unit, fg_dwarf_get(&unit->root, FG_AT_LOW_PC), &unit->base_address);
}

uint64_t fg_dwarf_item(const struct fg_dwarf_unit *unit, struct fg_str table, size_t size,
		       uint64_t index, uint64_t otherwise)
{
	if (!size || index >= table.len / size)
		return otherwise;
	struct fg_dwarf_cursor cursor = fg_dwarf_at(table, index * size, unit->entries.encoding);
	return fg_dwarf_fixed(&cursor, size);
}

struct fg_str fg_dwarf_string(const struct fg_dwarf_unit *unit, struct fg_dwarf_value value)
{
	struct fg_str strings = fg_dwarf_bytes(unit->sections, FG_DWARF_STR);
	switch (value.form) {
	case DW_FORM_string:
		return fg_str(value.bytes);
	case DW_FORM_strp:
		break;
	case DW_FORM_line_strp:
		strings = fg_dwarf_bytes(unit->sections, FG_DWARF_LINE_STR);
		break;
	case DW_FORM_strp_sup:
	case DW_FORM_GNU_strp_alt:
		strings = unit->supplement_strings;
		break;
	case DW_FORM_strx:
	case DW_FORM_strx1:
	case DW_FORM_strx2:
	case DW_FORM_strx3:
	case DW_FORM_strx4:
	case DW_FORM_GNU_str_index:
		value.number =
			fg_dwarf_item(unit, unit->string_offsets,
				      unit->entries.encoding.offset_size, value.number, UINT64_MAX);
		break;
	default:
		return (struct fg_str){ 0 };
	}
	struct fg_dwarf_cursor cursor = fg_dwarf_at(strings, value.number, unit->entries.encoding);
	return fg_dwarf_text(&cursor);
}

bool fg_dwarf_is_local_reference(struct fg_dwarf_value value)
{
	return value.form >= DW_FORM_ref1 && value.form <= DW_FORM_ref_udata;
}

bool fg_dwarf_to_address(const struct fg_dwarf_unit *unit, struct fg_dwarf_value value,
			 uint64_t *address)
{
	switch (value.form) {
	case DW_FORM_addr:
		*address = value.number;
		return true;
	case DW_FORM_addrx:
	case DW_FORM_addrx1:
	case DW_FORM_addrx2:
	case DW_FORM_addrx3:
	case DW_FORM_addrx4:
	case DW_FORM_GNU_addr_index:
		*address = fg_dwarf_item(unit, unit->addresses, unit->entries.encoding.address_size,
					 value.number, 0);
		return true;
	default:
		return false;
	}
}
