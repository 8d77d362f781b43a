/* The machine code that a pattern picks, and what each instruction weighs. */
#ifndef FG_RENDER_REPORT_ASM_FUNCTIONS_H
#define FG_RENDER_REPORT_ASM_FUNCTIONS_H

#include "render/report/report.h"

/* The costs of numbered items in each of a report's metrics. */
struct fg_asm_costs {
	struct fg_costs costs;
	uint32_t metrics;
	struct fg_cost *items;
};

struct fg_asm_routine {
	bool whole; /* its own function matches, and not only some that were inlined */
	FG_ARRAY(uint64_t) sampled; /* the addresses at which stacks end */
	bool disassembled;
	struct fg_disassembly code;
	uint32_t first_item; /* of its instructions, in their costs */
};

/* All of a routine, or the copies of one function that were inlined into it. */
struct fg_asm_function {
	uint32_t routine;
	struct fg_str inlined; /* that function; empty for all of the routine */
	bool named_by_cold_part;
};

/* Set `report`, zero the rest, and do not move it. */
struct fg_asm_functions {
	struct fg_report *report;

	struct fg_asm_routine *routines; /* by their numbers in the fg_code */
	struct fg_intern keys;
	FG_ARRAY(struct fg_asm_function) items; /* by id in `keys` */
	FG_ARRAY(struct fg_str) names;		/* of those */
	struct fg_arena arena;
	struct fg_ids chosen; /* in the report's order; each has instructions */
	struct fg_asm_costs of_functions, of_instructions;
};

struct fg_error *fg_asm_functions_gather(struct fg_asm_functions *functions);
void fg_asm_functions_release(struct fg_asm_functions *functions);

/* Whether an instruction of the function's routine belongs to the function. */
bool fg_asm_function_has(const struct fg_asm_functions *functions, uint32_t function,
			 const struct fg_instruction *instruction);

static inline const struct fg_cost *fg_asm_cost(const struct fg_asm_costs *costs, uint32_t item,
						uint32_t metric)
{
	return &costs->items[(size_t)item * costs->metrics + metric];
}

#endif
