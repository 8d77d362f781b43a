/* From an address in each kind of binary to its frames. */
#include "symbol/binary/internal.h"
#include "symbol/names/demangle.h"

static struct fg_error *add_function(struct fg_locations *frames, struct fg_str name,
				     uint64_t start)
{
	struct fg_location frame = { .function = name, .symbol_address = start };
	return FG_PUSH(frames, frame) ? NULL : fg_error_no_memory();
}

static struct fg_error *add_symbol(struct fg_locations *frames, const struct fg_symtab_entry *entry)
{
	return entry ? add_function(frames, fg_symtab_name(entry), entry->start) : NULL;
}

struct fg_error *fg_binary_show_name(struct fg_binary *binary, struct fg_str *name, bool stub)
{
	if (!name->len || (!stub && (binary->opts->no_demangle || !strchr("_cL", name->data[0]))))
		return NULL;
	uintptr_t key[] = { (uintptr_t)name->data, stub };
	uint32_t id = fg_intern(&binary->raw_names, FG_KEY(key));
	if (id == FG_NONE || !FG_EXTEND(&binary->names, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_str *shown = &binary->names.items[id];
	if (!shown->data) {
		struct fg_buf *text = &binary->scratch;
		text->len = 0;
		fg_demangle_as(text, *name, binary->opts);
		fg_buf_puts(text, stub ? "@plt" : "");
		*shown = (struct fg_str){ fg_arena_copy(&binary->name_arena, fg_buf_str(text)),
					  text->len };
	}
	*name = *shown;
	return shown->data ? fg_buf_error(&binary->scratch) : fg_error_no_memory();
}

static struct fg_error *open_debug_info(struct fg_binary *binary)
{
	const struct fg_files *files = &binary->object.files;
	if (binary->debug || !files->debug_path || !fg_wants_dwarf(binary->opts))
		return NULL;
	pthread_mutex_lock(&binary->debug_lock);
	struct fg_debug_info *debug = binary->debug;
	struct fg_error *err =
		debug ? NULL : fg_debug_info_open(files, binary->opts, &binary->spec, &debug);
	binary->debug = debug;
	pthread_mutex_unlock(&binary->debug_lock);
	return err;
}

void fg_binary_warm(struct fg_binary *binary)
{
	struct fg_error *err = fg_binary_load(binary);
	fg_error_free(err ? err : open_debug_info(binary));
}

/* A call that never returns may be the last of its function, so a return address counts as the byte
 * before it. But a signal handler or an interrupt may return to the start of a function, where that
 * byte is in none, or in the padding that the kernel names after it. */
uint64_t fg_step_back(const struct fg_symtab *table, uint64_t address, bool returns)
{
	const struct fg_symtab_entry *before = returns ? fg_symtab_find(table, address - 1) : NULL;
	if (!before)
		return address;
	struct fg_str name = fg_symtab_name(before);
	return address - !(fg_str_starts(name, "__pfx_") || fg_str_starts(name, "__cfi_"));
}

/* `address` is the object's own, so only the flags of `at` count. */
static struct fg_error *resolve_in_object(struct fg_binary *binary, uint64_t address,
					  const struct fg_code_address *at,
					  struct fg_locations *frames)
{
	address = fg_step_back(&binary->object.functions, address, at->returns);
	const struct fg_symtab_entry *stub = fg_symtab_find(&binary->object.stubs, address);
	const struct fg_symtab_entry *entry =
		stub ? stub : fg_symtab_find(&binary->object.functions, address);
	struct fg_error *err = add_symbol(frames, entry);
	if (err || !entry)
		return err;
	err = open_debug_info(binary);
	if (!err && binary->debug && !stub)
		err = fg_debug_info_expand(binary->debug, address,
					   binary->opts->lines && !at->without_lines, frames);
	pthread_mutex_lock(&binary->resolve_lock);
	if (!err && !binary->debug && binary->object.go)
		err = fg_go_table_expand(binary->object.go, binary->opts, address, frames);
	for (size_t i = 0; !err && i < frames->count; i++) {
		frames->items[i].built = binary->debug_written;
		err = fg_binary_show_name(binary, &frames->items[i].function, stub);
	}
	pthread_mutex_unlock(&binary->resolve_lock);
	return err;
}

struct fg_error *fg_binary_resolve_address(struct fg_binary *binary, uint64_t address, bool returns,
					   struct fg_locations *frames)
{
	return resolve_in_object(binary, address, &(struct fg_code_address){ .returns = returns },
				 frames);
}

/* Rust in the kernel has mangled names in kallsyms too. */
static struct fg_error *add_kernel_symbol(struct fg_binary *binary,
					  const struct fg_symtab_entry *entry,
					  struct fg_locations *frames)
{
	struct fg_error *err = add_symbol(frames, entry);
	if (err || !entry)
		return err;
	pthread_mutex_lock(&binary->resolve_lock);
	err = fg_binary_show_name(binary, &frames->items[0].function, false);
	pthread_mutex_unlock(&binary->resolve_lock);
	return err;
}

static struct fg_error *resolve_in_kernel(struct fg_binary *kernel,
					  const struct fg_code_address *at,
					  struct fg_locations *frames)
{
	struct fg_error *err =
		resolve_in_object(kernel, at->address - kernel->vmlinux_shift, at, frames);
	if (err || frames->count)
		return err;
	const struct fg_kernel_names *names = &kernel->kallsyms;
	uint64_t address = fg_step_back(&names->table, at->address - names->shift, at->returns);
	const struct fg_symtab_entry *entry = fg_symtab_find(&names->table, address);
	if (entry && fg_kernel_names_in_module(names, entry, fg_str("")))
		return add_kernel_symbol(kernel, entry, frames);

	/* Beyond the kernel's own code lie BPF programs, and modules that the recording missed. */
	err = fg_binary_module_names(kernel, &names);
	return err ? err
		   : add_kernel_symbol(kernel, fg_symtab_find(&names->table, at->address), frames);
}

/* Only where the module's file has the same function in the same place are its frames right. */
static struct fg_error *add_module_symbol(struct fg_binary *module,
					  const struct fg_code_address *at,
					  const struct fg_symtab_entry *entry, uint64_t address,
					  struct fg_locations *frames)
{
	bool wants_dwarf = fg_wants_dwarf(module->opts);
	struct fg_error *err = wants_dwarf ? fg_binary_load(module) : NULL;
	if (err)
		return err;
	uint64_t start = at->address - at->offset;
	const struct fg_symtab_entry *own =
		wants_dwarf && module->object.files.debug_path
			? fg_symtab_find(&module->object.functions, address - start)
			: NULL;
	if (!own || own->start != entry->start - start ||
	    !fg_str_equal(fg_symtab_name(own), fg_symtab_name(entry)))
		return add_kernel_symbol(module, entry, frames);
	struct fg_code_address stepped_back = { .without_lines = at->without_lines };
	return resolve_in_object(module, address - start, &stepped_back, frames);
}

/* kallsyms knows where each function was put, so the file names it only if that fails. */
static struct fg_error *resolve_in_module(struct fg_binary *module,
					  const struct fg_code_address *at,
					  struct fg_locations *frames)
{
	if (module->spec.kernel) {
		const struct fg_kernel_names *names;
		struct fg_error *err = fg_binary_module_names(module->spec.kernel, &names);
		if (err)
			return err;
		uint64_t address = fg_step_back(&names->table, at->address, at->returns);
		const struct fg_symtab_entry *entry = fg_symtab_find(&names->table, address);
		if (entry && fg_kernel_names_in_module(names, entry, module->spec.path))
			return add_module_symbol(module, at, entry, address, frames);
	}
	struct fg_error *err = fg_binary_load(module);
	return err ? err : resolve_in_object(module, at->offset, at, frames);
}

struct fg_error *fg_binary_resolve(struct fg_binary *binary, const struct fg_code_address *at,
				   struct fg_locations *frames)
{
	frames->count = 0;
	if (binary->spec.kind == FG_BINARY_MODULE)
		return resolve_in_module(binary, at, frames);
	struct fg_error *err = fg_binary_load(binary);
	if (err)
		return err;
	if (binary->spec.kind == FG_BINARY_KERNEL)
		return resolve_in_kernel(binary, at, frames);
	uint64_t address;
	if (fg_binary_is_overwritten(binary) ||
	    !fg_object_address(&binary->object, at->from_base ? 0 : at->offset, &address))
		return NULL;
	return resolve_in_object(binary, address + (at->from_base ? at->offset : 0), at, frames);
}

void fg_binary_prepare(struct fg_binary *binary, const struct fg_code_address *at)
{
	struct fg_locations frames = { 0 };
	if (binary->debug)
		fg_error_free(fg_binary_resolve(binary, at, &frames));
	free(frames.items);
}
