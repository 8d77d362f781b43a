// Never run: tests make up stacks that pass through it. Each label after a call is the address that
// the call returns to.
	.macro function name
	.globl \name
	.type \name, %function
\name:
	.endm

	.text
	function _start
	.cfi_startproc
	.cfi_undefined x30
	bl signed
in_start:
	nop
	.cfi_endproc
	.size _start, . - _start

// Signs its return address, and keeps its frame record below 32 bytes of its own.
	function signed
	.cfi_startproc
	hint #25 // paciasp
	.cfi_negate_ra_state
	stp x29, x30, [sp, #-48]!
	.cfi_def_cfa_offset 48
	.cfi_offset x29, -48
	.cfi_offset x30, -40
saved:
	nop
	mov x29, sp
framed:
	bl leaf
in_signed:
	nop
	.cfi_endproc
	.size signed, . - signed

	function leaf
	.cfi_startproc
	nop
	ret
	.cfi_endproc
	.size leaf, . - leaf

// Has a frame record, and no rule.
	function bare
	stp x29, x30, [sp, #-64]!
	mov x29, sp
	bl imported
in_bare:
	nop
	.size bare, . - bare

// As in the vdso, which has no rule for it either.
	nop
	function sigreturn
	mov x8, #139
	svc #0
	.size sigreturn, . - sigreturn
