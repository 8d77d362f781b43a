/* From a thread's registers and a copy of the top of its stack to its callers. */
#ifndef FG_SYMBOL_UNWIND_UNWIND_H
#define FG_SYMBOL_UNWIND_UNWIND_H

#include "symbol/binary/binary.h"

#include "symbol/unwind/arch.h"

/* A sample as perf took it. Nothing in it need be aligned. */
struct fg_snapshot {
	enum fg_arch arch;
	uint64_t register_mask; /* perf's sample_regs_user */
	const void *registers;	/* 8 bytes for each bit of the mask */
	struct fg_str stack;	/* from the stack pointer up: the dyn_size bytes that are real */
	uint64_t code_end;	/* no code lies past it, which tells how wide an address is */
	uint64_t time;		/* as for fg_binary_find_code */
	uint64_t jit_version;	/* of its process's JIT, from fg_binary_follow */

	/* Says whether code is mapped at `address`. If so, sets `*offset` as in struct
	 * fg_code_address, and `*binary`, which may be NULL. */
	bool (*find)(void *context, uint64_t address, struct fg_binary **binary, uint64_t *offset);
	void *context;
};

enum fg_unwind_end {
	FG_UNWIND_COMPLETE,    /* the outermost frame says that it is */
	FG_UNWIND_STACK_SHORT, /* the copy ended first: record with a larger one */
	FG_UNWIND_NO_RULE,     /* the last frame has neither a rule nor a frame pointer */
	FG_UNWIND_LOST,	       /* a rule or a frame pointer led to no code, or to no progress */
};

/* One for each thread, so that rules it has seen need no lock. Ready for use when zeroed, and for
 * the binaries of one store. */
struct fg_unwinder {
	/* The result, leaf first. As in perf script, a caller's address is that of the last byte of
	 * its call, so resolve it without `returns`. */
	FG_ARRAY(uint64_t) addresses;
	enum fg_unwind_end end;

	struct fg_rule_cache *rules;
};

/* Gives no address if the snapshot lacks the program counter or the stack pointer. */
struct fg_error *fg_unwind(struct fg_unwinder *unwinder, const struct fg_snapshot *snapshot);

/* Gives `pc`, and then the callers that a chain of frame pointers from there skips: up to the first
 * that has set that pointer, as far as the snapshot tells. A link register alone may do. */
struct fg_error *fg_unwind_frameless(struct fg_unwinder *unwinder,
				     const struct fg_snapshot *snapshot, uint64_t pc);

void fg_unwinder_release(struct fg_unwinder *unwinder);

#endif
