#include "symbol/elf/file.h"

#include <elfutils/libdwelf.h>

struct fg_str fg_elf_build_id(Elf *elf)
{
	const void *bytes;
	ssize_t len = dwelf_elf_gnu_build_id(elf, &bytes);
	return len > 0 ? (struct fg_str){ bytes, len } : (struct fg_str){ 0 };
}

struct fg_str fg_elf_bytes(Elf *elf)
{
	struct fg_str bytes = { 0 };
	bytes.data = elf ? elf_rawfile(elf, &bytes.len) : NULL;
	return bytes;
}

const char *fg_elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;
	const char *name = NULL;
	*header = (GElf_Shdr){ 0 };
	if (gelf_getshdr(section, header) && elf_getshdrstrndx(elf, &names) == 0)
		name = elf_strptr(elf, names, header->sh_name);
	return name ? name : "";
}

struct fg_str fg_elf_debug_part(const char *section)
{
	struct fg_str name = fg_str(section);
	bool debug = fg_str_drop_prefix(&name, ".debug_") || fg_str_drop_prefix(&name, ".zdebug_");
	return debug ? name : (struct fg_str){ 0 };
}

Elf_Scn *fg_elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	struct fg_str part = fg_elf_debug_part(name);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *found = fg_elf_section_name(elf, section, header);
		if (header->sh_type != SHT_NOBITS && header->sh_size &&
		    (part.len ? fg_str_equal(fg_elf_debug_part(found), part)
			      : strcmp(found, name) == 0))
			return section;
	}
	return NULL;
}

bool fg_elf_has(Elf *elf, const char *section)
{
	GElf_Shdr header;
	return fg_elf_section(elf, section, &header);
}

bool fg_elf_has_code(Elf *elf)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
		    header.sh_size)
			return header.sh_type != SHT_NOBITS;
	return true;
}

/* objcopy empties a debug file's segments, while eu-strip copies their headers. */
static bool has_offsets(Elf *elf)
{
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    segment.p_filesz < segment.p_memsz)
			return fg_elf_has_code(elf);
	return true;
}

/* How much of a segment the program's file held. In a debug file all sections are empty, so only
 * their names tell which were zeros that took no room. */
static uint64_t stored_size(Elf *elf, const GElf_Phdr *segment)
{
	uint64_t size = 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *name = fg_elf_section_name(elf, section, &header);
		uint64_t start = header.sh_addr - segment->p_vaddr;
		if (header.sh_flags & SHF_ALLOC && start < segment->p_memsz &&
		    !strstr(name, "bss") && strcmp(name, ".relro_padding") != 0)
			size = FG_MAX(size, start + header.sh_size);
	}
	return size;
}

bool fg_elf_segments(Elf *elf, struct fg_ranges *segments)
{
	bool intact = has_offsets(elf);
	uint64_t end = 0;
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		/* Linkers leave no more of a gap between segments than alignment demands. */
		uint64_t start = segment.p_offset, size = segment.p_filesz;
		if (!intact) {
			start = end + (segment.p_vaddr - end) % FG_MAX(segment.p_align, 1);
			size = segment.p_flags & PF_W ? stored_size(elf, &segment)
						      : segment.p_memsz;
		}
		end = start + size;
		if (!fg_ranges_add(segments, start, end, segment.p_vaddr))
			return false;
	}
	return fg_ranges_finish(segments);
}
