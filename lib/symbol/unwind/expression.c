#include "symbol/unwind/expression.h"

#include <dwarf.h>

enum {
	STACK_SIZE = 16,
};

/* For an op that only pushes a value. */
static bool operand(const struct fg_machine *machine, const Dwarf_Op *op, uint64_t *value)
{
	bool known = true;
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) {
		*value = op->atom - DW_OP_lit0;
	} else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) {
		*value = op->number;
	} else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
		known = fg_machine_get(machine, op->atom - DW_OP_breg0, value);
		*value += op->number;
	} else if (op->atom == DW_OP_bregx) {
		known = fg_machine_get(machine, op->number, value);
		*value += op->number2;
	} else {
		known = op->atom == DW_OP_call_frame_cfa &&
			fg_machine_get(machine, FG_BASE_CFA, value);
	}
	return known;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
	int order = FG_COMPARE((int64_t)*left, (int64_t)right);
	/* clang-format off */
	switch (atom) {
	case DW_OP_plus:  *left += right; break;
	case DW_OP_minus: *left -= right; break;
	case DW_OP_mul:   *left *= right; break;
	case DW_OP_and:   *left &= right; break;
	case DW_OP_or:    *left |= right; break;
	case DW_OP_xor:   *left ^= right; break;
	case DW_OP_shl:   *left = right < 64 ? *left << right : 0; break;
	case DW_OP_shr:   *left = right < 64 ? *left >> right : 0; break;
	case DW_OP_eq:    *left = order == 0; break;
	case DW_OP_ne:    *left = order != 0; break;
	case DW_OP_lt:    *left = order < 0; break;
	case DW_OP_le:    *left = order <= 0; break;
	case DW_OP_gt:    *left = order > 0; break;
	case DW_OP_ge:    *left = order >= 0; break;
	case DW_OP_drop:  break;
	default:          return false;
	}
	/* clang-format on */
	return true;
}

bool fg_expression_evaluate(struct fg_machine *machine, const Dwarf_Op *ops, size_t count,
			    uint64_t *result)
{
	uint64_t stack[STACK_SIZE] = { 0 };
	size_t depth = 0;
	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (depth == STACK_SIZE)
			return false;
		uint64_t *top = &stack[depth - (depth > 0)];
		if (depth && op->atom == DW_OP_deref) {
			if (!fg_machine_load(machine, *top, top))
				return false;
		} else if (depth && op->atom == DW_OP_plus_uconst) {
			*top += op->number;
		} else if (depth && op->atom == DW_OP_dup) {
			stack[depth++] = *top;
		} else if (depth > 1 && combine(op->atom, top - 1, *top)) {
			depth--;
		} else if (!operand(machine, op, &stack[depth++])) {
			return false;
		}
	}
	if (depth)
		*result = stack[depth - 1];
	return depth;
}
