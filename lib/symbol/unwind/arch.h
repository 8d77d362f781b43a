/* What unwinding must know of a processor. Registers go by their numbers in DWARF. */
#ifndef FG_SYMBOL_UNWIND_ARCH_H
#define FG_SYMBOL_UNWIND_ARCH_H

#include "base/str.h"

enum fg_arch {
	FG_ARCH_X86_64,
	FG_ARCH_ARM64,
};

enum {
	FG_REGISTER_COUNT = 33,
	FG_NO_REGISTER = 0xff,
};

struct fg_abi {
	unsigned machine; /* ELF's number for it */
	uint8_t pc, sp, fp;
	uint8_t link;	    /* holds the return address; `pc` where a call pushes that instead */
	bool signs_returns; /* in the bits above those of an address */
	uint8_t from_perf[FG_REGISTER_COUNT]; /* by bit of perf's register mask */

	/* The code that a signal handler returns to, and the registers that lie above the stack
	 * pointer there. */
	struct fg_str sigreturn;
	unsigned context_offset, context_count;
	uint8_t context[FG_REGISTER_COUNT];
};

const struct fg_abi *fg_abi_of(enum fg_arch arch);

#endif
