/* Call frame information, reduced to what a step of unwinding needs. */
#ifndef FG_SYMBOL_UNWIND_RULES_H
#define FG_SYMBOL_UNWIND_RULES_H

#include "symbol/elf/object.h"
#include "symbol/unwind/arch.h"

/* Bases of a recipe, beside the registers. */
enum {
	FG_BASE_CFA = FG_REGISTER_COUNT, /* the caller's stack pointer, before its call */
	FG_BASE_EXPRESSION,
};

/* target = base + offset, or the word that is there. */
struct fg_recipe {
	uint8_t target, base;
	bool load;
	uint8_t op_count;
	int32_t offset;
	const Dwarf_Op *ops; /* for FG_BASE_EXPRESSION */
};

enum fg_rule_kind {
	FG_RULE_NONE,
	FG_RULE_CALL,
	FG_RULE_SIGNAL, /* the "caller" was interrupted, and called nothing */
	FG_RULE_OUTERMOST,
};

/* Registers without a recipe keep their values, but the stack pointer becomes the CFA. */
struct fg_rule {
	uint16_t kind;
	uint16_t runs_python; /* it is of CPython's loop, which a trampoline may have called */
	uint32_t count;
	struct fg_recipe cfa;
	struct fg_recipe recipes[];
};

/* The rules of one binary. It is for one thread at a time, but its rules never change or move. */
struct fg_rules;

/* `object` must outlive it. NULL when memory runs out. */
struct fg_rules *fg_rules_new(const struct fg_object *object, const struct fg_abi *abi);
void fg_rules_free(struct fg_rules *rules);

/* The rule at a file offset; NULL when memory runs out. */
const struct fg_rule *fg_rules_get(struct fg_rules *rules, const struct fg_abi *abi,
				   uint64_t offset);

/* The same in a JIT's table, for the code that lies `distance` bytes before it. The table is known
 * by its place in memory. */
const struct fg_rule *fg_rules_get_loose(struct fg_rules *rules, const struct fg_abi *abi,
					 struct fg_str eh_frame, uint64_t distance);

#endif
