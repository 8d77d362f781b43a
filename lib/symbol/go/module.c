#include "symbol/go/module.h"

/* In runtime.pcHeader, by byte. */
enum {
	QUANTUM = 6,
	POINTER_SIZE = 7,
	FUNCTION_COUNT = 8,
};

/* In runtime.moduledata, by word. A slice is an address, a length and a capacity. */
enum {
	HEADER = 0,
	NAMES = 1,
	UNITS = 4,
	FILES = 7,
	VALUES = 10,
	FUNCTIONS = 13,
	LOWEST_PC = 20,
	HIGHEST_PC = 21,
	TEXT = 22,
	FUNCTION_DATA_1_18 = 38,
	FUNCTION_DATA_1_20 = 40,
	WORDS_SEARCHED = 56,
};

static enum fg_go_layout layout_of(struct fg_str header, size_t word)
{
	if (fg_go_number(header, POINTER_SIZE, 1) != word)
		return FG_GO_NONE;
	switch (fg_go_number(header, 0, sizeof(uint32_t) + 2)) {
	case 0xfffffffa:
		return FG_GO_1_16;
	case 0xfffffff0:
		return FG_GO_1_18;
	case 0xfffffff1:
		return FG_GO_1_20;
	default:
		return FG_GO_NONE;
	}
}

static struct fg_str slice(const struct fg_go_image *image, uint64_t module, uint64_t field,
			   size_t item_size)
{
	struct fg_str bytes = fg_go_image_bytes(image, fg_go_image_word(image, module, field));
	bytes.len = item_size *
		    FG_MIN(bytes.len / item_size, fg_go_image_word(image, module, field + 1));
	return bytes;
}

static struct fg_str texts(const struct fg_go_image *image, uint64_t module, uint64_t field)
{
	struct fg_str bytes = slice(image, module, field, 1);
	const char *last = fg_str_find_last(bytes, '\0');
	return fg_span(bytes.data, last ? last + 1 : bytes.data);
}

/* Go 1.27 moved this field and kept the magic. But since 1.26 the data ends .gopclntab, and the
 * next field is that section's end. */
static uint64_t find_function_data(const struct fg_go_image *image, Elf *elf, uint64_t address,
				   const struct fg_go_module *module)
{
	if (module->layout != FG_GO_1_20)
		return fg_go_image_word(image, address, FUNCTION_DATA_1_18);
	GElf_Shdr table;
	bool has_section = fg_elf_section(elf, ".gopclntab", &table);
	for (uint64_t field = FUNCTION_DATA_1_20; has_section && field < WORDS_SEARCHED; field++) {
		uint64_t data = fg_go_image_word(image, address, field);
		if (data > module->functions_address && data - table.sh_addr < table.sh_size &&
		    fg_go_image_word(image, address, field + 1) == table.sh_addr + table.sh_size)
			return data;
	}
	return fg_go_image_word(image, address, FUNCTION_DATA_1_20);
}

uint64_t fg_go_module_entry(const struct fg_go_module *module, const struct fg_go_image *image,
			    uint64_t index)
{
	if (module->layout == FG_GO_1_16)
		return fg_go_image_word(image, module->functions_address, 2 * index);
	return module->text +
	       fg_go_number(module->functions, 2 * index * sizeof(uint32_t), sizeof(uint32_t));
}

static bool read_module(const struct fg_go_image *image, uint64_t address,
			struct fg_go_module *module)
{
	struct fg_str header = fg_go_image_bytes(image, fg_go_image_word(image, address, HEADER));
	enum fg_go_layout layout = layout_of(header, image->word);
	if (!layout)
		return false;
	*module = (struct fg_go_module){
		.layout = layout,
		.quantum = fg_go_number(header, QUANTUM, 1),
		.function_count = fg_go_number(header, FUNCTION_COUNT, image->word),
		.functions = slice(image, address, FUNCTIONS, 1),
		.functions_address = fg_go_image_word(image, address, FUNCTIONS),
		.text = fg_go_image_word(image, address, TEXT),
		.end = fg_go_image_word(image, address, HIGHEST_PC),
	};
	/* The runtime checks the same as it starts. The end differs also where a huge program's
	 * code is several sections with gaps between them, whose offsets would give wrong names. */
	if (module->function_count > module->functions.len / 2 / fg_go_entry_size(module, image) ||
	    !module->function_count ||
	    fg_go_module_entry(module, image, 0) != fg_go_image_word(image, address, LOWEST_PC) ||
	    fg_go_module_entry(module, image, module->function_count) != module->end)
		return false;
	module->names = texts(image, address, NAMES);
	module->files = texts(image, address, FILES);
	module->units = slice(image, address, UNITS, sizeof(uint32_t));
	module->values = slice(image, address, VALUES, 1);
	return true;
}

bool fg_go_module_find(const struct fg_go_image *image, Elf *elf, struct fg_go_module *module)
{
	GElf_Shdr section;
	if (!image->word || (!fg_elf_section(elf, ".go.module", &section) &&
			     !fg_elf_section(elf, ".noptrdata", &section)))
		return false;
	size_t size = FG_MIN(section.sh_size, fg_go_image_bytes(image, section.sh_addr).len);
	for (size_t offset = -section.sh_addr % image->word; offset < size; offset += image->word) {
		uint64_t address = section.sh_addr + offset;
		if (read_module(image, address, module)) {
			module->function_data = find_function_data(image, elf, address, module);
			return true;
		}
	}
	return false;
}
