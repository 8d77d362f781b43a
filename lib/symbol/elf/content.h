/* What a debug section holds, once it is expanded. libelf could expand zlib, but at a third of the
 * speed, for one thread at a time, and not zstd. */
#ifndef FG_SYMBOL_ELF_CONTENT_H
#define FG_SYMBOL_ELF_CONTENT_H

#include "symbol/elf/file.h"

/* Release it with free(content.memory). */
struct fg_elf_content {
	struct fg_str bytes; /* as stored, until they are expanded */
	uint32_t method;     /* of compression, or 0 */
	uint64_t size;	     /* when expanded */
	char *memory;
	bool damaged;
};

/* Empty if `section` is NULL. It borrows from the handle. */
struct fg_elf_content fg_elf_content(Elf *elf, Elf_Scn *section);

/* May run on any thread. Damage leaves the content empty. False when memory runs out. */
bool fg_elf_content_expand(struct fg_elf_content *content);

/* For call frame information, which libdw reads: a handle on .debug_frame alone, or NULL. It needs
 * `*memory`, which the caller frees after it. Call this under fg_watch. */
Dwarf *fg_elf_debug_frame(Elf *elf, char **memory);

#endif
