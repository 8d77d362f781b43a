/* Where a process's map and jitdump are looked for, again and again while it may be writing them.
 */
#ifndef FG_SYMBOL_JIT_SEARCH_H
#define FG_SYMBOL_JIT_SEARCH_H

#include "symbol/jit/read.h"
#include "symbol/search/paths.h"
#include "symbol/spec.h"

/* Ready for use when zeroed. */
struct fg_jit_file {
	struct fg_jit jit;

	struct fg_paths paths; /* where it may be; empty unless it is followed */
	struct fg_jit_progress progress;
	uint64_t last_look;
	bool has_folder;
	int folder; /* in the process's container, which may be gone before the file is complete */
};

/* Look for the process's files, which are followed if the recording is `ongoing`. Only one that the
 * user named gives an error. */
struct fg_error *fg_jit_load_map(struct fg_jit_file *file, const struct fg_symbol_opts *opts,
				 const struct fg_binary_spec *spec, struct fg_trouble *trouble);
struct fg_error *fg_jit_load_dump(struct fg_jit_file *file, const struct fg_symbol_opts *opts,
				  const struct fg_binary_spec *spec, struct fg_trouble *trouble);

/* Reads what is new in a followed file, unless it was looked at after `since` (fg_clock_ns). With
 * UINT64_MAX, that is the last look. */
struct fg_error *fg_jit_follow(struct fg_jit_file *file, uint64_t since,
			       struct fg_trouble *trouble);

void fg_jit_file_release(struct fg_jit_file *file);

#endif
