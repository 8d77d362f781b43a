#include "symbol/dwarf/extent.h"

#include <dwarf.h>

/* Two zeros end a list of DWARF 4. But gcc writes them too for an empty range at the unit's first
 * byte, where it may begin an inlined call, and it writes no empty list for one. */
static bool may_begin_with_zeros(const struct fg_dwarf_unit *unit,
				 const struct fg_dwarf_entry *entry)
{
	return entry->tag == DW_TAG_inlined_subroutine && unit->base_address &&
	       fg_str_starts(fg_dwarf_root_string(unit, FG_AT_PRODUCER), "GNU ");
}

static bool add_pairs(struct fg_ranges *ranges, const struct fg_dwarf_unit *unit,
		      const struct fg_dwarf_entry *entry, struct fg_dwarf_cursor list,
		      uint64_t value)
{
	uint64_t base = unit->base_address;
	uint64_t sets_base = list.encoding.address_size == 4 ? UINT32_MAX : UINT64_MAX;
	for (bool first = true;; first = false) {
		uint64_t start = fg_dwarf_address(&list), end = fg_dwarf_address(&list);
		if (!start && !end && !(first && may_begin_with_zeros(unit, entry)))
			return true;
		if (start == sets_base)
			base = end;
		else if (!fg_dwarf_add_range(ranges, base + start, base + end, value))
			return false;
	}
}

static uint64_t take_address(const struct fg_dwarf_unit *unit, struct fg_dwarf_cursor *list,
			     bool by_index)
{
	uint64_t address = 0;
	fg_dwarf_to_address(unit, fg_dwarf_value(list, by_index ? DW_FORM_addrx : DW_FORM_addr),
			    &address);
	return address;
}

static bool add_list(struct fg_ranges *ranges, const struct fg_dwarf_unit *unit,
		     struct fg_dwarf_cursor list, uint64_t value)
{
	for (uint64_t base = unit->base_address;;) {
		uint8_t kind = fg_dwarf_byte(&list);
		uint64_t start, end;
		switch (kind) {
		case DW_RLE_base_address:
		case DW_RLE_base_addressx:
			base = take_address(unit, &list, kind == DW_RLE_base_addressx);
			continue;
		case DW_RLE_offset_pair:
			start = base + fg_dwarf_number(&list);
			end = base + fg_dwarf_number(&list);
			break;
		case DW_RLE_start_end:
		case DW_RLE_startx_endx:
			start = take_address(unit, &list, kind == DW_RLE_startx_endx);
			end = take_address(unit, &list, kind == DW_RLE_startx_endx);
			break;
		case DW_RLE_start_length:
		case DW_RLE_startx_length:
			start = take_address(unit, &list, kind == DW_RLE_startx_length);
			end = start + fg_dwarf_number(&list);
			break;
		default:
			return true;
		}
		if (!list.failed && !fg_dwarf_add_range(ranges, start, end, value))
			return false;
	}
}

bool fg_dwarf_add_extent(struct fg_ranges *ranges, const struct fg_dwarf_unit *unit,
			 const struct fg_dwarf_entry *entry, uint64_t value)
{
	struct fg_dwarf_value high = fg_dwarf_get(entry, FG_AT_HIGH_PC);
	uint64_t start, end;
	if (high.form && fg_dwarf_to_address(unit, fg_dwarf_get(entry, FG_AT_LOW_PC), &start)) {
		if (!fg_dwarf_to_address(unit, high, &end))
			end = start + high.number;
		return fg_dwarf_add_range(ranges, start, end, value);
	}

	struct fg_dwarf_value where = fg_dwarf_get(entry, FG_AT_RANGES);
	if (!where.form)
		return true;
	struct fg_dwarf_encoding encoding = unit->entries.encoding;
	struct fg_str lists = unit->range_lists;
	if (where.form == DW_FORM_rnglistx) {
		lists = fg_dwarf_from(lists, unit->range_index);
		where.number =
			fg_dwarf_item(unit, lists, encoding.offset_size, where.number, UINT64_MAX);
	}
	struct fg_dwarf_cursor list = fg_dwarf_at(lists, where.number, encoding);
	return encoding.version < 5 ? add_pairs(ranges, unit, entry, list, value)
				    : add_list(ranges, unit, list, value);
}
