/* The state of a thread in one frame, and DWARF's expressions over it. */
#ifndef FG_SYMBOL_UNWIND_EXPRESSION_H
#define FG_SYMBOL_UNWIND_EXPRESSION_H

#include "symbol/unwind/rules.h"

struct fg_machine {
	uint64_t values[FG_BASE_CFA + 1]; /* the registers, then the CFA */
	uint64_t known;			  /* a bit for each */
	struct fg_str stack;
	uint64_t stack_start;
	bool past_copy; /* a word was wanted that a larger copy of the stack would have had */
};

static inline bool fg_machine_get(const struct fg_machine *machine, uint64_t number,
				  uint64_t *value)
{
	if (number > FG_BASE_CFA || !(machine->known >> number & 1))
		return false;
	*value = machine->values[number];
	return true;
}

static inline void fg_machine_set(struct fg_machine *machine, unsigned number, uint64_t value)
{
	machine->values[number] = value;
	machine->known |= (uint64_t)1 << number;
}

static inline bool fg_machine_load(struct fg_machine *machine, uint64_t address, uint64_t *value)
{
	const uint64_t usual_stack_size = 8 << 20;
	uint64_t offset = address - machine->stack_start;
	if (offset < machine->stack.len && machine->stack.len - offset >= sizeof(*value)) {
		memcpy(value, machine->stack.data + offset, sizeof(*value));
		return true;
	}
	machine->past_copy |= offset < usual_stack_size;
	return false;
}

/* False if it needs what is not known, or has an op that call frames have no use for. */
bool fg_expression_evaluate(struct fg_machine *machine, const Dwarf_Op *ops, size_t count,
			    uint64_t *result);

#endif
