#include "symbol/elf/file.h"

#include <elfutils/libdwelf.h>

#include "symbol/elf/watch.h"

enum {
	COMPRESSED_BY_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which older headers lack */
};

struct fg_str fg_elf_build_id(Elf *elf)
{
	const void *bytes;
	ssize_t len = dwelf_elf_gnu_build_id(elf, &bytes);
	return len > 0 ? (struct fg_str){ bytes, len } : (struct fg_str){ 0 };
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

/* "info" for ".debug_info" and ".zdebug_info"; empty for a section of another kind. */
static struct fg_str debug_part(const char *section)
{
	struct fg_str name = fg_str(section);
	bool debug = fg_str_drop_prefix(&name, ".debug_") || fg_str_drop_prefix(&name, ".zdebug_");
	return debug ? name : (struct fg_str){ 0 };
}

Elf_Scn *fg_elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	struct fg_str part = debug_part(name);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *found = fg_elf_section_name(elf, section, header);
		if (header->sh_type != SHT_NOBITS && header->sh_size &&
		    (part.len ? fg_str_equal(debug_part(found), part) : strcmp(found, name) == 0))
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

bool fg_elf_has_zstd(Elf *elf)
{
	GElf_Shdr header;
	GElf_Chdr compression;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED &&
		    gelf_getchdr(section, &compression) &&
		    compression.ch_type == COMPRESSED_BY_ZSTD && elf_compress(section, 0, 0) < 0)
			return true;
	return false;
}

bool fg_elf_segments(Elf *elf, struct fg_ranges *segments)
{
	bool has_code = fg_elf_has_code(elf);
	uint64_t end = 0;
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		/* A debug file has lost the offsets, but linkers leave no more of a gap between
		 * segments than alignment demands. */
		uint64_t start = segment.p_offset;
		if (!has_code)
			start = end + (segment.p_vaddr - end) % FG_MAX(segment.p_align, 1);
		end = start + (has_code ? segment.p_filesz : segment.p_memsz);
		if (!fg_ranges_add(segments, start, end, segment.p_vaddr))
			return false;
	}
	return fg_ranges_finish(segments);
}

static bool is_listed(struct fg_str part, const char *const *list)
{
	while (*list && !fg_str_is(part, *list))
		list++;
	return *list;
}

/* libdw would do this, but would pass over a section that it has no memory for. */
static void load_section(Elf_Scn *section, const GElf_Shdr *header, const char *name)
{
	if (header->sh_flags & SHF_COMPRESSED)
		elf_compress(section, 0, 0);
	else if (fg_str_starts(fg_str(name), ".z"))
		elf_compress_gnu(section, 0, 0);
	elf_getdata(section, NULL);
}

Dwarf *fg_elf_dwarf(Elf *elf, const char *const *wanted)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name = fg_elf_section_name(elf, section, &header);
		struct fg_str part = debug_part(name);
		if (part.len && is_listed(part, wanted)) {
			load_section(section, &header, name);
		} else if (part.len) {
			header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section, &header);
		}
	}
	fg_watch_look();
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	fg_watch_look();
	return fg_watch_dwarf(dwarf);
}
