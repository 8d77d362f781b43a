/* The places where a file may be, in the order in which they are tried. */
#ifndef FG_SYMBOL_SEARCH_PATHS_H
#define FG_SYMBOL_SEARCH_PATHS_H

#include "base/intern.h"
#include "symbol/options.h"

/* Set the first two, and zero the rest. Running out of memory is remembered, as in a buffer. */
struct fg_paths {
	const struct fg_symbol_opts *opts;
	int64_t pid;

	struct fg_intern list;
	size_t tried;
	bool failed;
};

FG_PRINTF(2, 3) void fg_paths_add(struct fg_paths *paths, const char *format, ...);

/* In each --symfs: by the whole path, by its base name, and as fg_paths_add_cached does. */
void fg_paths_add_symfs(struct fg_paths *paths, struct fg_str path, struct fg_str build_id,
			const char *leaf);

/* In perf's ~/.debug, where `leaf` is "elf", "debug", "vdso" or "kallsyms". */
void fg_paths_add_cached(struct fg_paths *paths, struct fg_str build_id, const char *leaf);

/* An absolute path as the process sees it, if that still runs, and as this one does. */
void fg_paths_add_own(struct fg_paths *paths, struct fg_str path);

/* Each --symfs, then fg_paths_add_own. */
void fg_paths_add_everywhere(struct fg_paths *paths, struct fg_str path);

/* The same for the path that these four make. */
void fg_paths_add_joined(struct fg_paths *paths, const char *before, struct fg_str middle,
			 const char *after, struct fg_str last);

/* A relative `name` and its `ending` in the folder of the file that `neighbour` leads to. */
void fg_paths_add_beside(struct fg_paths *paths, struct fg_str neighbour, struct fg_str name,
			 const char *ending);

/* Where distributions put the debug file of a build id. */
void fg_paths_add_debug(struct fg_paths *paths, struct fg_str build_id);

/* The next that has not been tried, or NULL. It lasts until the release. */
const char *fg_paths_next(struct fg_paths *paths);

/* Gives `err`, or else the failure that was remembered. */
struct fg_error *fg_paths_release(struct fg_paths *paths, struct fg_error *err);

/* A path that a recording gave or that was guessed may be a device or a pipe. */
bool fg_is_regular_file(const char *path);

#endif
