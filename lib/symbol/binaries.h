/* From an address in a recording to frames. A binary is whatever names code: an ELF file, the
 * vdso, the kernel, one of its modules, or a process's JIT. Nothing is read until it is asked for,
 * and nothing twice. Every call but fg_binaries_check and _free may be made from any thread.
 *
 * A file that is missing, stale or damaged is no error: it gives no frames, and fg_binary_explain
 * says why. Errors are for shortages, for limits, and for files that the user named. */
#ifndef FG_SYMBOL_BINARIES_H
#define FG_SYMBOL_BINARIES_H

#include "symbol/options.h"

struct fg_binaries;
struct fg_binary;

enum fg_binary_kind {
	FG_BINARY_FILE, /* also "[vdso]" */
	FG_BINARY_KERNEL,
	FG_BINARY_MODULE,
	FG_BINARY_JIT, /* all of a process's anonymous code */
};

/* What a recording says of a binary. Leave empty what it does not say. */
struct fg_binary_spec {
	enum fg_binary_kind kind;
	struct fg_str path;	/* a module's may be "[name]"; a JIT's is that of its jitdump */
	struct fg_str build_id; /* raw bytes; zeros may pad it to 20 */
	int64_t pid;		/* a process that maps it, or 0 */
	struct fg_str release;	/* uname -r, to judge a kernel or vdso that has no build id by */
	bool foreign; /* of a device: our own file at its path will do only if a build id says so */

	/* For the kernel: a symbol such as "_text" and where it was, as each boot moves it. */
	struct fg_str anchor;
	uint64_t anchor_address;
	struct fg_binary *kernel; /* for a module: whose kallsyms to fall back on */
};

/* `opts` is copied, but what it points to must outlive the store. */
struct fg_error *fg_binaries_new(const struct fg_symbol_opts *opts, struct fg_binaries **binaries);
void fg_binaries_free(struct fg_binaries *binaries);

/* Call it after the last lookup, and before trusting any: an error if a file that gave frames was
 * written to meanwhile, or one that was prefetched failed to load. */
struct fg_error *fg_binaries_check(struct fg_binaries *binaries);

/* The same spec gives the same binary, which lasts as long as the store. This reads nothing. */
struct fg_error *fg_binaries_get(struct fg_binaries *binaries, const struct fg_binary_spec *spec,
				 struct fg_binary **binary);

/* Says that the binary will be resolved, so that its symbols load on a thread of their own
 * meanwhile. Costs next to nothing after the first call. */
void fg_binary_prefetch(struct fg_binary *binary);

/* Whether it was prefetched and is not loaded yet, so that resolving it would wait. */
bool fg_binary_is_loading(const struct fg_binary *binary);

struct fg_place {
	uint64_t address; /* in the process, or the kernel */
	uint64_t offset;  /* in the file: address - start + pgoff; for a module, address - start */
	uint32_t epoch;	  /* for a JIT: see fg_binary_epoch */
	bool returns; /* a return address: but in a JIT, the frames are those of the byte before */
};

/* Texts last as long as the store, and are empty if unknown. */
struct fg_location {
	struct fg_str function, file;
	uint64_t line;
	uint64_t symbol_address; /* as the file has it; 0 for an inlined function */
	bool inlined;
	bool guessed; /* a JIT map has other names for this address too */
};

struct fg_locations {
	struct fg_location *items;
	size_t count, capacity;
};

/* Replaces `frames` with those at `place`, outermost first; none if it has no symbol. */
struct fg_error *fg_binary_resolve(struct fg_binary *binary, const struct fg_place *place,
				   struct fg_locations *frames);

/* A frame in the text of perf script. */
struct fg_printed_frame {
	struct fg_str function;
	uint64_t address;
	uint64_t symbol_address; /* 0 if unknown */
	bool returns;
};

/* The same for such a frame; none if the file does not have that function there. */
struct fg_error *fg_binary_resolve_printed(struct fg_binary *binary,
					   const struct fg_printed_frame *frame,
					   struct fg_locations *frames);

/* A jitdump tells when code took the place of other code. What an address means holds for an
 * epoch, so a cache of addresses needs it in its key. `time` is in nanoseconds of CLOCK_MONOTONIC,
 * or UINT64_MAX if the recording has another clock. Without a jitdump, it is always 0. */
struct fg_error *fg_binary_epoch(struct fg_binary *binary, uint64_t time, uint32_t *epoch);

enum fg_binary_state {
	FG_BINARY_UNREAD,
	FG_BINARY_FOUND,
	FG_BINARY_STRIPPED, /* found, but with only the symbols that it exports */
	FG_BINARY_MISSING,
	FG_BINARY_STALE,      /* what was found is not what was recorded, and is not used */
	FG_BINARY_RESTRICTED, /* no permission, or kallsyms without addresses */
	FG_BINARY_DAMAGED,
};

enum fg_binary_state fg_binary_state(struct fg_binary *binary);

/* Appends what is wrong and what to do, as in "/bin/app has changed since it was recorded (its
 * build id differs): give the old one with --symfs". Appends nothing and is false if all is well.
 * A binary that was found may have something to say too, such as debug sections that are unread. */
bool fg_binary_explain(struct fg_binary *binary, struct fg_buf *text);

#endif
