/* From an address in a recording to frames. A binary is whatever names code: an ELF file, the
 * vdso, the kernel, one of its modules, or a process's JIT. Nothing is read until it is asked for,
 * and nothing twice. Every call but fg_binaries_check and _free may be made from any thread.
 *
 * A file that is missing, stale or damaged is no error: it gives no frames, and fg_binary_explain
 * says why. Errors are for shortages, for limits, and for files that the user named. */
#ifndef FG_SYMBOL_BINARIES_H
#define FG_SYMBOL_BINARIES_H

#include "symbol/binary/binary.h"

struct fg_binaries;

/* `opts` is copied, but what it points to must outlive the store. */
struct fg_error *fg_binaries_new(const struct fg_symbol_opts *opts, struct fg_binaries **binaries);
void fg_binaries_free(struct fg_binaries *binaries);

/* Call it after the last lookup, and before trusting any: an error if a file that gave frames was
 * written to meanwhile, or one that was prefetched failed to load. */
struct fg_error *fg_binaries_check(struct fg_binaries *binaries);

/* The same spec gives the same binary, which lasts as long as the store. This reads nothing. */
struct fg_error *fg_binaries_get(struct fg_binaries *binaries, const struct fg_binary_spec *spec,
				 struct fg_binary **binary);

/* For a live recording: opens the file of a mapping that was just seen, to be read later. If the
 * file has been written to since an earlier mapping, it is a new binary from this `sequence` on. */
struct fg_error *fg_binaries_pin(struct fg_binaries *binaries, const struct fg_binary_spec *spec,
				 const struct fg_mapper *mapper);

/* Says that the binary will be resolved, so that its symbols load on a thread of their own
 * meanwhile. Costs next to nothing after the first call. */
void fg_binary_prefetch(struct fg_binary *binary);

/* Whether resolving one that was prefetched might still have to wait. */
bool fg_binaries_are_loading(const struct fg_binaries *binaries);

#endif
