# Never run: x86-64 that a disassembler may misread. Labels that begin with "at_" get samples.
	.macro function name
	.globl \name
	.type \name, @function
\name:
	.endm

	.file 1 "odd.c"
	.text

# AVX-512 that capstone 4 lacks, or reads with a vector register for %rdx, and what it knows.
	function vectors
	.loc 1 1
	kmovd %k1, %eax
at_compare:
	vpcmpeqb 0x20(%rdi,%rsi,4), %ymm16, %k1
	vpternlogd $0xfe, 0x1234(%rip), %ymm18, %ymm19
	vpxorq -0x40(%rdi,%rdx), %ymm17, %ymm17
	vaddph (%rax), %zmm1, %zmm2
	gf2p8affineqb $1, 8(%rsp), %xmm9
	serialize
	vpgatherdd %ymm2, (%rax,%ymm1,4), %ymm0
	vzeroupper
	ret
	.size vectors, . - vectors

# Data that reads as "nop; movabs", of which the second would swallow what follows.
	.macro data_then label
	jmp *%rax
	.byte 0x90, 0x48, 0xb8
\label:
	.endm
	.macro nine_bytes_on
	addl $1, %ecx
	addl $2, %ecx
	addl $3, %ecx
	ret
	.endm

	function by_sample
	.loc 1 2
	data_then at_resumed
	nine_bytes_on
	.size by_sample, . - by_sample

	function by_line
	.loc 1 3
	data_then 1
	.loc 1 4
	nine_bytes_on
	.size by_line, . - by_line

	function by_jump
	.loc 1 5
	je 1f
	data_then 1
	nine_bytes_on
	.size by_jump, . - by_jump

# 0x06 is no instruction, and nothing tells where the next begins.
	function invalid
	.loc 1 6
	nop
at_invalid:
	.byte 0x06, 0x90, 0x90
	.loc 1 7
	ret
	.size invalid, . - invalid

	function waits
	.loc 1 8
	syscall
at_returned:
	ret
	.size waits, . - waits
