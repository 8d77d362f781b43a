/* Debugging information entries, and the abbreviations that say how each is laid out. */
#ifndef FG_SYMBOL_DWARF_ENTRY_H
#define FG_SYMBOL_DWARF_ENTRY_H

#include "base/memory.h"
#include "symbol/dwarf/form.h"

/* The attributes that are read. GNU's forerunners of DWARF 5's count as those. */
enum fg_dwarf_attribute {
	FG_AT_IGNORED,
	FG_AT_SIBLING,
	FG_AT_NAME,
	FG_AT_LINKAGE_NAME,
	FG_AT_ORIGIN, /* the abstract origin, or the specification */
	FG_AT_LOW_PC,
	FG_AT_HIGH_PC,
	FG_AT_RANGES,
	FG_AT_CALL_FILE,
	FG_AT_CALL_LINE,

	/* Of a unit's root. */
	FG_AT_PRODUCER,
	FG_AT_COMP_DIR,
	FG_AT_STMT_LIST,
	FG_AT_DWO_NAME,
	FG_AT_DWO_ID,
	FG_AT_STR_OFFSETS_BASE,
	FG_AT_ADDR_BASE,
	FG_AT_RNGLISTS_BASE,
	FG_AT_COUNT,
};

struct fg_dwarf_entry {
	uint32_t tag; /* 0 ends a list of children */
	bool has_children;
	uint32_t present; /* a bit for each of `values` that is set */
	struct fg_dwarf_value values[FG_AT_COUNT];
};

static inline struct fg_dwarf_value fg_dwarf_get(const struct fg_dwarf_entry *entry,
						 enum fg_dwarf_attribute attribute)
{
	return entry->present >> attribute & 1 ? entry->values[attribute]
					       : (struct fg_dwarf_value){ 0 };
}

/* A table of abbreviations, each compiled to the few steps that read what is wanted of an entry and
 * skip the rest. Ready for use when zeroed. */
struct fg_dwarf_abbrevs {
	FG_ARRAY(struct fg_dwarf_abbrev) by_code;
	FG_ARRAY(struct fg_dwarf_step) steps;
};

/* Reads the table at `cursor`, which has the encoding of the unit; up to `last_code`, unless that
 * is 0. Damage ends the table early. */
bool fg_dwarf_abbrevs_read(struct fg_dwarf_abbrevs *abbrevs, struct fg_dwarf_cursor cursor,
			   uint64_t last_code);
void fg_dwarf_abbrevs_release(struct fg_dwarf_abbrevs *abbrevs);

/* Takes the next entry. False at the end, and at damage, which fails the cursor. */
bool fg_dwarf_entry_next(struct fg_dwarf_cursor *cursor, const struct fg_dwarf_abbrevs *abbrevs,
			 struct fg_dwarf_entry *entry);

#endif
