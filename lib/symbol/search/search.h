/* Finds the ELF files that belong to a binary, and refuses those of any other build. */
#ifndef FG_SYMBOL_SEARCH_SEARCH_H
#define FG_SYMBOL_SEARCH_SEARCH_H

#include "symbol/elf/open.h"
#include "symbol/trouble.h"

enum fg_role {
	FG_ROLE_IMAGE,	  /* has the code */
	FG_ROLE_EH_FRAME, /* the same file, for the unwinder */
	FG_ROLE_SYMBOLS,  /* has .symtab */
	FG_ROLE_DEBUG,	  /* has .debug_info */
	FG_ROLE_DEBUG_FRAME,
	FG_ROLE_COUNT,
};

/* The first file found for each role, or NULL. All are opened at once, though some are read late or
 * never: by then a path may lead to another build, or into a process that has ended. */
struct fg_files {
	Elf *handles[FG_ROLE_COUNT];
	char *debug_path;
};

/* For the kernel this looks for vmlinux. */
struct fg_error *fg_search(const struct fg_symbol_opts *opts, const struct fg_binary_spec *spec,
			   struct fg_files *files, struct fg_trouble *trouble);

/* See fg_elf_check. */
struct fg_error *fg_files_check(const struct fg_files *files);

void fg_files_release(struct fg_files *files);

#endif
