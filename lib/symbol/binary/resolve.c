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

/* A module's DWARF would have to be relocated first, and is not read. Needs `resolve_lock`. */
static struct fg_error *open_debug_info(struct fg_binary *binary)
{
	const struct fg_symbol_opts *opts = binary->opts;
	const struct fg_files *files = &binary->object.files;
	if (binary->object.go && !files->debug_path)
		binary->debug_written = fg_elf_written(files->handles[FG_ROLE_IMAGE]);
	if (binary->debug_opened || !files->debug_path || binary->spec.kind == FG_BINARY_MODULE ||
	    (opts->no_inline && !opts->lines))
		return NULL;
	struct fg_error *err = fg_debug_info_open(files, opts, binary->spec.pid, &binary->debug);
	binary->debug_opened = !err;
	binary->debug_written = fg_elf_written(files->handles[FG_ROLE_DEBUG]);
	return err;
}

void fg_binary_warm(struct fg_binary *binary)
{
	struct fg_error *err = fg_binary_load(binary);
	pthread_mutex_lock(&binary->resolve_lock);
	fg_error_free(err ? err : open_debug_info(binary));
	pthread_mutex_unlock(&binary->resolve_lock);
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

struct fg_error *fg_binary_resolve_address(struct fg_binary *binary, uint64_t address, bool returns,
					   struct fg_locations *frames)
{
	address = fg_step_back(&binary->object.functions, address, returns);
	const struct fg_symtab_entry *stub = fg_symtab_find(&binary->object.stubs, address);
	const struct fg_symtab_entry *entry =
		stub ? stub : fg_symtab_find(&binary->object.functions, address);
	struct fg_error *err = add_symbol(frames, entry);
	if (err || !entry)
		return err;
	pthread_mutex_lock(&binary->resolve_lock);
	err = open_debug_info(binary);
	if (!err && binary->debug && !stub)
		err = fg_debug_info_expand(binary->debug, address, frames);
	else if (!err && binary->object.go)
		err = fg_go_table_expand(binary->object.go, binary->opts, address, frames);
	for (size_t i = 0; !err && i < frames->count; i++) {
		frames->items[i].built = binary->debug_written;
		err = fg_binary_show_name(binary, &frames->items[i].function, stub);
	}
	pthread_mutex_unlock(&binary->resolve_lock);
	return err;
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
	struct fg_error *err = fg_binary_resolve_address(
		kernel, at->address - kernel->vmlinux_shift, at->returns, frames);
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

/* kallsyms knows where each function was put, so the file is read only if that fails. */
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
			return add_kernel_symbol(module, entry, frames);
	}
	struct fg_error *err = fg_binary_load(module);
	return err ? err : fg_binary_resolve_address(module, at->offset, at->returns, frames);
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
	    !fg_object_address(&binary->object, at->offset, &address))
		return NULL;
	return fg_binary_resolve_address(binary, address, at->returns, frames);
}
