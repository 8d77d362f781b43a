#include "symbol/code/tables.h"

#include "base/intern.h"
#include "symbol/elf/watch.h"

/* How every linker begins .eh_frame_hdr: version 1, then the encodings of a pointer to .eh_frame,
 * of the count, and of the rows. Those count from the section's address. */
#define USUAL_INDEX "\x01\x1b\x03\x3b"

struct index_header {
	char encodings[4];
	int32_t eh_frame;
	uint32_t count;
};

struct index_row {
	int32_t function, entry;
};

/* In .eh_frame. `function` counts from its own address. */
struct frame_entry {
	uint32_t length, common;
	int32_t function;
	uint32_t size;
};

void fg_code_tables_release(struct fg_code_tables *tables)
{
	free(tables->splits.items);
	fg_symtab_release(&tables->slots);
}

struct fg_str fg_object_bytes(const struct fg_object *object, uint64_t address)
{
	struct fg_str file = fg_elf_bytes(object->files.handles[FG_ROLE_IMAGE]);
	for (size_t i = 0; file.data && i < object->segments.count; i++) {
		const struct fg_range *segment = &object->segments.items[i];
		uint64_t end = FG_MIN(segment->end, file.len), offset = address - segment->value;
		if (segment->start < end && offset < end - segment->start)
			return fg_span(file.data + segment->start + offset, file.data + end);
	}
	return (struct fg_str){ 0 };
}

static bool read_at(const struct fg_object *object, uint64_t address, void *record, size_t size)
{
	struct fg_str bytes = fg_object_bytes(object, address);
	return bytes.len >= size && memcpy(record, bytes.data, size);
}

static uint64_t index_address(Elf *image)
{
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(image, i, &segment); i++)
		if (segment.p_type == PT_GNU_EH_FRAME)
			return segment.p_vaddr;
	return 0;
}

bool fg_object_unwound_function(const struct fg_object *object, uint64_t address, uint64_t *start,
				uint64_t *size)
{
	uint64_t index = index_address(object->files.handles[FG_ROLE_IMAGE]);
	struct index_header header;
	if (!index || !read_at(object, index, &header, sizeof(header)) ||
	    memcmp(header.encodings, USUAL_INDEX, sizeof(header.encodings)) != 0)
		return false;
	struct index_row row, last = { 0 };
	for (size_t low = 0, high = header.count; low < high;) {
		size_t middle = (low + high) / 2;
		if (!read_at(object, index + sizeof(header) + middle * sizeof(row), &row,
			     sizeof(row)))
			return false;
		if (index + row.function <= address) {
			last = row;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	struct frame_entry entry;
	uint64_t function = index + last.function, at = index + last.entry;
	if (!last.entry || !read_at(object, at, &entry, sizeof(entry)) ||
	    at + offsetof(struct frame_entry, function) + entry.function != function ||
	    address - function >= entry.size)
		return false;
	*start = function;
	*size = entry.size;
	return true;
}

/* The name of the function whose cold part has this name; empty if it is no such part. */
static struct fg_str hot_name(struct fg_str name)
{
	struct fg_str unnumbered = name;
	while (unnumbered.len && fg_is_digit(unnumbered.data[unnumbered.len - 1]))
		unnumbered.len--;
	bool cold = fg_str_drop_suffix(&unnumbered, unnumbered.len < name.len ? ".cold." : ".cold");
	return cold ? unnumbered : (struct fg_str){ 0 };
}

bool fg_is_cold_part(const struct fg_symtab_entry *function)
{
	return hot_name(fg_symtab_name(function)).len;
}

/* Static functions may share a name, and then nothing tells whose part is whose. */
static void claim(const struct fg_symtab_entry **part, const struct fg_symtab_entry *function,
		  uint32_t id, struct fg_ids *ambiguous)
{
	ambiguous->items[id] |= *part && (*part)->start != function->start;
	*part = function;
}

static bool read_splits(struct fg_code_tables *tables, const struct fg_symtab *functions)
{
	const struct fg_symtab_entry *end = functions->items + functions->count;
	struct fg_intern names = { 0 };
	struct fg_ids ambiguous = { 0 };
	bool good = true;
	for (const struct fg_symtab_entry *entry = functions->items; good && entry < end; entry++) {
		struct fg_str name = hot_name(fg_symtab_name(entry));
		if (!name.len)
			continue;
		uint32_t id = fg_intern(&names, name);
		good = id != FG_NONE && FG_EXTEND(&tables->splits, names.count) &&
		       FG_EXTEND(&ambiguous, names.count);
		if (good)
			claim(&tables->splits.items[id].cold, entry, id, &ambiguous);
	}
	for (const struct fg_symtab_entry *entry = functions->items;
	     good && names.count && entry < end; entry++) {
		uint32_t id = fg_intern_find(&names, fg_symtab_name(entry));
		if (id != FG_NONE)
			claim(&tables->splits.items[id].hot, entry, id, &ambiguous);
	}
	tables->splits.count = 0;
	for (size_t id = 0; good && id < names.count; id++)
		if (tables->splits.items[id].hot && !ambiguous.items[id])
			tables->splits.items[tables->splits.count++] = tables->splits.items[id];
	free(ambiguous.items);
	fg_intern_release(&names);
	return good;
}

struct fg_error *fg_find_split(struct fg_code_tables *tables, const struct fg_object *object,
			       uint64_t start, struct fg_split_function *split)
{
	*split = (struct fg_split_function){ 0 };
	if (!tables->has_splits && !read_splits(tables, &object->functions))
		return fg_error_no_memory();
	tables->has_splits = true;
	for (size_t i = 0; i < tables->splits.count; i++)
		if (tables->splits.items[i].hot->start == start ||
		    tables->splits.items[i].cold->start == start)
			*split = tables->splits.items[i];
	return NULL;
}

struct slot_loading {
	const struct fg_object *object;
	struct fg_symtab *slots;
};

static struct fg_error *load_slots(void *context)
{
	const struct slot_loading *job = context;
	return fg_got_load(job->object->files.handles[FG_ROLE_IMAGE], &job->object->functions,
			   job->slots);
}

struct fg_error *fg_find_slot(struct fg_code_tables *tables, const struct fg_object *object,
			      uint64_t address, const struct fg_symtab_entry **slot)
{
	struct fg_error *err =
		tables->has_slots
			? NULL
			: fg_watch(load_slots, &(struct slot_loading){ object, &tables->slots });
	tables->has_slots = true;
	*slot = err ? NULL : fg_symtab_find(&tables->slots, address);
	return err;
}
