#include "symbol/unwind/loose-table.h"

#include <stddef.h>

#include "symbol/elf/watch.h"
#include "symbol/unwind/cfi-check.h"

struct image {
	Elf64_Ehdr header;
	Elf64_Shdr sections[3];
	char names[16];
	char table[];
};

static void describe(struct image *image, size_t table_size, unsigned machine)
{
	*image = (struct image){ .names = "\0.eh_frame" };
	image->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_DYN,
		.e_machine = machine,
		.e_version = EV_CURRENT,
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shoff = offsetof(struct image, sections),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = FG_COUNT(image->sections),
		.e_shstrndx = 1,
	};
	image->sections[1] = (Elf64_Shdr){
		.sh_type = SHT_STRTAB,
		.sh_offset = offsetof(struct image, names),
		.sh_size = sizeof(image->names),
	};
	image->sections[2] = (Elf64_Shdr){
		.sh_name = 1,
		.sh_type = SHT_PROGBITS,
		.sh_addr = FG_LOOSE_TABLE_ADDRESS,
		.sh_offset = offsetof(struct image, table),
		.sh_size = table_size,
	};
}

struct fg_loose_table fg_loose_table_open(struct fg_str eh_frame, unsigned machine)
{
	size_t size = sizeof(struct image) + eh_frame.len;
	struct image *image = malloc(size);
	struct fg_loose_table table = { .image = image };
	if (!image) {
		fg_watch_fail(fg_error_no_memory());
		return table;
	}
	describe(image, eh_frame.len, machine);
	memcpy(image->table, eh_frame.data, eh_frame.len);
	elf_version(EV_CURRENT);
	table.elf = elf_memory(table.image, size);
	if (table.elf && fg_cfi_is_sound(table.elf, ".eh_frame"))
		table.cfi = dwarf_getcfi_elf(table.elf);
	return table;
}

void fg_loose_table_close(struct fg_loose_table *table)
{
	dwarf_cfi_end(table->cfi);
	elf_end(table->elf);
	free(table->image);
}
