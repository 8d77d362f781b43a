#include "symbol/elf/module.h"

#include <endian.h>

/* Debug sections need only these, which store a symbol's value plus an addend. */
static const struct {
	uint16_t machine, type;
	uint8_t size;
} absolute[] = {
	{ EM_X86_64, R_X86_64_64, 8 },
	{ EM_X86_64, R_X86_64_32, 4 },
	{ EM_AARCH64, R_AARCH64_ABS64, 8 },
	{ EM_AARCH64, R_AARCH64_ABS32, 4 },
};

struct relocator {
	GElf_Ehdr file;
	FG_ARRAY(uint64_t) starts; /* by section */
	struct fg_str bytes;
};

bool fg_is_module(Elf *elf)
{
	GElf_Ehdr file;
	return gelf_getehdr(elf, &file) && file.e_type == ET_REL;
}

/* The kernel lays code out in the order of its sections, leaving out what runs once. */
bool fg_module_place(const GElf_Shdr *header, const char *name, uint64_t *end, uint64_t *start)
{
	if (!(header->sh_flags & SHF_ALLOC && header->sh_flags & SHF_EXECINSTR) ||
	    fg_str_starts(fg_str(name), ".init"))
		return false;
	*start = *end + -*end % FG_MAX(header->sh_addralign, 1);
	*end = *start + header->sh_size;
	return true;
}

static bool place_sections(struct relocator *relocator, Elf *elf)
{
	uint64_t end = 0, start;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *name = fg_elf_section_name(elf, section, &header);
		if (!fg_module_place(&header, name, &end, &start))
			continue;
		if (!FG_EXTEND(&relocator->starts, elf_ndxscn(section) + 1))
			return false;
		relocator->starts.items[elf_ndxscn(section)] = FG_MODULE_START + start;
	}
	return true;
}

static size_t size_of(const struct relocator *relocator, const GElf_Rela *entry)
{
	for (size_t i = 0; i < FG_COUNT(absolute); i++)
		if (absolute[i].machine == relocator->file.e_machine &&
		    absolute[i].type == GELF_R_TYPE(entry->r_info))
			return absolute[i].size;
	return 0;
}

static void apply(const struct relocator *relocator, Elf_Data *entries, Elf_Data *symbols)
{
	GElf_Rela entry;
	for (int i = 0; gelf_getrela(entries, i, &entry); i++) {
		GElf_Sym symbol;
		size_t size = size_of(relocator, &entry);
		if (!size || size > relocator->bytes.len ||
		    entry.r_offset > relocator->bytes.len - size ||
		    !gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol))
			continue;
		uint64_t value = symbol.st_value + entry.r_addend;
		if (symbol.st_shndx < relocator->starts.count)
			value += relocator->starts.items[symbol.st_shndx];
		value = htole64(value);
		memcpy((char *)relocator->bytes.data + entry.r_offset, &value, size);
	}
}

bool fg_module_relocate(Elf *elf, Elf_Scn *section, struct fg_str bytes)
{
	struct relocator relocator = { .bytes = bytes };
	if (!gelf_getehdr(elf, &relocator.file) || relocator.file.e_ident[EI_DATA] != ELFDATA2LSB)
		return true;
	bool enough_memory = true;
	for (Elf_Scn *table = NULL; enough_memory && (table = elf_nextscn(elf, table));) {
		GElf_Shdr header;
		if (!gelf_getshdr(table, &header) || header.sh_type != SHT_RELA ||
		    header.sh_info != elf_ndxscn(section))
			continue;
		enough_memory = place_sections(&relocator, elf);
		apply(&relocator, elf_getdata(table, NULL),
		      elf_getdata(elf_getscn(elf, header.sh_link), NULL));
	}
	free(relocator.starts.items);
	return enough_memory;
}
