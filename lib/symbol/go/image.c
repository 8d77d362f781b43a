#include "symbol/go/image.h"

struct fg_go_relocation {
	uint64_t address, value;
};

bool fg_go_image_open(struct fg_go_image *image, Elf *elf)
{
	GElf_Ehdr file;
	if (!gelf_getehdr(elf, &file) || file.e_ident[EI_DATA] != ELFDATA2LSB)
		return true;
	image->word = gelf_fsize(elf, ELF_T_ADDR, 1, EV_CURRENT);
	image->file = fg_elf_bytes(elf);
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_offset <= image->file.len &&
		    segment.p_filesz <= image->file.len - segment.p_offset &&
		    !fg_ranges_add(&image->segments, segment.p_vaddr,
				   segment.p_vaddr + segment.p_filesz, segment.p_offset))
			return false;
	return fg_ranges_finish(&image->segments);
}

bool fg_go_image_relocate(struct fg_go_image *image, Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *entries = elf_getdata(fg_elf_section(elf, ".rela.dyn", &header), NULL);
	GElf_Rela entry;
	for (int i = 0; entries && gelf_getrela(entries, i, &entry); i++)
		if (!GELF_R_SYM(entry.r_info) &&
		    !FG_PUSH(&image->relocations,
			     (struct fg_go_relocation){ entry.r_offset, entry.r_addend }))
			return false;
	return fg_sort_by_address(image->relocations.items, image->relocations.count,
				  sizeof(*image->relocations.items));
}

void fg_go_image_release(struct fg_go_image *image)
{
	free(image->segments.items);
	free(image->relocations.items);
}

struct fg_str fg_go_image_bytes(const struct fg_go_image *image, uint64_t address)
{
	const struct fg_range *segment = fg_ranges_find(&image->segments, address, NULL);
	if (!segment)
		return fg_str("");
	return (struct fg_str){ image->file.data + segment->value + (address - segment->start),
				segment->end - address };
}

uint64_t fg_go_image_word(const struct fg_go_image *image, uint64_t address, uint64_t index)
{
	address += index * image->word;
	const struct fg_go_relocation *relocations = image->relocations.items;
	size_t before = fg_count_up_to(relocations, image->relocations.count, sizeof(*relocations),
				       address);
	if (before && relocations[before - 1].address == address)
		return relocations[before - 1].value;
	return fg_go_number(fg_go_image_bytes(image, address), 0, image->word);
}
