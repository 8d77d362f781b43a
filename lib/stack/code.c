#include "stack/code.h"

uint32_t fg_instruction_at(const struct fg_disassembly *disassembly, uint64_t address)
{
	const struct fg_instruction *items = disassembly->instructions.items;
	size_t low = 0, high = disassembly->instructions.count;
	/* Counted from the routine's start, a cold part that lies before it comes last too. */
	uint64_t start = high ? items[0].address : 0;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (items[middle].address - start <= address - start)
			low = middle + 1;
		else
			high = middle;
	}
	return low && address - items[low - 1].address < items[low - 1].size ? low - 1 : FG_NONE;
}

void fg_code_release(struct fg_code *code)
{
	free(code->places.items);
	if (code->reader)
		code->free(code->reader);
}
