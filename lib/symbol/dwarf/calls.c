#include "symbol/dwarf/calls.h"

#include <dwarf.h>

#include "symbol/dwarf/extent.h"

/* In the place of a call: within something that is no part of the function's own code. */
#define FOREIGN (FG_NONE - 1)

struct fg_dwarf_function {
	uint64_t offset;
	bool indexed;
	struct fg_ranges calls;
};

/* Jumps over the entry's children if it says where they end, as gcc's do. */
static bool skip_children(const struct fg_dwarf_unit *unit, const struct fg_dwarf_entry *entry,
			  struct fg_dwarf_cursor *cursor)
{
	struct fg_dwarf_value sibling = fg_dwarf_get(entry, FG_AT_SIBLING);
	uint64_t here = cursor->at - unit->bytes.data;
	if (!sibling.form || !fg_dwarf_is_local_reference(sibling) || sibling.number < here)
		return false;
	fg_dwarf_take(cursor, sibling.number - here);
	return true;
}

static bool index_functions(struct fg_dwarf_calls *calls)
{
	const struct fg_dwarf_unit *unit = calls->unit;
	struct fg_ranges *ranges = &calls->function_ranges;
	struct fg_dwarf_cursor cursor = unit->entries;
	struct fg_dwarf_entry entry;
	ranges->count = 0;
	for (const char *start = cursor.at; fg_dwarf_entry_next(&cursor, unit->abbrevs, &entry);
	     start = cursor.at) {
		if (entry.tag == DW_TAG_subprogram &&
		    entry.present & (1 << FG_AT_HIGH_PC | 1 << FG_AT_RANGES) &&
		    !(fg_dwarf_add_extent(ranges, unit, &entry, calls->functions.count) &&
		      FG_PUSH(&calls->functions,
			      (struct fg_dwarf_function){ .offset = start - unit->bytes.data })))
			return false;
		if (calls->searched == FG_DWARF_IN_NAMESPACES && entry.has_children &&
		    entry.tag != DW_TAG_namespace && entry.tag != DW_TAG_module &&
		    start != unit->entries.at)
			skip_children(unit, &entry, &cursor);
	}
	calls->damaged |= cursor.failed;
	FG_SHRINK(&calls->functions);
	FG_SHRINK(ranges);
	return fg_ranges_finish(ranges);
}

/* A call counts even without ranges of its own, as those inside it may have some. */
static bool add_call(struct fg_dwarf_calls *calls, struct fg_dwarf_function *function,
		     const struct fg_dwarf_entry *entry, uint64_t offset, uint32_t caller)
{
	struct fg_dwarf_value file = fg_dwarf_get(entry, FG_AT_CALL_FILE);
	struct fg_dwarf_call call = {
		.offset = offset,
		.caller = caller,
		.depth = caller == FG_NONE ? 1 : calls->items[caller].depth + 1,
		.file = file.form ? file.number : FG_NONE,
		.line = fg_dwarf_get(entry, FG_AT_CALL_LINE).number,
	};
	return fg_dwarf_add_extent(&function->calls, calls->unit, entry, calls->count) &&
	       FG_PUSH(calls, call);
}

static bool is_block(uint32_t tag)
{
	return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

/* `open` has the call that each unfinished list of children is in. */
static bool walk_function(struct fg_dwarf_calls *calls, struct fg_dwarf_function *function,
			  struct fg_ids *open)
{
	const struct fg_dwarf_unit *unit = calls->unit;
	struct fg_dwarf_cursor cursor = fg_dwarf_unit_at(unit, function->offset);
	struct fg_dwarf_entry entry;
	fg_dwarf_entry_next(&cursor, unit->abbrevs, &entry);
	if (entry.has_children && !FG_PUSH(open, FG_NONE))
		return false;
	for (const char *start = cursor.at;
	     open->count && fg_dwarf_entry_next(&cursor, unit->abbrevs, &entry);
	     start = cursor.at) {
		uint32_t inside = open->items[open->count - 1];
		if (!entry.tag) {
			open->count--;
		} else if (inside != FOREIGN && entry.tag == DW_TAG_inlined_subroutine) {
			if (!add_call(calls, function, &entry, start - unit->bytes.data, inside))
				return false;
			inside = calls->count - 1;
		} else if (!is_block(entry.tag)) {
			inside = FOREIGN;
		}
		if (entry.has_children &&
		    !(inside == FOREIGN && skip_children(unit, &entry, &cursor)) &&
		    !FG_PUSH(open, inside))
			return false;
	}
	calls->damaged |= cursor.failed;
	return true;
}

static bool index_calls(struct fg_dwarf_calls *calls, struct fg_dwarf_function *function)
{
	struct fg_ids open = { 0 };
	function->indexed =
		walk_function(calls, function, &open) && fg_ranges_finish(&function->calls);
	FG_SHRINK(&function->calls);
	free(open.items);
	return function->indexed;
}

bool fg_dwarf_calls_find(struct fg_dwarf_calls *calls, uint64_t address, uint32_t *call)
{
	*call = FG_NONE;
	const struct fg_range *range;
	while (!(range = fg_ranges_find(&calls->function_ranges, address, NULL))) {
		if (calls->searched == FG_DWARF_EVERYWHERE)
			return true;
		calls->searched++;
		if (!index_functions(calls))
			return false;
	}
	struct fg_dwarf_function *function = &calls->functions.items[range->value];
	if (!function->indexed && !index_calls(calls, function))
		return false;
	for (range = NULL; (range = fg_ranges_find(&function->calls, address, range));)
		if (*call == FG_NONE || range->value > *call)
			*call = range->value;
	return true;
}

void fg_dwarf_calls_release(struct fg_dwarf_calls *calls)
{
	for (size_t i = 0; i < calls->functions.count; i++)
		free(calls->functions.items[i].calls.items);
	free(calls->functions.items);
	free(calls->function_ranges.items);
	free(calls->items);
}
