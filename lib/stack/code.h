/* The machine code behind frames, for whoever asks a reader for it (stack/input.h).
 *
 * The innermost frame at each address is then a twin (fg_intern_twin) of the usual one. Stacks read
 * the same and pass through any transform, while their frames' ids still tell the instructions. */
#ifndef FG_STACK_CODE_H
#define FG_STACK_CODE_H

#include "base/intern.h"

/* The frames of an instruction: its routine, then each call that was inlined down to it. */
struct fg_code_frames {
	const uint32_t *ids; /* equal frames have the same pointer */
	uint32_t depth;
};

/* A routine is a function as the linker or a JIT knows it, with its cold part. */
struct fg_code_place {
	struct fg_code_frames frames; /* none if the frame is no twin */
	uint32_t routine;
	bool cold;
	uint64_t address; /* of some byte of the instruction, as objdump numbers it */
};

struct fg_instruction {
	uint64_t address;
	uint64_t target;	      /* of a direct call or jump, or 0 */
	struct fg_str text;	      /* "callq 1030 <puts@plt>", or ".byte 0x62,0xf1" */
	struct fg_str callee;	      /* what it calls, or leaves for by a jump; empty if unknown */
	struct fg_code_frames frames; /* none in code without a symbol */
	uint32_t size;
	bool undecoded, system_call;
	bool jumps_within, jumped_to; /* its routine */
	bool jumps_back;	      /* to an earlier place in the disassembly */
	bool cold;
};

/* Release it with free(instructions.items). Texts last as long as the fg_code. */
struct fg_disassembly {
	/* By address, but the cold part last. Without any, `why_not` gives the cause and remedy. */
	FG_ARRAY(struct fg_instruction) instructions;
	struct fg_str why_not;
};

/* The instruction that has a byte at `address`, or FG_NONE. */
uint32_t fg_instruction_at(const struct fg_disassembly *disassembly, uint64_t address);

/* Zero it. The reader sets it up with the first recording, whose files it keeps open. */
struct fg_code {
	FG_ARRAY(struct fg_code_place) places; /* by frame */
	uint32_t routine_count;

	struct fg_code_reader *reader;
	/* `sampled` are addresses that the processor was at, so that instructions begin there. New
	 * frames are added to the names. */
	struct fg_error *(*disassemble)(struct fg_code_reader *reader, uint32_t routine,
					const uint64_t *sampled, size_t count,
					struct fg_disassembly *disassembly);
	void (*free)(struct fg_code_reader *reader);
};

/* NULL for a frame that is no twin. */
static inline const struct fg_code_place *fg_code_place(const struct fg_code *code, uint32_t frame)
{
	return frame < code->places.count && code->places.items[frame].frames.depth
		       ? &code->places.items[frame]
		       : NULL;
}

void fg_code_release(struct fg_code *code);

#endif
