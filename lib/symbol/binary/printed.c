/* From a frame as perf script printed it back to its place in a file. */
#include "symbol/binary/internal.h"
#include "symbol/names/demangle.h"

enum {
	PAGE = 4096,
};

static bool has_name(const struct fg_symtab_entry *entry, struct fg_str printed,
		     struct fg_buf *scratch)
{
	if (fg_str_equal(fg_symtab_name(entry), printed))
		return true;
	scratch->len = 0;
	fg_demangle(scratch, fg_symtab_name(entry));
	if (fg_str_drop_prefix(&printed, fg_buf_cstr(scratch)) && scratch->len)
		return !printed.len || printed.data[0] == '(';
	return false;
}

/* Whether the function at `address`, by any of its aliases, is the frame's. */
static bool agrees(const struct fg_symtab *table, const struct fg_printed_frame *frame,
		   uint64_t address, struct fg_buf *scratch)
{
	const struct fg_symtab_entry *entry = fg_symtab_find(table, address);
	if (!entry || (frame->symbol_address &&
		       address - entry->start != frame->address - frame->symbol_address))
		return false;
	uint64_t start = entry->start;
	for (size_t i = fg_count_up_to(table->items, table->count, sizeof(*entry), start);
	     i-- && table->items[i].start == start;)
		if (has_name(&table->items[i], frame->function, scratch))
			return true;
	return false;
}

/* By version and options, perf prints an offset in the file, an address in it, or one in the
 * process, which differs from that by whole pages. */
static bool find_address(const struct fg_object *object, const struct fg_printed_frame *frame,
			 uint64_t *address, struct fg_buf *scratch)
{
	const struct fg_symtab *table = &object->functions;
	if (fg_object_address(object, frame->address, address) &&
	    agrees(table, frame, *address, scratch))
		return true;
	*address = frame->address;
	if (agrees(table, frame, *address, scratch))
		return true;
	size_t matches = 0;
	for (size_t i = 0; frame->symbol_address && i < table->count; i++) {
		const struct fg_symtab_entry *entry = &table->items[i];
		uint64_t candidate = entry->start + (frame->address - frame->symbol_address);
		if ((frame->symbol_address - entry->start) % PAGE == 0 && candidate != *address &&
		    candidate - entry->start < entry->size &&
		    has_name(entry, frame->function, scratch)) {
			*address = candidate;
			matches++;
		}
	}
	return matches == 1;
}

struct fg_error *fg_binary_resolve_printed(struct fg_binary *binary,
					   const struct fg_printed_frame *frame,
					   struct fg_locations *frames)
{
	frames->count = 0;
	struct fg_error *err = fg_binary_load(binary);
	if (err)
		return err;
	struct fg_buf scratch = { 0 };
	uint64_t address;
	bool after_call = frame->returns && frame->address != frame->symbol_address;
	if (find_address(&binary->object, frame, &address, &scratch))
		err = fg_binary_resolve_address(binary, address, after_call, frames);
	if (!err)
		err = fg_buf_error(&scratch);
	fg_buf_release(&scratch);
	return err;
}
