/* One machine instruction as text, through capstone, which is loaded with the first decoder. */
#ifndef FG_SYMBOL_CODE_DECODER_H
#define FG_SYMBOL_CODE_DECODER_H

#include "base/memory.h"
#include "symbol/unwind/arch.h"

enum fg_flow {
	FG_FLOW_ON,
	FG_FLOW_CALL,
	FG_FLOW_SYSTEM_CALL,
	FG_FLOW_BRANCH, /* if a condition holds */
	FG_FLOW_JUMP,
	FG_FLOW_END, /* a return or a trap */
};

/* Its texts last until the next instruction is decoded. */
struct fg_decoded {
	size_t size;		/* 0 if not even that is known */
	struct fg_str mnemonic; /* empty if it could not be decoded */
	struct fg_str operands; /* without the `target` */
	enum fg_flow flow;
	uint64_t target; /* of a direct call or jump, or 0 */
	uint64_t
		reference; /* the address of an operand that is relative to the instruction, or 0 */
};

struct fg_decoder;

struct fg_error *fg_decoder_new(enum fg_arch arch, struct fg_decoder **result);
void fg_decoder_free(struct fg_decoder *decoder);

/* `code` is not empty, and lies at `address`. x86-64 is written in AT&T's syntax, as by perf. */
struct fg_decoded fg_decode(struct fg_decoder *decoder, struct fg_str code, uint64_t address);

#endif
