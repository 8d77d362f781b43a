/* Where symbols come from, and how much is wanted of them. Zero is each one's default. */
#ifndef FG_SYMBOL_OPTIONS_H
#define FG_SYMBOL_OPTIONS_H

#include "base/memory.h"

struct fg_perf_map {
	int64_t pid;
	const char *path;
};

struct fg_symbol_opts {
	FG_ARRAY(const char *) symfs;
	const struct fg_unpacked
		*unpacked; /* of those that are tarballs; fg_binaries_new sets it */
	FG_ARRAY(struct fg_perf_map) perf_maps;
	const char *kallsyms, *vmlinux;
	bool debuginfod;
	bool no_inline, no_demangle;
	bool signatures; /* C++ names keep their parameters */
	bool lines;
	struct fg_str focus; /* these two narrow down where lines are needed; see stack/input.h */
	bool focus_is_whole;
	bool code; /* will be disassembled, so a jitdump's is kept */
	bool live; /* the recording is being made here and now, so open binaries as they are mapped
		    */
	bool ongoing;	  /* its processes may still be writing their maps and jitdumps */
	unsigned threads; /* with 1, nothing is loaded in the background */
};

static inline bool fg_wants_dwarf(const struct fg_symbol_opts *opts)
{
	return !opts->no_inline || opts->lines;
}

#endif
