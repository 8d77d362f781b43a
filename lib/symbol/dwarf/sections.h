/* The debug sections of one ELF file that naming needs, expanded and relocated. */
#ifndef FG_SYMBOL_DWARF_SECTIONS_H
#define FG_SYMBOL_DWARF_SECTIONS_H

#include "symbol/dwarf/cursor.h"
#include "symbol/elf/content.h"
#include "symbol/options.h"

enum fg_dwarf_section {
	FG_DWARF_INFO,
	FG_DWARF_ABBREV,
	FG_DWARF_STR,
	FG_DWARF_STR_OFFSETS,
	FG_DWARF_LINE_STR,
	FG_DWARF_ADDR,
	FG_DWARF_RANGES,
	FG_DWARF_RNGLISTS,
	FG_DWARF_ARANGES,
	FG_DWARF_CU_INDEX,
	FG_DWARF_LINE,
	FG_DWARF_SECTION_COUNT,
};

/* What a file is read for. An object file may be both of the first two. */
enum fg_dwarf_use {
	FG_DWARF_OWN,
	FG_DWARF_SPLIT, /* the sections whose names end in .dwo */
	FG_DWARF_SUPPLEMENT,
};

struct fg_dwarf_sections {
	struct fg_elf_content contents[FG_DWARF_SECTION_COUNT];
	bool big_endian, damaged;
};

/* Fills zeroed `sections`, which borrow from `elf`. Call it under fg_watch. False when memory runs
 * out, as for each function of this folder that gives a bool and says nothing else. */
bool fg_dwarf_sections_load(struct fg_dwarf_sections *sections, Elf *elf, enum fg_dwarf_use use,
			    const struct fg_symbol_opts *opts);
void fg_dwarf_sections_release(struct fg_dwarf_sections *sections);

static inline struct fg_str fg_dwarf_bytes(const struct fg_dwarf_sections *sections,
					   enum fg_dwarf_section section)
{
	return sections->contents[section].bytes;
}

static inline struct fg_dwarf_cursor fg_dwarf_seek(const struct fg_dwarf_sections *sections,
						   enum fg_dwarf_section section, uint64_t offset)
{
	return fg_dwarf_at(fg_dwarf_bytes(sections, section), offset,
			   (struct fg_dwarf_encoding){ .big_endian = sections->big_endian });
}

#endif
