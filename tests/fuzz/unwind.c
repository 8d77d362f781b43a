/* The unwinder. An input is a head, a table of call frame information, the registers that the head
 * names, and a stack. The table is put in an ELF file, which is mapped all over memory. */
#include <elf.h>
#include <stddef.h>

#include "fuzz.h"
#include "symbol/binaries.h"
#include "symbol/unwind/unwind.h"

#define PROGRAM "/program"
#define NAMES "\0.eh_frame\0.debug_frame"

enum {
	ON_ARM64 = 1 << 0,
	AS_DEBUG_FRAME = 1 << 1,
	MAP_SIZE = 1 << 10,
};

struct head {
	uint8_t flags, table_size;
	uint16_t unused;
	uint32_t registers; /* perf's mask; arm64's program counter, bit 32, is always there */
};

struct program {
	Elf64_Ehdr file;
	Elf64_Phdr segment;
	Elf64_Shdr none, names, table;
	char name_bytes[sizeof(NAMES)];
	char table_bytes[MAP_SIZE];
};

static void make_program(const struct head *head, struct fg_str table)
{
	struct program program = {
		.file = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
				     EV_CURRENT },
			.e_type = ET_DYN,
			.e_machine = head->flags & ON_ARM64 ? EM_AARCH64 : EM_X86_64,
			.e_version = EV_CURRENT,
			.e_ehsize = sizeof(Elf64_Ehdr),
			.e_phoff = offsetof(struct program, segment),
			.e_phentsize = sizeof(Elf64_Phdr),
			.e_phnum = 1,
			.e_shoff = offsetof(struct program, none),
			.e_shentsize = sizeof(Elf64_Shdr),
			.e_shnum = 3,
			.e_shstrndx = 1,
		},
		.segment = { .p_type = PT_LOAD, .p_filesz = MAP_SIZE, .p_memsz = MAP_SIZE },
		.names = {
			.sh_type = SHT_STRTAB,
			.sh_offset = offsetof(struct program, name_bytes),
			.sh_size = sizeof(NAMES),
		},
		.table = {
			.sh_name = head->flags & AS_DEBUG_FRAME ? sizeof("\0.eh_frame") : 1,
			.sh_type = SHT_PROGBITS,
			.sh_offset = offsetof(struct program, table_bytes),
			.sh_size = table.len,
		},
		.name_bytes = NAMES,
	};
	memcpy(program.table_bytes, table.data, table.len);
	fuzz_file(PROGRAM, (struct fg_str){ (const char *)&program, sizeof(program) });
}

/* Two bits of an address say that no code is there, and that the code is in no file. */
static bool find(void *program, uint64_t address, struct fg_binary **binary, uint64_t *offset)
{
	*binary = address >> 46 & 1 ? NULL : program;
	*offset = address % MAP_SIZE;
	return !(address >> 47 & 1);
}

static bool take(struct fg_str *rest, size_t len, struct fg_str *piece)
{
	if (rest->len < len)
		return false;
	*piece = (struct fg_str){ rest->data, len };
	*rest = fg_str_from(*rest, len);
	return true;
}

void fuzz_unwind(struct fg_str input)
{
	struct head head;
	struct fg_str piece, table;
	if (!take(&input, sizeof(head), &piece))
		return;
	memcpy(&head, piece.data, sizeof(head));
	uint64_t mask = head.registers | (uint64_t)(head.flags & ON_ARM64) << 32;
	if (!take(&input, head.table_size, &table) ||
	    !take(&input, sizeof(uint64_t) * __builtin_popcountll(mask), &piece))
		return;
	make_program(&head, table);

	static const struct fg_symbol_opts opts = { .threads = 1 };
	struct fg_binary_spec spec = { .kind = FG_BINARY_FILE, .path = fg_str(PROGRAM) };
	struct fg_binaries *binaries;
	struct fg_binary *program;
	fuzz_succeed(fg_binaries_new(&opts, &binaries));
	fuzz_succeed(fg_binaries_get(binaries, &spec, &program));
	struct fg_unwinder unwinder = { 0 };
	struct fg_snapshot snapshot = {
		.arch = head.flags & ON_ARM64 ? FG_ARCH_ARM64 : FG_ARCH_X86_64,
		.register_mask = mask,
		.registers = piece.data,
		.stack = input,
		.code_end = (uint64_t)1 << 48,
		.find = find,
		.context = program,
	};
	fuzz_succeed(fg_unwind(&unwinder, &snapshot));
	fuzz_succeed(fg_unwind_frameless(&unwinder, &snapshot, mask >> 48));
	fg_unwinder_release(&unwinder);
	fg_binaries_free(binaries);
}
