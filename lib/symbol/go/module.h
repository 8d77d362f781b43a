/* Where a Go program's tables are. The runtime finds them through its `moduledata`, and so do we,
 * since an external linker may merge .gopclntab into another section. */
#ifndef FG_SYMBOL_GO_MODULE_H
#define FG_SYMBOL_GO_MODULE_H

#include "symbol/go/image.h"

/* By the first version of Go that has it. */
enum fg_go_layout {
	FG_GO_NONE,
	FG_GO_1_16,
	FG_GO_1_18, /* has offsets in place of pointers */
	FG_GO_1_20, /* has each function's first line, and smaller records of inlined calls */
};

struct fg_go_module {
	enum fg_go_layout layout;
	unsigned quantum; /* the unit of an instruction's length */
	uint64_t function_count;

	struct fg_str names, files; /* texts, each of which ends in a NUL */
	struct fg_str units;	    /* for each package's files, their offsets in `files` */
	struct fg_str values;	    /* tables of a value by address */
	struct fg_str functions; /* a list of each one's entry and offset, and then their records */

	uint64_t functions_address;
	uint64_t text, end;	/* of the Go code */
	uint64_t function_data; /* what a record's offsets of data count from */
};

/* Sets `*module` and is true if `elf`, of which `image` is, has one in a layout that we know. */
bool fg_go_module_find(const struct fg_go_image *image, Elf *elf, struct fg_go_module *module);

/* The address of function `index`, or for `function_count` the end of the last. */
uint64_t fg_go_module_entry(const struct fg_go_module *module, const struct fg_go_image *image,
			    uint64_t index);

/* The size of each number in the list of functions. */
static inline size_t fg_go_entry_size(const struct fg_go_module *module,
				      const struct fg_go_image *image)
{
	return module->layout == FG_GO_1_16 ? image->word : sizeof(uint32_t);
}

#endif
