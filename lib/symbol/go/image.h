/* An ELF file by its addresses, with pointers as they are once it is loaded there. */
#ifndef FG_SYMBOL_GO_IMAGE_H
#define FG_SYMBOL_GO_IMAGE_H

#include "symbol/elf/file.h"

/* Ready for use when zeroed. It borrows the file's bytes, and needs libelf only to be set up. */
struct fg_go_image {
	struct fg_str file;
	size_t word; /* a pointer's size; 0 if the file is not little-endian */
	struct fg_ranges segments;
	FG_ARRAY(struct fg_go_relocation) relocations;
};

/* Both are false when memory runs out. Most linkers put each pointer in its place, but lld leaves
 * that to the loader, and then the second is needed. */
bool fg_go_image_open(struct fg_go_image *image, Elf *elf);
bool fg_go_image_relocate(struct fg_go_image *image, Elf *elf);

void fg_go_image_release(struct fg_go_image *image);

/* From `address` to the end of its segment; empty if the file has nothing there. */
struct fg_str fg_go_image_bytes(const struct fg_go_image *image, uint64_t address);

/* Pointer `index` of those at `address`, or 0. */
uint64_t fg_go_image_word(const struct fg_go_image *image, uint64_t address, uint64_t index);

/* The number of `size` bytes at an offset, or 0 if that is past the end. */
static inline uint64_t fg_go_number(struct fg_str bytes, uint64_t offset, size_t size)
{
	uint64_t number = 0;
	if (offset < bytes.len && size <= bytes.len - offset)
		memcpy(&number, bytes.data + offset, size);
	return number;
}

#endif
