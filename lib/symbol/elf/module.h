/* A kernel module is a relocatable file: its code has no addresses until it is loaded. */
#ifndef FG_SYMBOL_ELF_MODULE_H
#define FG_SYMBOL_ELF_MODULE_H

#include "symbol/elf/file.h"

/* What fg_module_relocate adds to each address of code. Far below it lies all that is not placed,
 * and address 0, which DWARF's readers take for code that was dropped. */
#define FG_MODULE_START ((uint64_t)1 << 30)

bool fg_is_module(Elf *elf);

/* Call it for each section in order, with an `*end` that is 0 at first. If the section is code that
 * stays loaded, sets `*start` to how far into the module the kernel puts it. */
bool fg_module_place(const GElf_Shdr *header, const char *name, uint64_t *end, uint64_t *start);

/* Fills in the addresses and offsets that `bytes`, the expanded content of a debug section, leaves
 * open. False when memory runs out. */
bool fg_module_relocate(Elf *elf, Elf_Scn *section, struct fg_str bytes);

#endif
