/* A binary from the inside, for lib/symbol alone. */
#ifndef FG_SYMBOL_BINARY_INTERNAL_H
#define FG_SYMBOL_BINARY_INTERNAL_H

#include <pthread.h>

#include "base/intern.h"
#include "symbol/binary/binary.h"
#include "symbol/binary/pins.h"
#include "symbol/code/tables.h"
#include "symbol/dwarf/debug-info.h"
#include "symbol/jit/search.h"
#include "symbol/kernel/kernel.h"
#include "symbol/unwind/rules.h"

struct fg_binary {
	struct fg_binaries *store;
	const struct fg_symbol_opts *opts;
	struct fg_binary_spec spec;
	atomic_bool prefetched;
	struct fg_binary *next_queued;

	/* Of a live recording. */
	struct fg_pins *pins;
	struct fg_pin pin;
	struct fg_binary *successor; /* the same file after a write; under the store's lock */
	atomic_bool overwritten;     /* since it was loaded, so it is read no more */

	/* These are written once, and need no lock after `loaded` is set. */
	pthread_mutex_t load_lock;
	atomic_bool loaded;
	struct fg_error *failure;
	struct fg_trouble trouble;
	struct fg_object object;
	struct fg_str pinned_image; /* the bytes of the image, if that came from the pin */
	uint64_t fingerprint;	    /* of those */
	bool unverified;
	int64_t debug_written; /* when the file that has its lines was */
	uint64_t vmlinux_shift;
	struct fg_kernel_names kallsyms;

	/* Of a kernel, read for the first of its modules under `load_lock`. */
	const struct fg_kernel_names *module_names;
	struct fg_kernel_names second_kallsyms;

	pthread_mutex_t debug_lock; /* held while the next is set */
	struct fg_debug_info *_Atomic debug;

	pthread_mutex_t resolve_lock;
	struct fg_jit_file jit_map, jit_dump; /* as they grow, they may change `trouble` too */
	struct fg_intern raw_names;	      /* by where they lie, so that none is hashed twice */
	FG_ARRAY(struct fg_str) names;	      /* as shown, by id in `raw_names` */
	struct fg_arena name_arena;
	struct fg_buf scratch;

	struct fg_code_tables code_tables; /* for routine.h */

	pthread_mutex_t rules_lock;
	struct fg_rules *rules;

	atomic_bool untimed; /* a sample without a usable time met an address that was reused */
};

/* Finds the binary's files and reads its symbols, unless that was done. */
struct fg_error *fg_binary_load(struct fg_binary *binary);

/* The same, and opens its DWARF. A failure is left for the next caller to meet. */
void fg_binary_warm(struct fg_binary *binary);

/* Demangles `name`, once for each distinct one. Needs `resolve_lock`. */
struct fg_error *fg_binary_show_name(struct fg_binary *binary, struct fg_str *name, bool stub);

/* Whether a live recording's loaded file is no longer what it was. */
bool fg_binary_is_overwritten(struct fg_binary *binary);

/* The address whose frames count: for most return addresses, the byte before. */
uint64_t fg_step_back(const struct fg_symtab *table, uint64_t address, bool returns);

/* Adds the frames at one of the loaded object's own addresses to `frames`, which is empty. */
struct fg_error *fg_binary_resolve_address(struct fg_binary *binary, uint64_t address, bool returns,
					   struct fg_locations *frames);

/* Sets `*names` to a kernel's kallsyms that knows its modules, which may be empty. */
struct fg_error *fg_binary_module_names(struct fg_binary *kernel,
					const struct fg_kernel_names **names);

/* Leaves `*rule` alone for a binary that is no file. */
struct fg_error *fg_binary_rule(struct fg_binary *binary, const struct fg_abi *abi, uint64_t offset,
				const struct fg_rule **rule);

/* The part of fg_binary_load for a JIT. */
struct fg_error *fg_binary_load_jit(struct fg_binary *binary);

/* Whether a JIT may have rules. This reads nothing. */
bool fg_binary_may_have_jitdump(const struct fg_binary *binary);

/* The rule at `address` in that code. Leaves `*rule` alone if its jitdump gave none. */
struct fg_error *fg_binary_code_rule(const struct fg_made_code *code, const struct fg_abi *abi,
				     uint64_t address, const struct fg_rule **rule);

/* See fg_binaries_check. */
struct fg_error *fg_binary_check(struct fg_binary *binary);

void fg_binary_free(struct fg_binary *binary);

#endif
