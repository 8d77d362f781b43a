#include "symbol/dwarf/sections.h"

#include "base/workers.h"
#include "symbol/elf/module.h"
#include "symbol/elf/watch.h"

enum {
	WORTH_A_THREAD = 1 << 20,
};

static const char *const names[FG_DWARF_SECTION_COUNT] = {
	[FG_DWARF_INFO] = "info",	  [FG_DWARF_ABBREV] = "abbrev",
	[FG_DWARF_STR] = "str",		  [FG_DWARF_STR_OFFSETS] = "str_offsets",
	[FG_DWARF_LINE_STR] = "line_str", [FG_DWARF_ADDR] = "addr",
	[FG_DWARF_RANGES] = "ranges",	  [FG_DWARF_RNGLISTS] = "rnglists",
	[FG_DWARF_ARANGES] = "aranges",	  [FG_DWARF_CU_INDEX] = "cu_index",
	[FG_DWARF_LINE] = "line",
};

/* Of several with one name the last counts, as gcc puts each type unit in one before it. */
static void find(Elf *elf, enum fg_dwarf_use use, Elf_Scn **found)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		struct fg_str name = fg_elf_debug_part(fg_elf_section_name(elf, section, &header));
		bool split = fg_str_drop_suffix(&name, ".dwo") ||
			     fg_str_is(name, names[FG_DWARF_CU_INDEX]);
		if (!name.len || split != (use == FG_DWARF_SPLIT) || header.sh_type == SHT_NOBITS ||
		    header.sh_flags & SHF_GROUP)
			continue;
		for (size_t i = 0; i < FG_COUNT(names); i++)
			if (fg_str_is(name, names[i]))
				found[i] = section;
	}
}

/* .debug_info alone is larger than all the others, so they make one piece of work. */
static struct fg_error *expand_piece(void *context, size_t piece)
{
	struct fg_dwarf_sections *sections = context;
	size_t end = piece ? FG_DWARF_SECTION_COUNT : FG_DWARF_INFO + 1;
	for (size_t i = piece ? FG_DWARF_INFO + 1 : FG_DWARF_INFO; i < end; i++)
		if (!fg_elf_content_expand(&sections->contents[i]))
			return fg_error_no_memory();
	return NULL;
}

bool fg_dwarf_sections_load(struct fg_dwarf_sections *sections, Elf *elf, enum fg_dwarf_use use,
			    const struct fg_symbol_opts *opts)
{
	Elf_Scn *found[FG_DWARF_SECTION_COUNT] = { 0 };
	find(elf, use, found);
	if (use != FG_DWARF_OWN || !opts->lines)
		found[FG_DWARF_LINE] = NULL;
	const char *ident = elf_getident(elf, NULL);
	sections->big_endian = ident && ident[EI_DATA] == ELFDATA2MSB;
	struct fg_elf_content *contents = sections->contents;
	for (size_t i = 0; i < FG_COUNT(found); i++)
		contents[i] = fg_elf_content(elf, found[i]);
	fg_watch_look();

	unsigned threads = contents[FG_DWARF_INFO].size < WORTH_A_THREAD ? 1 : opts->threads;
	struct fg_error *err = fg_workers_each(2, expand_piece, sections, threads);
	bool enough_memory = !err, relocatable = use == FG_DWARF_OWN && fg_is_module(elf);
	fg_error_free(err);
	for (size_t i = 0; enough_memory && i < FG_COUNT(found); i++) {
		sections->damaged |= contents[i].damaged;
		if (relocatable && found[i])
			enough_memory = fg_module_relocate(elf, found[i], contents[i].bytes);
	}
	fg_watch_look();
	return enough_memory;
}

void fg_dwarf_sections_release(struct fg_dwarf_sections *sections)
{
	for (size_t i = 0; i < FG_DWARF_SECTION_COUNT; i++)
		free(sections->contents[i].memory);
	*sections = (struct fg_dwarf_sections){ 0 };
}
