#include "format/perf-data/modules.h"

#include <inttypes.h>
#include <sys/mman.h>

struct fg_error *fg_perf_modules_get(struct fg_perf_modules *modules, struct fg_perf_module wanted,
				     struct fg_binary_spec *spec, struct fg_perf_module **module)
{
	if (spec) {
		spec->release = fg_buf_str(&modules->recording->release);
		if (!spec->build_id.len && !spec->displaced)
			spec->build_id = fg_perf_recording_build_id(modules->recording, spec->path);
		wanted.has_build_id = spec->build_id.len;
		struct fg_error *err = fg_binaries_get(modules->binaries, spec, &wanted.binary);
		if (err)
			return err;
	}
	struct fg_buf *key = &modules->key;
	uint64_t numbers[] = { wanted.kind, (uintptr_t)wanted.binary, wanted.base,
			       (uintptr_t)wanted.embedded };
	key->len = 0;
	fg_buf_add(key, FG_KEY(numbers));
	fg_buf_add(key, wanted.name);
	bool failed = key->failed || modules->name.failed;
	uint32_t id = failed ? FG_NONE : fg_intern(&modules->keys, fg_buf_str(key));
	if (id == modules->count) {
		struct fg_perf_module *added = fg_arena_alloc(&modules->arena, sizeof(*added));
		if (!added || !FG_PUSH(modules, added))
			return fg_error_no_memory();
		*added = wanted;
		added->name = fg_str_from(modules->keys.items[id], sizeof(numbers));
	}
	if (id == FG_NONE)
		return fg_error_no_memory();
	*module = modules->items[id];
	return NULL;
}

struct fg_error *fg_perf_modules_jit(struct fg_perf_modules *modules, int32_t pid,
				     struct fg_str jitdump, const struct fg_perf_fork *fork,
				     struct fg_perf_module **module)
{
	modules->name.len = 0;
	fg_buf_printf(&modules->name, "/tmp/perf-%" PRId32 ".map", pid);
	struct fg_perf_module jit = {
		.kind = FG_PERF_MODULE_JIT,
		.name = fg_buf_str(&modules->name),
		.pid = pid,
		.timed = true,
		.has_jitdump = jitdump.len,
	};
	struct fg_binary_spec spec = { .kind = FG_BINARY_JIT, .path = jitdump, .pid = pid };
	if (fork && fork->jit) {
		jit.has_jitdump |= fork->jit->has_jitdump;
		spec.parent = fork->jit->binary;
		spec.forked_at = fork->time;
	}
	return fg_perf_modules_get(modules, jit, &spec, module);
}

struct fg_error *fg_perf_modules_kernel_program(struct fg_perf_modules *modules, struct fg_str name,
						struct fg_perf_module **module)
{
	struct fg_perf_module program = { .kind = FG_PERF_MODULE_KERNEL_PROGRAM, .name = name };
	return fg_perf_modules_get(modules, program, NULL, module);
}

/* Each boot moves the kernel, so without an anchor only symbols that the user gave will do. */
static struct fg_error *get_kernel(struct fg_perf_modules *modules, struct fg_str name,
				   struct fg_binary_spec spec, struct fg_perf_module **module)
{
	struct fg_perf_module kernel = { .kind = FG_PERF_MODULE_KERNEL, .name = name };
	spec.kind = FG_BINARY_KERNEL;
	spec.path = fg_str(FG_PERF_KERNEL);
	bool placed = spec.anchor_address || modules->opts->kallsyms;
	return fg_perf_modules_get(modules, kernel, placed ? &spec : NULL, module);
}

struct fg_error *fg_perf_modules_hidden_kernel(struct fg_perf_modules *modules,
					       struct fg_perf_module **module)
{
	return get_kernel(modules, fg_str(modules->opts->kallsyms ? FG_PERF_KERNEL : ""),
			  (struct fg_binary_spec){ 0 }, module);
}

/* "/lib/modules/6.1/kernel/snd-pcm.ko.xz" is "[snd_pcm]". */
static struct fg_str kernel_module_name(struct fg_buf *name, struct fg_str path)
{
	struct fg_str base = fg_str_base_name(path);
	const char *suffix = fg_str_search(base, ".ko");
	if (!suffix)
		return base;
	name->len = 0;
	fg_buf_putc(name, '[');
	for (const char *at = base.data; at < suffix; at++)
		fg_buf_add(name, *at == '-' ? fg_str("_") : fg_span(at, at + 1));
	fg_buf_putc(name, ']');
	return fg_buf_str(name);
}

static struct fg_error *map_kernel(struct fg_perf_modules *modules, const struct fg_perf_mmap *mmap,
				   struct fg_perf_mapping *mapping)
{
	struct fg_binary_spec spec = { .path = mmap->path, .build_id = mmap->build_id };
	struct fg_perf_module module = {
		.kind = FG_PERF_MODULE_KERNEL,
		.name = fg_str(FG_PERF_KERNEL),
	};
	struct fg_str anchor = mmap->path;
	if (fg_str_drop_prefix(&anchor, FG_PERF_KERNEL)) {
		spec.anchor = anchor;
		spec.anchor_address = mmap->pgoff;
		struct fg_error *err = get_kernel(modules, module.name, spec, &mapping->module);
		modules->kernel = err ? NULL : mapping->module->binary;
		return err;
	}
	if (!fg_str_starts(mmap->path, "/") && !fg_str_starts(mmap->path, "[")) {
		/* A second view of the kernel's own code, such as x86's entry trampolines. */
		module.binary = modules->kernel;
		mapping->bias = mmap->pgoff - mmap->start;
		return fg_perf_modules_get(modules, module, NULL, &mapping->module);
	}
	module.name = kernel_module_name(&modules->name, mmap->path);
	module.base = mmap->start;
	mapping->bias = -mmap->start;
	spec.kind = FG_BINARY_MODULE;
	spec.kernel = modules->kernel;
	return fg_perf_modules_get(modules, module, &spec, &mapping->module);
}

bool fg_perf_is_anonymous(struct fg_str path)
{
	static const char *const starts[] = {
		"//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
		"/memfd:", "[anon",	"[heap]",	  "[stack",
	};
	for (size_t i = 0; i < FG_COUNT(starts); i++)
		if (fg_str_starts(path, starts[i]))
			return true;
	return !path.len;
}

/* A loader maps privately. A JIT shares its memfd with a second view, through which it writes. */
bool fg_perf_mmap_is_anonymous(const struct fg_perf_mmap *mmap)
{
	return fg_str_starts(mmap->path, "/memfd:") ? !(mmap->flags & MAP_PRIVATE)
						    : fg_perf_is_anonymous(mmap->path);
}

bool fg_perf_mmap_is_binary(const struct fg_perf_mmap *mmap)
{
	return !mmap->in_kernel && (mmap->protection & PROT_EXEC) &&
	       fg_str_starts(mmap->path, "/") && !fg_perf_mmap_is_anonymous(mmap);
}

static struct fg_binary_spec spec_of(const struct fg_perf_modules *modules,
				     const struct fg_perf_mmap *mmap)
{
	return (struct fg_binary_spec){
		.kind = FG_BINARY_FILE,
		.path = mmap->path,
		.build_id = mmap->build_id,
		.pid = mmap->pid,
		.release = fg_buf_str(&modules->recording->release),
		.file = mmap->file,
		.sequence = mmap->offset,
	};
}

struct fg_error *fg_perf_modules_pin(struct fg_perf_modules *modules,
				     const struct fg_perf_mmap *mmap,
				     const struct fg_mapper *mapper)
{
	struct fg_binary_spec spec = spec_of(modules, mmap);
	return fg_binaries_pin(modules->binaries, &spec, mapper);
}

/* Without a build id, whoever gives --symfs vouches for the file that is there. */
static struct fg_error *check_displaced(struct fg_perf_modules *modules,
					struct fg_binary_spec *spec)
{
	if (!spec->file.inode || modules->opts->live ||
	    (modules->opts->symfs.count &&
	     !fg_perf_recording_build_id(modules->recording, spec->path).len))
		return NULL;
	return fg_perf_identities_judge(&modules->identities, spec->path, &spec->file,
					&spec->displaced);
}

struct fg_error *fg_perf_modules_map(struct fg_perf_modules *modules,
				     const struct fg_perf_mmap *mmap,
				     struct fg_perf_mapping *mapping)
{
	if (mmap->in_kernel)
		return map_kernel(modules, mmap, mapping);
	struct fg_perf_module module = { .kind = FG_PERF_MODULE_DATA, .name = mmap->path };
	bool anonymous = fg_perf_mmap_is_anonymous(mmap);
	if (!anonymous)
		mapping->bias = mmap->pgoff - mmap->start;
	if (!(mmap->protection & PROT_EXEC))
		return fg_perf_modules_get(modules, module, NULL, &mapping->module);
	if (anonymous)
		return fg_perf_modules_jit(modules, mmap->pid, fg_str(""), NULL, &mapping->module);

	struct fg_binary_spec spec = spec_of(modules, mmap);
	struct fg_error *err = check_displaced(modules, &spec);
	if (err)
		return err;
	bool is_vdso = fg_str_is(mmap->path, "[vdso]");
	if (is_vdso) /* old kernels give its address as its offset */
		mapping->bias = -mmap->start;
	module.kind = FG_PERF_MODULE_FILE;
	return fg_perf_modules_get(modules, module,
				   is_vdso || !fg_str_starts(mmap->path, "[") ? &spec : NULL,
				   &mapping->module);
}

void fg_perf_modules_release(struct fg_perf_modules *modules)
{
	free(modules->items);
	fg_intern_release(&modules->keys);
	fg_perf_identities_release(&modules->identities);
	fg_arena_release(&modules->arena);
	fg_buf_release(&modules->key);
	fg_buf_release(&modules->name);
}
