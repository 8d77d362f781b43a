/* What this folder asks of libelf. A NULL handle has no sections. */
#ifndef FG_SYMBOL_ELF_FILE_H
#define FG_SYMBOL_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "symbol/tables/ranges.h"

/* Empty if there is none. */
struct fg_str fg_elf_build_id(Elf *elf);

/* The whole file; empty if `elf` is NULL. */
struct fg_str fg_elf_bytes(Elf *elf);

/* The name of a section, or "", and its header. */
const char *fg_elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);

/* "info" for ".debug_info" and ".zdebug_info"; empty for a section of another kind. */
struct fg_str fg_elf_debug_part(const char *section);

/* The section of this name that has content, or NULL. ".debug_x" also finds ".zdebug_x". */
Elf_Scn *fg_elf_section(Elf *elf, const char *name, GElf_Shdr *header);
bool fg_elf_has(Elf *elf, const char *section);

/* False for a separate debug file, whose code is left out. */
bool fg_elf_has_code(Elf *elf);

/* Adds ranges of file offsets, each with its first address as the value, and finishes them. False
 * when memory runs out. */
bool fg_elf_segments(Elf *elf, struct fg_ranges *segments);

#endif
