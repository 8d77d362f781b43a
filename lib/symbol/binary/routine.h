/* The machine code of a binary. These calls are for one thread at a time. */
#ifndef FG_SYMBOL_BINARY_ROUTINE_H
#define FG_SYMBOL_BINARY_ROUTINE_H

#include "symbol/binary/binary.h"
#include "symbol/unwind/arch.h"

/* A function as the linker or a JIT knows it, with all that was inlined into it. It lasts as long
 * as the store. Addresses are the file's own, as objdump shows them; a JIT's are the process's. */
struct fg_routine {
	struct fg_binary *binary; /* may be NULL */
	uint64_t start, size;	  /* the size is 0 if it is not known */
	struct fg_str build_id;
	struct fg_str bytes; /* of a JIT */
	uint64_t time;	     /* at which the JIT had it there */
};

/* A byte of an instruction. */
struct fg_routine_place {
	struct fg_routine routine;
	uint64_t address;
};

/* A return address gives the last byte of its call. */
struct fg_error *fg_binary_find_routine(struct fg_binary *binary, const struct fg_code_address *at,
					struct fg_routine_place *place);

/* The same for an address of which fg_binary_find_code has told. */
struct fg_routine_place fg_routine_in_jit(const struct fg_made_code *code, uint64_t address,
					  bool returns);

struct fg_routine_code {
	enum fg_arch arch;
	size_t count; /* the second is a cold part */
	struct fg_routine_part {
		uint64_t start;
		struct fg_str bytes;
	} parts[2];
};

/* If the code is not to be had, gives no part, and appends to `why` the cause and what to do. */
struct fg_error *fg_routine_read(const struct fg_routine *routine, struct fg_routine_code *code,
				 struct fg_buf *why);

/* Replaces `frames` with those at one of its addresses, outermost first; none without a symbol. */
struct fg_error *fg_routine_frames(const struct fg_routine *routine, uint64_t address,
				   struct fg_locations *frames);

/* Appends the name of the function at an address that its code refers to, if there is one, and sets
 * how far into it that is. A slot of the global offset table is named as what it points to. */
struct fg_error *fg_routine_name_address(const struct fg_routine *routine, uint64_t address,
					 struct fg_buf *name, uint64_t *offset);

/* See fg_binaries_check. */
struct fg_error *fg_routine_check(const struct fg_routine *routine);

#endif
