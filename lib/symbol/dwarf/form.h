/* The forms in which an attribute's value is written (DWARF 5, section 7.5.5). */
#ifndef FG_SYMBOL_DWARF_FORM_H
#define FG_SYMBOL_DWARF_FORM_H

#include "symbol/dwarf/cursor.h"

/* As it is written, which may be an index or an offset. An absent one is all zeros. */
struct fg_dwarf_value {
	union {
		uint64_t number;
		const char *bytes; /* of DW_FORM_string and DW_FORM_data16 */
	};
	uint16_t form;
};

#define FG_DWARF_VARIES (-1)

/* How many bytes each value of this form takes, or FG_DWARF_VARIES. */
int fg_dwarf_form_size(uint64_t form, struct fg_dwarf_encoding encoding);

/* A form that is not known fails the cursor, as nothing after it can be found. */
struct fg_dwarf_value fg_dwarf_value(struct fg_dwarf_cursor *cursor, uint64_t form);

#endif
