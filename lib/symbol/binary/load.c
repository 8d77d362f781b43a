/* Loading each kind of binary, and saying how that went. */
#include "symbol/binary/internal.h"

#include "symbol/elf/watch.h"

enum {
	FINGERPRINT_SIZE = 4096, /* the build id is near the start, and the sections' table last */
};

static uint64_t fingerprint_of(struct fg_str bytes)
{
	size_t len = FG_MIN(bytes.len, FINGERPRINT_SIZE);
	return fg_hash((struct fg_str){ bytes.data, len }) -
	       2 * fg_hash(fg_str_from(bytes, bytes.len - len));
}

bool fg_binary_is_overwritten(struct fg_binary *binary)
{
	if (binary->pinned_image.len && !binary->overwritten &&
	    fingerprint_of(binary->pinned_image) != binary->fingerprint)
		binary->overwritten = true;
	return binary->overwritten;
}

/* Go's linker leaves no debug file to install. */
static void explain_stripped_go(struct fg_binary *binary)
{
	if (binary->trouble.state == FG_BINARY_STRIPPED &&
	    fg_go_is_program(binary->object.files.handles[FG_ROLE_IMAGE]))
		FG_TROUBLE(&binary->trouble, FG_BINARY_STRIPPED,
			   "%.*s is a stripped Go program, whose %s: build it without -ldflags=-s, "
			   "do not strip it, and record again",
			   FG_SHOW(binary->spec.path),
			   binary->object.go ? "C code has no names"
					     : "own table of names cannot be read");
}

static struct fg_error *load_object(struct fg_binary *binary)
{
	struct fg_binary_spec spec = binary->spec;
	struct fg_files *files = &binary->object.files;
	struct fg_origin origin = { 0 };
	if (binary->opts->live && spec.kind == FG_BINARY_FILE && fg_str_starts(spec.path, "/"))
		origin = fg_pins_take(binary->pins, &binary->pin, &binary->spec, &spec.pid);
	else if (spec.file.inode)
		origin = fg_origin_open(&spec, &(struct fg_mapper){ .pid = (int32_t)spec.pid });
	binary->unverified = spec.file.inode && !origin.path;
	struct fg_error *err = fg_search(binary->opts, &spec, &origin, files, &binary->trouble);
	fg_origin_close(&origin);
	if (files->pinned[FG_ROLE_IMAGE]) {
		binary->pinned_image = fg_elf_bytes(files->handles[FG_ROLE_IMAGE]);
		binary->fingerprint = fingerprint_of(binary->pinned_image);
	}
	if (!err)
		err = fg_object_load(&binary->object, !binary->opts->no_demangle);
	if (files->debug_path || binary->object.go)
		binary->debug_written = fg_elf_written(
			files->handles[files->debug_path ? FG_ROLE_DEBUG : FG_ROLE_IMAGE]);
	explain_stripped_go(binary);
	return err;
}

/* Keeps vmlinux only if it has symbols, and it is known how far the recorded boot moved them. */
static struct fg_error *load_vmlinux(struct fg_binary *binary)
{
	struct fg_trouble *trouble = &binary->trouble;
	const struct fg_binary_spec *spec = &binary->spec;
	struct fg_error *err = load_object(binary);
	uint64_t anchor =
		spec->anchor_address ? fg_object_symbol(&binary->object, spec->anchor) : 0;
	if (anchor)
		binary->vmlinux_shift = spec->anchor_address - anchor;
	else if (!binary->opts->vmlinux || spec->anchor_address)
		fg_object_release(&binary->object);
	if (!binary->object.functions.count && trouble->state == FG_BINARY_FOUND)
		FG_TROUBLE(trouble, FG_BINARY_STALE, "vmlinux lacks %.*s, and was not used",
			   FG_SHOW(spec->anchor));
	return err;
}

static struct fg_error *load_kernel(struct fg_binary *binary)
{
	const struct fg_symbol_opts *opts = binary->opts;
	struct fg_trouble *trouble = &binary->trouble;
	struct fg_error *err = opts->vmlinux || !opts->kallsyms ? load_vmlinux(binary) : NULL;
	if (err || binary->object.functions.count)
		return err;

	struct fg_trouble of_vmlinux = *trouble;
	*trouble = (struct fg_trouble){ 0 };
	err = fg_kernel_names_load(&binary->kallsyms, opts, &binary->spec, false, trouble);
	if (opts->vmlinux) {
		fg_buf_puts(&trouble->text, trouble->text.len ? "; " : "");
		fg_buf_add(&trouble->text, fg_buf_str(&of_vmlinux.text));
		trouble->text.failed |= of_vmlinux.text.failed;
		if (trouble->state != FG_BINARY_FOUND)
			trouble->state = of_vmlinux.state;
	}
	fg_buf_release(&of_vmlinux.text);
	return err;
}

static struct fg_error *load_module_names(void *context)
{
	struct fg_binary *kernel = context;
	struct fg_trouble ignored = { 0 }; /* each module reports its own */
	struct fg_error *err = fg_kernel_names_load(&kernel->second_kallsyms, kernel->opts,
						    &kernel->spec, true, &ignored);
	fg_buf_release(&ignored.text);
	return err;
}

struct fg_error *fg_binary_module_names(struct fg_binary *kernel,
					const struct fg_kernel_names **names)
{
	struct fg_error *err = fg_binary_load(kernel);
	if (err)
		return err;
	pthread_mutex_lock(&kernel->load_lock);
	if (!kernel->module_names && kernel->kallsyms.current && !kernel->kallsyms.shift)
		kernel->module_names = &kernel->kallsyms;
	if (!kernel->module_names) {
		err = fg_watch(load_module_names, kernel);
		if (err) {
			fg_kernel_names_release(&kernel->second_kallsyms);
			kernel->second_kallsyms = (struct fg_kernel_names){ 0 };
		} else {
			kernel->module_names = &kernel->second_kallsyms;
		}
	}
	*names = kernel->module_names;
	pthread_mutex_unlock(&kernel->load_lock);
	return err;
}

static struct fg_error *load(void *context)
{
	struct fg_binary *binary = context;
	switch (binary->spec.kind) {
	case FG_BINARY_KERNEL:
		return load_kernel(binary);
	case FG_BINARY_JIT:
		return fg_binary_load_jit(binary);
	default:
		return load_object(binary);
	}
}

struct fg_error *fg_binary_load(struct fg_binary *binary)
{
	if (!binary->loaded) {
		pthread_mutex_lock(&binary->load_lock);
		if (!binary->loaded) {
			struct fg_error *err = fg_watch(load, binary);
			binary->failure = err ? err : fg_buf_error(&binary->trouble.text);
			binary->loaded = true;
		}
		pthread_mutex_unlock(&binary->load_lock);
	}
	return binary->failure ? fg_error_placed(fg_error_copy(binary->failure)) : NULL;
}

struct fg_error *fg_binary_check(struct fg_binary *binary)
{
	if (!binary->prefetched && !binary->loaded)
		return NULL;
	struct fg_error *err = fg_binary_load(binary);
	pthread_mutex_lock(&binary->rules_lock);
	pthread_mutex_lock(&binary->debug_lock);
	if (!err)
		err = fg_object_check(&binary->object);
	if (!err && binary->debug)
		err = fg_debug_info_check(binary->debug);
	pthread_mutex_unlock(&binary->debug_lock);
	pthread_mutex_unlock(&binary->rules_lock);
	return err;
}

struct fg_error *fg_binary_rule(struct fg_binary *binary, const struct fg_abi *abi, uint64_t offset,
				const struct fg_rule **rule)
{
	if (binary->spec.kind != FG_BINARY_FILE)
		return NULL;
	struct fg_error *err = fg_binary_load(binary);
	if (err || fg_binary_is_overwritten(binary))
		return err;
	pthread_mutex_lock(&binary->rules_lock);
	if (!binary->rules)
		binary->rules = fg_rules_new(&binary->object, abi);
	*rule = binary->rules ? fg_rules_get(binary->rules, abi, offset) : NULL;
	pthread_mutex_unlock(&binary->rules_lock);
	return *rule ? NULL : fg_error_no_memory();
}

enum fg_binary_state fg_binary_state(struct fg_binary *binary)
{
	/* The answer must not depend on how far a thread in the background has come. */
	if (binary->prefetched)
		fg_error_free(fg_binary_load(binary));
	if (binary->overwritten)
		return FG_BINARY_STALE;
	return binary->loaded ? binary->trouble.state : FG_BINARY_UNREAD;
}

bool fg_binary_is_unverified(const struct fg_binary *binary)
{
	return binary->loaded && binary->unverified;
}

static void say(struct fg_buf *text, size_t start, struct fg_str path, const char *rest)
{
	fg_buf_printf(text, "%s%.*s %s", text->len > start ? "; " : "", FG_SHOW(path), rest);
}

bool fg_binary_explain(struct fg_binary *binary, struct fg_buf *text)
{
	if (fg_binary_state(binary) == FG_BINARY_UNREAD)
		return false;
	size_t start = text->len;
	Elf *const *files = binary->object.files.handles;
	if (binary->overwritten)
		say(text, start, binary->spec.path,
		    "was written to while its names were read: remove the old file first, as with "
		    "cp --remove-destination");
	else
		fg_buf_add(text, fg_buf_str(&binary->trouble.text));
	if (binary->debug && !binary->overwritten)
		fg_debug_info_explain(binary->debug, text->len > start ? "; " : "", text);
	if (binary->untimed)
		say(text, start, fg_str("the jitdump"),
		    "reuses addresses, which got their last names: record with -k mono");
	pthread_mutex_lock(&binary->rules_lock);
	if (binary->rules && files[FG_ROLE_SYMBOLS] && !files[FG_ROLE_IMAGE])
		say(text, start, binary->spec.path,
		    "was found only as a debug file, too little to unwind by: give it with "
		    "--symfs");
	pthread_mutex_unlock(&binary->rules_lock);
	return text->len > start;
}

void fg_binary_free(struct fg_binary *binary)
{
	fg_rules_free(binary->rules);
	fg_code_tables_release(&binary->code_tables);
	fg_buf_release(&binary->scratch);
	fg_arena_release(&binary->name_arena);
	free(binary->names.items);
	fg_intern_release(&binary->raw_names);
	fg_debug_info_free(binary->debug);
	fg_kernel_names_release(&binary->second_kallsyms);
	fg_jit_file_release(&binary->jit_dump);
	fg_jit_file_release(&binary->jit_map);
	fg_kernel_names_release(&binary->kallsyms);
	fg_object_release(&binary->object);
	fg_buf_release(&binary->trouble.text);
	fg_error_free(binary->failure);
	free(binary);
}
