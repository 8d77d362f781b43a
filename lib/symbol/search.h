/* Finds the ELF files that belong to a binary, and refuses those of any other build. */
#ifndef FG_SYMBOL_SEARCH_H
#define FG_SYMBOL_SEARCH_H

#include "symbol/trouble.h"

enum fg_role {
	FG_ROLE_IMAGE,	 /* has the code */
	FG_ROLE_SYMBOLS, /* has .symtab */
	FG_ROLE_DEBUG,	 /* has .debug_info */
	FG_ROLE_FRAMES,	 /* has .debug_frame */
	FG_ROLE_COUNT,
};

/* The path of the first file found for each role, or NULL. */
struct fg_files {
	char *paths[FG_ROLE_COUNT];
};

/* For the kernel this looks for vmlinux. */
struct fg_error *fg_search(const struct fg_symbol_opts *opts, const struct fg_binary_spec *spec,
			   struct fg_files *files, struct fg_trouble *trouble);
void fg_files_release(struct fg_files *files);

#endif
