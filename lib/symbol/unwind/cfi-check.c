#include "symbol/unwind/cfi-check.h"

#include <dwarf.h>

#include "io/protobuf.h"

enum {
	MAX_REGISTER = 1023,	 /* x86-64 and arm64 number fewer than 200 */
	MAX_COMMON_BYTES = 1024, /* of a CIE's instructions, which may be read once for each FDE */
	PACKED_OPCODE = 0xc0,	 /* the other bits are then the first operand */
	POINTER_FORMAT = 0x07,	 /* of an encoding, whether signed or not */
	POINTER_BASE = 0x70,
};

/* An operand is a digit for so many bytes, or a letter: a register, another number, a block with
 * its length, or an address. Instructions that are not listed have none. */
static const char operands[DW_CFA_high_user + 1][3] = {
	[DW_CFA_set_loc] = "a",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rr",
	[DW_CFA_def_cfa] = "rn",
	[DW_CFA_def_cfa_register] = "r",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_expression] = "rb",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "rn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "rb",
	[DW_CFA_MIPS_advance_loc8] = "8",
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

struct table {
	const unsigned char *ident;
	Elf_Data *data;
	bool is_eh_frame;
	/* Of the CIE that was checked last. */
	Dwarf_Off common;
	char address; /* its kind of operand */
	bool augmented;
};

/* LEB128 is the same as a varint. */
static inline bool skip(struct fg_str *rest, char operand)
{
	uint64_t number = operand - '0';
	if (!fg_is_digit(operand) && !fg_pb_varint(rest, &number))
		return false;
	if (operand == 'n' || operand == 'r')
		return operand == 'n' || number <= MAX_REGISTER;
	if (number > rest->len)
		return false;
	*rest = fg_str_from(*rest, number);
	return true;
}

static bool check_instructions(const struct table *table, struct fg_str rest)
{
	while (rest.len) {
		uint8_t opcode = rest.data[0];
		rest = fg_str_from(rest, 1);
		if ((opcode & PACKED_OPCODE) == DW_CFA_offset && !skip(&rest, 'n'))
			return false;
		if (opcode & PACKED_OPCODE)
			continue;
		for (const char *operand = operands[opcode]; *operand; operand++)
			if (!(*operand == 'a' ? skip(&rest, table->address)
					      : skip(&rest, *operand)))
				return false;
	}
	return true;
}

static bool to_operand(const struct table *table, uint8_t encoding, char *operand)
{
	const char *by_format = table->ident[EI_CLASS] == ELFCLASS32 ? "4n248" : "8n248";
	size_t format = encoding & POINTER_FORMAT;
	if (format >= strlen(by_format) || (encoding & POINTER_BASE) == DW_EH_PE_aligned)
		return false;
	*operand = by_format[format];
	return true;
}

static bool read_augmentation(struct table *table, const Dwarf_CIE *cie)
{
	struct fg_str rest = { (const char *)cie->augmentation_data, cie->augmentation_data_size };
	table->augmented = cie->augmentation[0] == 'z';
	to_operand(table, DW_EH_PE_absptr, &table->address);
	if (!table->augmented)
		return !strpbrk(cie->augmentation, "zLPR");
	/* Each of these letters has an encoding in the data, and P a pointer after it. */
	for (const char *letter = cie->augmentation; (letter = strpbrk(letter, "LPR")); letter++) {
		const char *encoding = rest.data;
		char pointer;
		if (!skip(&rest, '1') ||
		    (*letter == 'R' && !to_operand(table, *encoding, &table->address)) ||
		    (*letter == 'P' &&
		     !(to_operand(table, *encoding, &pointer) && skip(&rest, pointer))))
			return false;
	}
	return true;
}

static struct fg_str span(const uint8_t *start, const uint8_t *end)
{
	return start < end ? fg_span((const char *)start, (const char *)end) : (struct fg_str){ 0 };
}

static bool check_function(struct table *table, const Dwarf_FDE *fde)
{
	if (fde->CIE_pointer != table->common) {
		Dwarf_CFI_Entry entry;
		Dwarf_Off next;
		/* Without its CIE, libdw runs nothing of an FDE. */
		if (dwarf_next_cfi(table->ident, table->data, table->is_eh_frame, fde->CIE_pointer,
				   &next, &entry) != 0 ||
		    !dwarf_cfi_cie_p(&entry))
			return true;
		struct fg_str initial =
			span(entry.cie.initial_instructions, entry.cie.initial_instructions_end);
		if (initial.len > MAX_COMMON_BYTES || !read_augmentation(table, &entry.cie) ||
		    !check_instructions(table, initial))
			return false;
		table->common = fde->CIE_pointer;
	}
	struct fg_str rest = span(fde->start, fde->end);
	bool has_start = skip(&rest, table->address), has_length = skip(&rest, table->address);
	return has_start && has_length && (!table->augmented || skip(&rest, 'b')) &&
	       check_instructions(table, rest);
}

bool fg_cfi_is_sound(Elf *elf, const char *section)
{
	GElf_Shdr header;
	struct table table = {
		.ident = (const unsigned char *)elf_getident(elf, NULL),
		.data = elf_getdata(fg_elf_section(elf, section, &header), NULL),
		.is_eh_frame = strcmp(section, ".eh_frame") == 0,
		.common = LIBDW_CIE_ID,
	};
	if (!table.ident || !table.data)
		return true;
	for (Dwarf_Off offset = 0, next = 0; offset < table.data->d_size; offset = next) {
		Dwarf_CFI_Entry entry;
		int status = dwarf_next_cfi(table.ident, table.data, table.is_eh_frame, offset,
					    &next, &entry);
		if (status == 0 && !dwarf_cfi_cie_p(&entry) && !check_function(&table, &entry.fde))
			return false;
		if (next <= offset)
			break;
	}
	return true;
}
