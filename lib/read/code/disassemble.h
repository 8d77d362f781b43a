/* A routine's bytes as instructions, each with its frames and the names of what it refers to. */
#ifndef FG_READ_CODE_DISASSEMBLE_H
#define FG_READ_CODE_DISASSEMBLE_H

#include "read/code/state.h"

/* The `disassemble` of an fg_code. */
struct fg_error *fg_disassemble(struct fg_code_reader *reader, uint32_t routine,
				const uint64_t *sampled, size_t count,
				struct fg_disassembly *disassembly);

#endif
