/* chains-driver FILE: for each address on stdin that has a symbol, prints a line with the address
 * and its frames, innermost first, each as FILE:LINE and, if it is inlined, its name. */
#include <inttypes.h>
#include <stdio.h>

#include "symbol/binaries.h"
#include "symbol/binary/internal.h"

static void require(struct fg_error *err)
{
	if (!err)
		return;
	fprintf(stderr, "%s\n", fg_error_message(err));
	exit(2);
}

static void print(uint64_t address, const struct fg_locations *frames)
{
	printf("0x%" PRIx64, address);
	for (size_t i = frames->count; i--;) {
		const struct fg_location *frame = &frames->items[i];
		printf("\t%.*s:%" PRIu64, FG_SHOW(frame->file), frame->line);
		if (i)
			printf(" %s", frame->function.len ? frame->function.data : "??");
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	struct fg_symbol_opts opts = { .lines = true, .no_demangle = true };
	struct fg_binary_spec spec = { .kind = FG_BINARY_FILE, .path = fg_str(argv[argc - 1]) };
	struct fg_binaries *binaries;
	struct fg_binary *binary;
	require(fg_binaries_new(&opts, &binaries));
	require(fg_binaries_get(binaries, &spec, &binary));
	require(fg_binary_load(binary));
	struct fg_locations frames = { 0 };
	for (char line[32]; fgets(line, sizeof(line), stdin); frames.count = 0) {
		uint64_t address = strtoull(line, NULL, 16);
		require(fg_binary_resolve_address(binary, address, false, &frames));
		if (frames.count)
			print(address, &frames);
	}
	struct fg_buf trouble = { 0 };
	if (fg_binary_explain(binary, &trouble))
		fprintf(stderr, "%s\n", fg_buf_cstr(&trouble));
	fg_buf_release(&trouble);
	free(frames.items);
	fg_binaries_free(binaries);
	return 0;
}
