#include "format/simpleperf/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "format/shared/perf-names.h"
#include "symbol/names/demangle.h"

#define LINKER_PREFIX "__dl_" /* bionic's linker has it before all its symbols, mangled or not */

enum {
	PROT_JIT_SYMBOLS = 0x4000, /* no real map: its file's symbols have the code's addresses */
};

static bool names_kernel(const struct fg_symbol_opts *opts)
{
	return opts->kallsyms || opts->vmlinux;
}

static struct fg_error *map_kernel(struct fg_perf_modules *modules, const struct fg_perf_mmap *mmap,
				   struct fg_perf_mapping *mapping)
{
	const struct fg_simpleperf_files *files = &modules->recording->simpleperf.files;
	struct fg_perf_module module = { .kind = FG_PERF_MODULE_KERNEL, .name = mmap->path };
	struct fg_binary_spec spec = { .path = mmap->path, .foreign = true };
	struct fg_str anchor = mmap->path;
	if (fg_str_drop_prefix(&anchor, FG_PERF_KERNEL)) {
		module.name = spec.path = fg_str(FG_PERF_KERNEL);
		spec.kind = FG_BINARY_KERNEL;
		spec.anchor = anchor;
		spec.anchor_address = anchor.len ? mmap->start : 0;
	} else {
		module.base = mmap->start;
		module.embedded = fg_simpleperf_files_find(files, mmap->path);
		mapping->bias = -mmap->start;
		spec.kind = FG_BINARY_MODULE;
		spec.kernel = modules->kernel;
	}
	bool searched = names_kernel(modules->opts) || modules->opts->symfs.count;
	struct fg_error *err =
		fg_perf_modules_get(modules, module, searched ? &spec : NULL, &mapping->module);
	if (!err && spec.kind == FG_BINARY_KERNEL)
		modules->kernel = mapping->module->binary;
	return err;
}

/* "[anon:dalvik-classes.dex extracted in memory from /data/app/base.apk]" is of that APK. */
static struct fg_str module_name(struct fg_str path)
{
	static const char from[] = " extracted in memory from ";
	const char *found = fg_str_search(path, from);
	if (!found)
		return fg_java_module(path);
	path = fg_span(found + strlen(from), fg_str_end(path));
	fg_str_drop_suffix(&path, "]");
	return path;
}

struct fg_error *fg_simpleperf_map(struct fg_perf_modules *modules, const struct fg_perf_mmap *mmap,
				   struct fg_perf_mapping *mapping)
{
	if (mmap->in_kernel)
		return map_kernel(modules, mmap, mapping);
	const struct fg_simpleperf_file *file =
		fg_simpleperf_files_find(&modules->recording->simpleperf.files, mmap->path);
	struct fg_perf_module module = {
		.kind = FG_PERF_MODULE_FILE,
		.name = module_name(mmap->path),
		.embedded = file,
	};
	if ((mmap->protection & PROT_JIT_SYMBOLS) ||
	    (file && file->type == FG_SIMPLEPERF_SYMBOL_MAP))
		return fg_perf_modules_get(modules, module, NULL, &mapping->module);

	bool anonymous =
		fg_perf_is_anonymous(mmap->path) || fg_str_starts(mmap->path, "/dev/ashmem/");
	bool code = mmap->protection & PROT_EXEC;
	if (anonymous && code && modules->opts->perf_maps.count)
		return fg_perf_modules_jit(modules, mmap->pid, fg_str(""), NULL, &mapping->module);
	bool is_dex = file && file->type == FG_SIMPLEPERF_DEX;
	if (!anonymous || file)
		mapping->bias = mmap->pgoff - mmap->start;
	if (file && !is_dex)
		module.base =
			file->min_address -
			(file->offset == FG_SIMPLEPERF_NO_OFFSET ? mmap->pgoff : file->offset);
	if (!is_dex && (anonymous || !code))
		module.kind = code ? FG_PERF_MODULE_JIT : FG_PERF_MODULE_DATA;
	struct fg_binary_spec spec = { .kind = FG_BINARY_FILE,
				       .path = mmap->path,
				       .foreign = true };
	return fg_perf_modules_get(modules, module, code && !anonymous && !is_dex ? &spec : NULL,
				   &mapping->module);
}

struct fg_error *fg_simpleperf_symbol_map(struct fg_perf_modules *modules, int32_t pid,
					  struct fg_perf_module **module)
{
	const struct fg_simpleperf_files *files = &modules->recording->simpleperf.files;
	if (!files->has_symbol_maps || *module)
		return NULL;
	char name[32];
	snprintf(name, sizeof(name), "perf-%" PRId32 ".map", pid);
	struct fg_perf_module map = {
		.kind = FG_PERF_MODULE_FILE,
		.name = fg_str(name),
		.embedded = fg_simpleperf_files_find(files, fg_str(name)),
	};
	return map.embedded ? fg_perf_modules_get(modules, map, NULL, module) : NULL;
}

static const struct fg_symtab_entry *find_in_kernel(const struct fg_simpleperf_files *files,
						    const struct fg_perf_module *module,
						    uint64_t offset)
{
	const struct fg_simpleperf_file *file = module->embedded;
	const struct fg_symtab_entry *entry = NULL;
	if (file) {
		uint64_t start = file->offset == FG_SIMPLEPERF_NO_OFFSET ? 0 : file->offset;
		entry = fg_symtab_find(&file->symbols, offset - start + file->min_address);
	}
	uint64_t address = module->base + offset;
	file = fg_simpleperf_files_find(files, fg_str(FG_PERF_KERNEL));
	if (!entry && file)
		entry = fg_symtab_find(&file->symbols, address);
	return entry ? entry : fg_symtab_find(&files->kallsyms, address);
}

static struct fg_error *show_name(const struct fg_symbol_opts *opts, struct fg_buf *text,
				  struct fg_str *name)
{
	struct fg_str mangled = *name;
	if (opts->no_demangle)
		return NULL;
	text->len = 0;
	fg_buf_puts(text, fg_str_drop_prefix(&mangled, LINKER_PREFIX) ? LINKER_PREFIX : "");
	fg_demangle_as(text, mangled, opts);
	*name = fg_buf_str(text);
	return fg_buf_error(text);
}

/* The recording's symbols are of what ran, but a binary that agrees adds inlined calls and lines.
 */
static bool prefers_binary(const struct fg_symbol_opts *opts, const struct fg_perf_module *module,
			   const struct fg_location *found, const struct fg_symtab_entry *recorded)
{
	if (module->kind != FG_PERF_MODULE_KERNEL)
		return found->symbol_address == recorded->start;
	/* Each boot moves the kernel, so only names can be compared. */
	return names_kernel(opts) || fg_str_equal(found->function, fg_symtab_name(recorded));
}

struct fg_error *fg_simpleperf_locate(const struct fg_perf_modules *modules,
				      const struct fg_perf_module *module, uint64_t offset,
				      struct fg_locations *locations, struct fg_buf *name)
{
	const struct fg_symtab_entry *entry = NULL;
	if (module->kind == FG_PERF_MODULE_KERNEL)
		entry = find_in_kernel(&modules->recording->simpleperf.files, module, offset);
	else if (module->embedded)
		entry = fg_symtab_find(&module->embedded->symbols, module->base + offset);

	if (locations->count &&
	    (!entry || prefers_binary(modules->opts, module, locations->items, entry)))
		return fg_str_starts(locations->items[0].function, LINKER_PREFIX)
			       ? show_name(modules->opts, name, &locations->items[0].function)
			       : NULL;
	locations->count = 0;
	if (!entry)
		return NULL;
	struct fg_location own = { .function = fg_symtab_name(entry),
				   .symbol_address = entry->start };
	struct fg_error *err = show_name(modules->opts, name, &own.function);
	return err || FG_PUSH(locations, own) ? err : fg_error_no_memory();
}

bool fg_simpleperf_explain(const struct fg_perf_modules *modules,
			   const struct fg_perf_module *module, struct fg_buf *text)
{
	const struct fg_symbol_opts *opts = modules->opts;
	if (module->kind == FG_PERF_MODULE_KERNEL && !opts->vmlinux) {
		fg_buf_puts(text, opts->kallsyms ? "--kallsyms lacks their kernel addresses: give "
						   "that of the recorded boot"
						 : "the recording lacks the kernel's symbols: "
						   "record as root, give that boot's --kallsyms, "
						   "or leave the kernel out with -e EVENT:u");
		return true;
	}
	if (module->kind == FG_PERF_MODULE_JIT && !module->binary) {
		fg_buf_printf(text,
			      "%.*s is JIT code: ART names that from Android 9 on, and any other "
			      "JIT needs --perf-map",
			      FG_SHOW(module->name));
		return true;
	}
	if (module->kind != FG_PERF_MODULE_FILE)
		return false;
	enum fg_binary_state state = fg_binary_state(module->binary);
	if (state != FG_BINARY_STRIPPED && !(state == FG_BINARY_MISSING && module->embedded))
		return false;
	fg_buf_printf(text, "%.*s is stripped: give an unstripped one with --symfs",
		      FG_SHOW(module->name));
	return true;
}
