/* What can be asked of one binary of a store (symbol/binaries.h), from any thread. */
#ifndef FG_SYMBOL_BINARY_BINARY_H
#define FG_SYMBOL_BINARY_BINARY_H

#include "symbol/spec.h"

/* Whether it was prefetched and is not loaded yet, so that resolving it would wait. */
bool fg_binary_is_loading(const struct fg_binary *binary);

/* An instruction, by each of the numbers that some kind of binary knows it by. */
struct fg_code_address {
	uint64_t address; /* in the process, or the kernel */
	uint64_t offset;  /* in the file: address - start + pgoff; for a module, address - start */
	uint32_t epoch;	  /* for a JIT: see fg_binary_epoch */
	bool returns; /* a return address: but in a JIT, the frames are those of the byte before */
};

/* Replaces `frames` with those at `at`, outermost first; none if it has no symbol. */
struct fg_error *fg_binary_resolve(struct fg_binary *binary, const struct fg_code_address *at,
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

enum fg_binary_state fg_binary_state(struct fg_binary *binary);

/* Whether it was taken on trust from a file that has not the recorded inode. */
bool fg_binary_is_unverified(const struct fg_binary *binary);

/* Appends what is wrong and what to do, as in "/bin/app has changed since it was recorded (its
 * build id differs): give the old one with --symfs". Appends nothing and is false if all is well.
 * A binary that was found may have something to say too, such as debug sections that are unread. */
bool fg_binary_explain(struct fg_binary *binary, struct fg_buf *text);

#endif
