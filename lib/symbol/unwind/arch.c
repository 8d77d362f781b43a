#include "symbol/unwind/arch.h"

#include <elf.h>

enum {
	AX,
	DX,
	CX,
	BX,
	SI,
	DI,
	BP,
	SP,
	R8,
	R9,
	R10,
	R11,
	R12,
	R13,
	R14,
	R15,
	IP
};

#define NONE FG_NO_REGISTER
#define IN_ORDER                                                                                   \
	{                                                                                          \
		0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,  \
			23, 24, 25, 26, 27, 28, 29, 30, 31, 32                                     \
	}

static const struct fg_abi abis[] = {
	[FG_ARCH_X86_64] = {
		.machine = EM_X86_64,
		.pc = IP, .sp = SP, .fp = BP, .link = IP,
		.from_perf = { AX, BX, CX, DX, SI, DI, BP, SP, IP,
			       NONE, NONE, NONE, NONE, NONE, NONE, NONE, /* flags and segments */
			       R8, R9, R10, R11, R12, R13, R14, R15,
			       NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE },
		.sigreturn = { "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05", 9 }, /* mov $15,%rax; syscall */
		.context_offset = 40, /* ucontext_t's gregs */
		.context_count = 17,
		.context = { R8, R9, R10, R11, R12, R13, R14, R15, DI, SI, BP, BX, DX, AX, CX, SP, IP },
	},
	[FG_ARCH_ARM64] = {
		.machine = EM_AARCH64,
		.pc = 32, .sp = 31, .fp = 29, .link = 30,
		.signs_returns = true,
		.from_perf = IN_ORDER,
		.sigreturn = { "\x68\x11\x80\xd2\x01\x00\x00\xd4", 8 }, /* mov x8, #139; svc #0 */
		.context_offset = 128 + 184, /* a siginfo_t, then ucontext_t's regs */
		.context_count = 33,
		.context = IN_ORDER,
	},
};

const struct fg_abi *fg_abi_of(enum fg_arch arch)
{
	return &abis[arch];
}
