#include "symbol/go/table.h"

#include "symbol/go/module.h"

/* In runtime._func, by 32-bit word after the entry. */
enum {
	NAME = 0,
	FRAME_SIZES = 3,
	FILE_NUMBERS = 4,
	LINES = 5,
	TABLE_COUNT = 6,
	UNIT = 7,
	FLAGS_1_16 = 8, /* bytes: a kind, flags (since 1.17), none, and how many data there are */
	FLAGS_1_20 = 9,
};

enum {
	OUTERMOST = 1 << 0,	 /* FuncFlagTopFrame */
	SWITCHES_STACK = 1 << 1, /* FuncFlagSPWrite */
	CALL_INDEXES = 2,	 /* PCDATA_InlTreeIndex, among the tables after the flags */
	INLINED_CALLS = 3,	 /* FUNCDATA_InlTree, among the data after those */
	MOST_INLINED = 256,
	NO_VALUE = -1,
};

struct fg_go_table {
	struct fg_go_image image;
	struct fg_go_module module;
};

struct function {
	const struct fg_go_table *table;
	uint64_t entry;
	uint64_t record; /* the offset of its name's field in the module's `functions` */
};

bool fg_go_is_program(Elf *elf)
{
	return fg_elf_has(elf, ".go.buildinfo") || fg_elf_has(elf, ".gopclntab");
}

struct fg_error *fg_go_table_open(Elf *elf, struct fg_go_table **result)
{
	if (!fg_go_is_program(elf))
		return NULL;
	struct fg_go_table *table = calloc(1, sizeof(*table));
	bool ok = table && fg_go_image_open(&table->image, elf);
	if (ok && (fg_go_module_find(&table->image, elf, &table->module) ||
		   ((ok = fg_go_image_relocate(&table->image, elf)) &&
		    fg_go_module_find(&table->image, elf, &table->module))))
		*result = table;
	else
		fg_go_table_free(table);
	return ok ? NULL : fg_error_no_memory();
}

void fg_go_table_free(struct fg_go_table *table)
{
	if (table)
		fg_go_image_release(&table->image);
	free(table);
}

static uint32_t u32_at(struct fg_str bytes, uint64_t offset, uint64_t index)
{
	return fg_go_number(bytes, offset + index * sizeof(uint32_t), sizeof(uint32_t));
}

static struct fg_str text_at(struct fg_str texts, uint32_t offset)
{
	return fg_str(offset < texts.len ? texts.data + offset : "");
}

static uint32_t field(const struct function *function, uint64_t index)
{
	return u32_at(function->table->module.functions, function->record, index);
}

static uint64_t flags_field(const struct function *function)
{
	return function->table->module.layout == FG_GO_1_20 ? FLAGS_1_20 : FLAGS_1_16;
}

static struct function function_at(const struct fg_go_table *table, uint64_t index)
{
	const struct fg_go_module *module = &table->module;
	size_t size = fg_go_entry_size(module, &table->image);
	return (struct function){
		.table = table,
		.entry = fg_go_module_entry(module, &table->image, index),
		.record = fg_go_number(module->functions, (2 * index + 1) * size, size) + size,
	};
}

static bool find_function(const struct fg_go_table *table, uint64_t address,
			  struct function *function)
{
	uint64_t low = 0, high = table->module.function_count;
	while (high - low > 1) {
		uint64_t middle = low + (high - low) / 2;
		if (fg_go_module_entry(&table->module, &table->image, middle) <= address)
			low = middle;
		else
			high = middle;
	}
	*function = function_at(table, low);
	return function->entry <= address && address < table->module.end;
}

struct fg_error *fg_go_table_add_functions(const struct fg_go_table *table,
					   struct fg_symtab *functions)
{
	const struct fg_go_module *module = &table->module;
	if (!FG_RESERVE(functions, functions->count + module->function_count))
		return fg_error_no_memory();
	const struct fg_symtab known = *functions;
	for (uint64_t i = 0; i < module->function_count; i++) {
		struct function function = function_at(table, i);
		uint64_t end = fg_go_module_entry(module, &table->image, i + 1);
		uint32_t name = field(&function, NAME);
		if (end > function.entry && name < module->names.len &&
		    !fg_symtab_find(&known, function.entry))
			functions->items[functions->count++] = (struct fg_symtab_entry){
				.start = function.entry,
				.size = end - function.entry,
				.name = module->names.data + name,
				.name_len = FG_NAME_UNMEASURED,
			};
	}
	return functions->count > known.count ? fg_symtab_finish(functions) : NULL;
}

static bool take_varint(struct fg_str *rest, uint32_t *number)
{
	*number = 0;
	for (unsigned shift = 0; shift < 32 && rest->len; shift += 7) {
		uint32_t byte = (unsigned char)rest->data[0];
		*rest = fg_str_from(*rest, 1);
		*number |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return true;
	}
	return false;
}

/* A table is pairs of a change of the value, its sign in the lowest bit, and the length of the code
 * that the value holds for. No change ends it, except in the first pair. */
static int32_t value_at(const struct function *function, uint32_t table, uint64_t address)
{
	const struct fg_go_module *module = &function->table->module;
	if (!table || table >= module->values.len)
		return NO_VALUE;
	struct fg_str rest = fg_str_from(module->values, table);
	uint32_t value = NO_VALUE, change, length;
	for (uint64_t end = function->entry; take_varint(&rest, &change) &&
					     (change || end == function->entry) &&
					     take_varint(&rest, &length);) {
		value += -(change & 1) ^ change >> 1;
		end += (uint64_t)length * module->quantum;
		if (address < end)
			return (int32_t)value;
	}
	return NO_VALUE;
}

static void set_position(const struct function *function, uint64_t address,
			 struct fg_location *frame)
{
	const struct fg_go_module *module = &function->table->module;
	int32_t file = value_at(function, field(function, FILE_NUMBERS), address);
	int32_t line = value_at(function, field(function, LINES), address);
	uint64_t index = (uint64_t)field(function, UNIT) + file;
	if (file < 0 || line <= 0 || index >= module->units.len / sizeof(uint32_t))
		return;
	frame->file = text_at(module->files, u32_at(module->units, 0, index));
	frame->line = line;
}

/* The function's array of runtime.inlinedCall; empty if it has none. */
static struct fg_str inlined_calls(const struct function *function)
{
	const struct fg_go_image *image = &function->table->image;
	const struct fg_go_module *module = &function->table->module;
	uint64_t flags = flags_field(function), data = flags + 1 + field(function, TABLE_COUNT);
	if (field(function, TABLE_COUNT) <= CALL_INDEXES ||
	    field(function, flags) >> 24 <= INLINED_CALLS)
		return fg_str("");
	if (module->layout != FG_GO_1_16) {
		uint32_t offset = field(function, data + INLINED_CALLS);
		return offset == UINT32_MAX
			       ? fg_str("")
			       : fg_go_image_bytes(image, module->function_data + offset);
	}
	uint64_t pointers = module->functions_address + function->record + data * sizeof(uint32_t);
	uint64_t calls = fg_go_image_word(image, pointers + -pointers % image->word, INLINED_CALLS);
	return calls ? fg_go_image_bytes(image, calls) : fg_str("");
}

/* Reads one call: the callee's name, and the address of an instruction that has the call's line. */
static bool read_call(const struct function *function, struct fg_str calls, uint64_t index,
		      struct fg_str *name, uint64_t *address)
{
	const struct fg_go_module *module = &function->table->module;
	bool is_short = module->layout == FG_GO_1_20;
	uint64_t words = is_short ? 4 : 5, name_field = index * words + (is_short ? 1 : 3);
	*name = text_at(module->names, u32_at(calls, 0, name_field));
	*address = function->entry + u32_at(calls, 0, name_field + 1);
	return (index + 1) * words <= calls.len / sizeof(uint32_t) && name->len &&
	       (name->data == module->names.data || !name->data[-1]);
}

struct fg_error *fg_go_table_expand(const struct fg_go_table *table,
				    const struct fg_symbol_opts *opts, uint64_t address,
				    struct fg_locations *frames)
{
	struct function function;
	if (!find_function(table, address, &function))
		return NULL;
	struct fg_str calls = inlined_calls(&function);
	uint32_t indexes = field(&function, flags_field(&function) + 1 + CALL_INDEXES);
	/* From the innermost outward. A call is listed after the one that it is in. */
	for (int32_t inner = INT32_MAX, depth = 0; calls.len && depth < MOST_INLINED; depth++) {
		int32_t index = value_at(&function, indexes, address);
		struct fg_location frame = { .inlined = true };
		uint64_t call;
		if (index < 0 || index >= inner ||
		    !read_call(&function, calls, index, &frame.function, &call))
			break;
		if (opts->lines)
			set_position(&function, address, &frame);
		if (!opts->no_inline && !FG_PUSH(frames, frame))
			return fg_error_no_memory();
		inner = index;
		address = call;
	}
	if (opts->lines)
		set_position(&function, address, &frames->items[0]);
	for (size_t low = 1, high = frames->count - 1; low < high; low++, high--) {
		struct fg_location frame = frames->items[low];
		frames->items[low] = frames->items[high];
		frames->items[high] = frame;
	}
	return NULL;
}

bool fg_go_table_frame(const struct fg_go_table *table, uint64_t address, struct fg_go_frame *frame)
{
	struct function function;
	if (!find_function(table, address, &function))
		return false;
	uint32_t flags = field(&function, flags_field(&function)) >> 8;
	frame->size = value_at(&function, field(&function, FRAME_SIZES), address);
	/* Go 1.16 has no flags. */
	frame->outermost =
		flags & OUTERMOST ||
		fg_str_is(text_at(table->module.names, field(&function, NAME)), "runtime.goexit");
	return frame->outermost || !frame->size || (frame->size > 0 && !(flags & SWITCHES_STACK));
}
