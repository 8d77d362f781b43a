/* A stub has no symbol. It jumps through a slot, and the slot's relocation names the function. */
#include "symbol/elf/symbols.h"

struct slot {
	uint64_t address;
	const char *name; /* NULL if it is not known */
};

struct plt {
	Elf *image;
	struct fg_elf_symbols imports;
	const struct fg_symtab *functions;
	const GElf_Shdr *table; /* if set, only its slots are read */
	FG_ARRAY(struct slot) slots;
	struct fg_symtab *stubs;
};

/* Where stubs are all alike, and in the order of their slots. */
static const struct layout {
	unsigned machine, header_size, stub_size;
} layouts[] = {
	{ EM_386, 16, 16 },   { EM_ARM, 20, 12 },  { EM_AARCH64, 32, 16 },
	{ EM_RISCV, 32, 16 }, { EM_S390, 32, 32 },
};

static bool is_plt(const char *section)
{
	return fg_str_starts(fg_str(section), ".plt") || strcmp(section, ".iplt") == 0;
}

static bool read_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, relocation);
	GElf_Rel plain;
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

static const char *target_of(const struct plt *plt, const GElf_Rela *relocation)
{
	GElf_Sym symbol;
	if (GELF_R_SYM(relocation->r_info))
		return fg_elf_symbol(&plt->imports, GELF_R_SYM(relocation->r_info), &symbol);
	const struct fg_symtab_entry *chooser =
		fg_symtab_find(plt->functions, relocation->r_addend);
	return chooser && chooser->start == (uint64_t)relocation->r_addend ? chooser->name : NULL;
}

/* With `only_type`, leaves out relocations of other types. */
static bool read_slots(struct plt *plt, const char *section, unsigned only_type)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(fg_elf_section(plt->image, section, &header), NULL);
	GElf_Rela relocation;
	for (int i = 0; data && read_relocation(data, i, &relocation); i++)
		if ((!only_type || GELF_R_TYPE(relocation.r_info) == only_type) &&
		    (!plt->table ||
		     relocation.r_offset - plt->table->sh_addr < plt->table->sh_size) &&
		    !FG_PUSH(&plt->slots,
			     (struct slot){ relocation.r_offset, target_of(plt, &relocation) }))
			return false;
	return fg_sort_by_address(plt->slots.items, plt->slots.count, sizeof(struct slot));
}

static bool add_stub(struct plt *plt, uint64_t start, uint64_t size, const struct slot *slot)
{
	return !slot || !slot->name ||
	       fg_symtab_add(plt->stubs, start, size, fg_str(slot->name), FG_BINDING_GLOBAL);
}

/* The slot of "[endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip)" at `address`, or NULL. */
static const struct slot *x86_slot(const struct plt *plt, struct fg_str stub, uint64_t address)
{
	struct fg_str rest = stub;
	fg_str_drop_prefix(&rest, "\xf3\x0f\x1e\xfa");
	if (rest.len > 6 && fg_str_starts(rest, "\x41\xbb"))
		rest = fg_str_from(rest, 6);
	fg_str_drop_prefix(&rest, "\xf2");
	int32_t distance;
	if (!fg_str_drop_prefix(&rest, "\xff\x25") || rest.len < sizeof(distance))
		return NULL;
	memcpy(&distance, rest.data, sizeof(distance));
	uint64_t target = address + (rest.data - stub.data) + sizeof(distance) + distance;
	size_t count =
		fg_count_up_to(plt->slots.items, plt->slots.count, sizeof(struct slot), target);
	const struct slot *slot = count ? &plt->slots.items[count - 1] : NULL;
	return slot && slot->address == target ? slot : NULL;
}

/* Linkers lay x86-64's stubs out in many ways, so each is decoded. */
static bool add_x86_stubs(struct plt *plt)
{
	if (!read_slots(plt, ".rela.dyn", R_X86_64_GLOB_DAT))
		return false;
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(plt->image, section));) {
		if (!is_plt(fg_elf_section_name(plt->image, section, &header)))
			continue;
		Elf_Data *code = elf_rawdata(section, NULL);
		size_t size = header.sh_entsize == 8 || header.sh_addralign == 8 ? 8 : 16;
		for (size_t at = 0; code && code->d_buf && at + size <= code->d_size; at += size) {
			struct fg_str stub = { (const char *)code->d_buf + at, size };
			uint64_t start = header.sh_addr + at;
			if (!add_stub(plt, start, size, x86_slot(plt, stub, start)))
				return false;
		}
	}
	return true;
}

static bool add_regular_stubs(struct plt *plt, const struct layout *layout)
{
	GElf_Shdr header;
	if (!fg_elf_section(plt->image, ".plt", &header) ||
	    header.sh_size != layout->header_size + plt->slots.count * layout->stub_size)
		return true;
	for (size_t i = 0; i < plt->slots.count; i++)
		if (!add_stub(plt, header.sh_addr + layout->header_size + i * layout->stub_size,
			      layout->stub_size, &plt->slots.items[i]))
			return false;
	return true;
}

static bool add_stubs(struct plt *plt)
{
	GElf_Ehdr file;
	if (!gelf_getehdr(plt->image, &file))
		return true;
	if (!read_slots(plt, ".rela.plt", 0) || !read_slots(plt, ".rel.plt", 0))
		return false;
	for (size_t i = 0; i < FG_COUNT(layouts); i++)
		if (layouts[i].machine == file.e_machine)
			return add_regular_stubs(plt, &layouts[i]);
	return file.e_machine != EM_X86_64 || add_x86_stubs(plt);
}

struct fg_error *fg_plt_load(Elf *image, const struct fg_symtab *functions, struct fg_symtab *stubs)
{
	struct plt plt = {
		.image = image,
		.imports = fg_elf_symbols(image, ".dynsym"),
		.functions = functions,
		.stubs = stubs,
	};
	bool enough_memory = add_stubs(&plt);
	free(plt.slots.items);
	return enough_memory ? fg_symtab_finish(stubs) : fg_error_no_memory();
}

/* Other data has relocations too, but the program may change what they wrote. */
static bool add_slots_in(struct plt *plt, const char *section)
{
	GElf_Shdr header;
	if (!fg_elf_section(plt->image, section, &header))
		return true;
	plt->table = &header;
	plt->slots.count = 0;
	bool good = read_slots(plt, ".rela.plt", 0) && read_slots(plt, ".rela.dyn", 0);
	plt->table = NULL;
	for (size_t i = 0; good && i < plt->slots.count; i++)
		good = add_stub(plt, plt->slots.items[i].address, sizeof(uint64_t),
				&plt->slots.items[i]);
	return good;
}

struct fg_error *fg_got_load(Elf *image, const struct fg_symtab *functions, struct fg_symtab *slots)
{
	struct plt plt = {
		.image = image,
		.imports = fg_elf_symbols(image, ".dynsym"),
		.functions = functions,
		.stubs = slots,
	};
	bool enough_memory = add_slots_in(&plt, ".got") && add_slots_in(&plt, ".got.plt");
	free(plt.slots.items);
	return enough_memory ? fg_symtab_finish(slots) : fg_error_no_memory();
}
