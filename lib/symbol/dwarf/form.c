#include "symbol/dwarf/form.h"

#include <dwarf.h>

int fg_dwarf_form_size(uint64_t form, struct fg_dwarf_encoding encoding)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_flag:
	case DW_FORM_data1:
	case DW_FORM_ref1:
	case DW_FORM_strx1:
	case DW_FORM_addrx1:
		return 1;
	case DW_FORM_data2:
	case DW_FORM_ref2:
	case DW_FORM_strx2:
	case DW_FORM_addrx2:
		return 2;
	case DW_FORM_strx3:
	case DW_FORM_addrx3:
		return 3;
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
	case DW_FORM_strx4:
	case DW_FORM_addrx4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sup8:
	case DW_FORM_ref_sig8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_addr:
		return encoding.address_size;
	case DW_FORM_ref_addr:
		return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
	case DW_FORM_sec_offset:
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_GNU_strp_alt:
	case DW_FORM_GNU_ref_alt:
		return encoding.offset_size;
	default:
		return FG_DWARF_VARIES;
	}
}

struct fg_dwarf_value fg_dwarf_value(struct fg_dwarf_cursor *cursor, uint64_t form)
{
	while (form == DW_FORM_indirect)
		form = fg_dwarf_number(cursor);
	struct fg_dwarf_value value = { .form = form };
	switch (form) {
	case DW_FORM_sdata:
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_strx:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		value.number = fg_dwarf_leb(cursor, form == DW_FORM_sdata);
		break;
	case DW_FORM_string:
		value.bytes = fg_dwarf_text(cursor).data;
		break;
	case DW_FORM_data16:
		value.bytes = fg_dwarf_take(cursor, 16).data;
		break;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		fg_dwarf_take(cursor, fg_dwarf_number(cursor));
		break;
	case DW_FORM_block1:
		fg_dwarf_take(cursor, fg_dwarf_byte(cursor));
		break;
	case DW_FORM_block2:
	case DW_FORM_block4:
		fg_dwarf_take(cursor, fg_dwarf_fixed(cursor, form == DW_FORM_block2 ? 2 : 4));
		break;
	default: {
		int size = fg_dwarf_form_size(form, cursor->encoding);
		if (size == FG_DWARF_VARIES)
			fg_dwarf_fail(cursor);
		else
			value.number = fg_dwarf_fixed(cursor, size);
	}
	}
	return value;
}
