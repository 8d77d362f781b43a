#include "symbol/elf/symbols.h"

#include "symbol/elf/module.h"

struct section {
	uint64_t base; /* to add to its symbols' values */
	bool has_code, takes_labels;
};

struct loader {
	struct fg_symtab *table;
	FG_ARRAY(struct section) sections;
	bool demangle, thumb;
};

struct fg_elf_symbols fg_elf_symbols(Elf *elf, const char *section)
{
	GElf_Shdr header;
	Elf_Data *entries = elf ? elf_getdata(fg_elf_section(elf, section, &header), NULL) : NULL;
	Elf_Data *names = entries ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) : NULL;
	if (!names || !names->d_buf || !names->d_size ||
	    ((const char *)names->d_buf)[names->d_size - 1])
		return (struct fg_elf_symbols){ 0 };
	return (struct fg_elf_symbols){
		.entries = entries,
		.count = entries->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT),
		.names = { names->d_buf, names->d_size },
		.elf = elf,
	};
}

const char *fg_elf_symbol(const struct fg_elf_symbols *symbols, size_t index, GElf_Sym *symbol)
{
	if (index >= symbols->count || !gelf_getsym(symbols->entries, (int)index, symbol) ||
	    !symbol->st_name || symbol->st_name >= symbols->names.len)
		return NULL;
	return symbols->names.data + symbol->st_name;
}

static bool read_sections(struct loader *loader, Elf *elf, bool fence)
{
	GElf_Ehdr file;
	if (!gelf_getehdr(elf, &file))
		return true;
	loader->thumb = file.e_machine == EM_ARM;
	loader->sections.count = 0;
	uint64_t module_end = 0;
	for (Elf_Scn *next = NULL; (next = elf_nextscn(elf, next));) {
		GElf_Shdr header;
		const char *name = fg_elf_section_name(elf, next, &header);
		struct section section = {
			.has_code = header.sh_flags & SHF_ALLOC && header.sh_flags & SHF_EXECINSTR,
			.takes_labels = strstr(name, "text"),
		};
		if (file.e_type == ET_REL)
			section.has_code =
				fg_module_place(&header, name, &module_end, &section.base);
		/* Else _init, which has no size, would take in the stubs that follow it. */
		if (fence && section.has_code &&
		    !fg_symtab_fence(loader->table, section.base + header.sh_addr + header.sh_size))
			return false;
		if (!FG_PUSH(&loader->sections, section))
			return false;
	}
	return true;
}

static bool names_code(const GElf_Sym *symbol, const char *name, const struct section *section)
{
	int type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);
	if (type != STT_NOTYPE)
		return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
	/* Arm marks code and data with labels such as "$x". */
	return section->takes_labels && visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
	       name[0] != '$';
}

static enum fg_binding binding_of(const GElf_Sym *symbol)
{
	int binding = GELF_ST_BIND(symbol->st_info);
	if (binding == STB_WEAK)
		return FG_BINDING_WEAK;
	return binding == STB_GLOBAL ? FG_BINDING_GLOBAL : FG_BINDING_LOCAL;
}

static bool add_symbols(struct loader *loader, const struct fg_elf_symbols *source)
{
	struct fg_symtab *table = loader->table;
	if (!FG_RESERVE(table, table->count + source->count))
		return false;
	for (size_t i = 1; i < source->count; i++) {
		GElf_Sym symbol;
		const char *name = fg_elf_symbol(source, i, &symbol);
		if (!name || !symbol.st_shndx || symbol.st_shndx > loader->sections.count ||
		    symbol.st_shndx >= SHN_LORESERVE)
			continue;
		const struct section *section = &loader->sections.items[symbol.st_shndx - 1];
		if (!section->has_code || !names_code(&symbol, name, section))
			continue;
		table->items[table->count++] = (struct fg_symtab_entry){
			.start = (section->base + symbol.st_value) & ~(uint64_t)loader->thumb,
			.size = symbol.st_size,
			.name = name,
			.name_len = FG_NAME_UNMEASURED,
			.binding = binding_of(&symbol),
			.mangled = loader->demangle,
		};
	}
	return true;
}

struct fg_error *fg_elf_symbols_load(const struct fg_elf_symbols *sources, size_t count,
				     bool demangle, struct fg_symtab *table)
{
	struct loader loader = { .table = table, .demangle = demangle };
	bool enough_memory = true;
	for (size_t i = 0; i < count && enough_memory; i++)
		enough_memory = !sources[i].count ||
				(read_sections(&loader, sources[i].elf, !table->count) &&
				 add_symbols(&loader, &sources[i]));
	free(loader.sections.items);
	return enough_memory ? fg_symtab_finish(table) : fg_error_no_memory();
}
