/* Go's table of functions. An input is an ELF file. */
#include "fuzz.h"
#include "symbol/elf/open.h"
#include "symbol/elf/watch.h"
#include "symbol/go/table.h"

enum {
	FUNCTIONS_TRIED = 16,
	BYTES_TRIED = 64,
};

static void look_up(const struct fg_go_table *table, uint64_t address)
{
	static const struct fg_symbol_opts opts = { .lines = true };
	struct fg_locations frames = { 0 };
	struct fg_go_frame frame;
	fg_go_table_frame(table, address, &frame);
	fuzz_require(FG_EXTEND(&frames, 1), "no memory");
	fuzz_succeed(fg_go_table_expand(table, &opts, address, &frames));
	for (size_t i = 0; i < frames.count; i++) {
		fuzz_touch(frames.items[i].function);
		fuzz_touch(frames.items[i].file);
	}
	free(frames.items);
}

static struct fg_error *read_table(void *context)
{
	(void)context;
	Elf *elf = fg_elf_open(FUZZ_INPUT);
	struct fg_go_table *table = NULL;
	struct fg_symtab functions = { 0 };
	fuzz_succeed(fg_go_table_open(elf, &table));
	if (table)
		fuzz_succeed(fg_go_table_add_functions(table, &functions));
	for (size_t i = 0; i < FG_MIN(functions.count, FUNCTIONS_TRIED); i++) {
		fuzz_touch(fg_symtab_name(&functions.items[i]));
		for (uint64_t offset = 0; offset < BYTES_TRIED; offset += 5)
			look_up(table, functions.items[i].start + offset);
	}
	fg_symtab_release(&functions);
	fg_go_table_free(table);
	fg_elf_close(elf);
	return NULL;
}

void fuzz_go(struct fg_str input)
{
	fuzz_file(FUZZ_INPUT, input);
	fg_error_free(fg_watch(read_table, NULL));
}
