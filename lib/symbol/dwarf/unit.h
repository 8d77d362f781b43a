/* A compilation unit: its header, its root entry, and what the values of its entries stand for.
 * Once it is open it does not change, so any thread may read it. */
#ifndef FG_SYMBOL_DWARF_UNIT_H
#define FG_SYMBOL_DWARF_UNIT_H

#include "symbol/dwarf/entry.h"
#include "symbol/dwarf/sections.h"

struct fg_dwarf_unit {
	/* Set by fg_dwarf_unit_start. */
	const struct fg_dwarf_sections *sections;
	struct fg_str bytes; /* from its length on, where references count from */
	struct fg_dwarf_cursor entries;
	uint64_t abbrev_offset;
	uint64_t split_id; /* which a skeleton shares with the unit that was split off it */

	/* Set by the caller, before fg_dwarf_unit_open. */
	const struct fg_dwarf_abbrevs *abbrevs;
	struct fg_str supplement_strings;

	struct fg_dwarf_entry root; /* its tag is 0 if the unit is damaged */
	uint64_t base_address;
	/* Its own parts of the shared tables. */
	struct fg_str string_offsets, addresses, range_lists;
	uint64_t range_index; /* where in `range_lists` DW_FORM_rnglistx counts from */
};

/* Takes a unit off `cursor`, which is in .debug_info, and reads its header. False if that is
 * damaged or of an unknown version. */
bool fg_dwarf_unit_start(struct fg_dwarf_unit *unit, const struct fg_dwarf_sections *sections,
			 struct fg_dwarf_cursor *cursor);

/* Where its abbreviations are. */
struct fg_dwarf_cursor fg_dwarf_unit_abbrevs(const struct fg_dwarf_unit *unit);

/* Reads the root entry, and sets the rest by it. */
void fg_dwarf_unit_open(struct fg_dwarf_unit *unit);

static inline struct fg_dwarf_cursor fg_dwarf_unit_at(const struct fg_dwarf_unit *unit,
						      uint64_t offset)
{
	return fg_dwarf_at(unit->bytes, offset, unit->entries.encoding);
}

/* Empty if the value is no string, or is not there. It ends in a NUL. */
struct fg_str fg_dwarf_string(const struct fg_dwarf_unit *unit, struct fg_dwarf_value value);

static inline struct fg_str fg_dwarf_root_string(const struct fg_dwarf_unit *unit,
						 enum fg_dwarf_attribute attribute)
{
	return fg_dwarf_string(unit, fg_dwarf_get(&unit->root, attribute));
}

/* Whether the value is an offset in its own unit. */
bool fg_dwarf_is_local_reference(struct fg_dwarf_value value);

/* Item `index` of a table of numbers of `size` bytes; `otherwise` if it has none. */
uint64_t fg_dwarf_item(const struct fg_dwarf_unit *unit, struct fg_str table, size_t size,
		       uint64_t index, uint64_t otherwise);

/* False if the value is no address. One that is not there is 0, like that of dropped code. */
bool fg_dwarf_to_address(const struct fg_dwarf_unit *unit, struct fg_dwarf_value value,
			 uint64_t *address);

#endif
