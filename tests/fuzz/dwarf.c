/* DWARF. An input is an ELF file, which is also its own package of split units and its own
 * supplement. */
#include "fuzz.h"
#include "symbol/binaries.h"
#include "symbol/binary/internal.h"

enum {
	FUNCTIONS_TRIED = 8,
	BYTES_TRIED = 96,
};

static void look_up(struct fg_binary *binary, uint64_t address)
{
	struct fg_locations frames = { 0 };
	fuzz_succeed(fg_binary_resolve_address(binary, address, false, &frames));
	for (size_t i = 0; i < frames.count; i++) {
		const struct fg_location *frame = &frames.items[i];
		fuzz_touch(frame->function);
		fuzz_touch(frame->file);
		fuzz_touch((struct fg_str){ frame->md5, frame->md5 ? 16 : 0 });
	}
	free(frames.items);
}

void fuzz_dwarf(struct fg_str input)
{
	static const struct fg_symbol_opts opts = { .lines = true,
						    .no_demangle = true,
						    .threads = 1 };
	struct fg_binary_spec spec = { .kind = FG_BINARY_FILE, .path = fg_str("/program") };
	fuzz_file("/program", input);
	fuzz_file("/program.dwp", input);
	fuzz_file("/shared", input);
	struct fg_binaries *binaries;
	struct fg_binary *binary;
	fuzz_succeed(fg_binaries_new(&opts, &binaries));
	fuzz_succeed(fg_binaries_get(binaries, &spec, &binary));
	struct fg_error *err = fg_binary_load(binary);
	const struct fg_symtab *functions = &binary->object.functions;
	for (size_t i = 0; !err && i < FG_MIN(functions->count, FUNCTIONS_TRIED); i++)
		for (uint64_t offset = 0; offset < BYTES_TRIED; offset += 7)
			look_up(binary, functions->items[i].start + offset);
	struct fg_buf trouble = { 0 };
	fg_binary_explain(binary, &trouble);
	fuzz_touch(fg_buf_str(&trouble));
	fg_buf_release(&trouble);
	fg_error_free(err);
	fg_binaries_free(binaries);
}
