/* What can be asked of one binary of a store (symbol/binaries.h), from any thread. */
#ifndef FG_SYMBOL_BINARY_BINARY_H
#define FG_SYMBOL_BINARY_BINARY_H

#include "symbol/spec.h"

/* An instruction, by each of the numbers that some kind of binary knows it by. */
struct fg_code_address {
	uint64_t address; /* in the process, or the kernel */
	uint64_t offset;  /* in the file: address - start + pgoff; for a module, address - start */
	bool from_base;	  /* `offset` is from a file's first segment in memory, as Firefox has it */
	bool returns;	  /* a return address: the frames are those of the byte before */
	bool without_lines; /* they need not be looked up, whatever the options say */
};

/* Replaces `frames` with those at `at`, outermost first; none if it has no symbol, or is a JIT. */
struct fg_error *fg_binary_resolve(struct fg_binary *binary, const struct fg_code_address *at,
				   struct fg_locations *frames);

/* Does the slow part of that ahead of time, if the binary's DWARF is open. A failure is left for
 * fg_binary_resolve to meet. */
void fg_binary_prepare(struct fg_binary *binary, const struct fg_code_address *at);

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

/* Code that a JIT made. Texts last as long as the store. */
struct fg_made_code {
	struct fg_binary *owner; /* the JIT that names it, perhaps a parent; NULL if none does */
	struct fg_location location;
	uint64_t size;
	struct fg_str eh_frame;
	struct fg_str bytes; /* as far as a jitdump has them, if the options want `code` */
	uint64_t from, to;   /* the times, both included, for which this is the answer */
};

/* What was at an address of a JIT. `time` is in nanoseconds of CLOCK_MONOTONIC, or UINT64_MAX if
 * the recording has another clock. */
struct fg_error *fg_binary_find_code(struct fg_binary *binary, uint64_t address, uint64_t time,
				     struct fg_made_code *found);

/* In an `ongoing` recording, reads all that a JIT had written by `since` (fg_clock_ns); UINT64_MAX
 * reads it for the last time. Answers of the above hold while `*version` stays the same. */
struct fg_error *fg_binary_follow(struct fg_binary *binary, uint64_t since, uint64_t *version);

enum fg_binary_state fg_binary_state(struct fg_binary *binary);

/* Whether it was taken on trust from a file that has not the recorded inode. */
bool fg_binary_is_unverified(const struct fg_binary *binary);

/* Appends what is wrong and what to do, as in "/bin/app has changed since it was recorded (its
 * build id differs): give the old one with --symfs". Appends nothing and is false if all is well.
 * A binary that was found may have something to say too, such as debug sections that are unread. */
bool fg_binary_explain(struct fg_binary *binary, struct fg_buf *text);

#endif
