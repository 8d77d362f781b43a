#include "symbol/kernel/kernel.h"

#include "base/os.h"
#include "io/sniff.h"
#include "symbol/search/host.h"
#include "symbol/search/paths.h"

struct search {
	struct fg_kernel_names *names;
	const struct fg_symbol_opts *opts;
	const struct fg_binary_spec *spec;
	bool for_modules;
	struct fg_trouble *trouble;
};

static struct fg_error *read_text(struct fg_kernel_names *names, const char *path)
{
	fg_source_close(names->source);
	struct fg_error *err = fg_source_open_lines(path, NULL, &names->source);
	return err ? err : fg_source_read_all(names->source, &names->text);
}

static struct fg_error *parse(const struct search *search, const char *path)
{
	struct fg_kernel_names *names = search->names;
	const struct fg_binary_spec *spec = search->spec;
	struct fg_str text = names->text;
	uint64_t anchor = spec->anchor_address ? fg_kallsyms_address(text, spec->anchor) : 0;
	names->shift = anchor ? spec->anchor_address - anchor : 0;
	if (search->for_modules && names->shift)
		return NULL;
	struct fg_error *err = fg_kallsyms_parse(text, &names->table);
	if (!names->table.count)
		FG_TROUBLE(search->trouble, FG_BINARY_RESTRICTED,
			   "%s hides the kernel's addresses: read it as root, set "
			   "kernel.kptr_restrict to 0, or use --kallsyms",
			   path);
	return err;
}

static struct fg_error *try_file(const struct search *search, const char *path)
{
	if (search->names->table.count || !fg_is_regular_file(path))
		return NULL;
	struct fg_error *unread = read_text(search->names, path);
	if (!unread)
		return parse(search, path);
	if (fg_error_is_shortage(unread))
		return unread;
	FG_TROUBLE(search->trouble, FG_BINARY_RESTRICTED, "%s: use --kallsyms",
		   fg_error_message(unread));
	fg_error_free(unread);
	return NULL;
}

static struct fg_error *try_copies(const struct search *search)
{
	struct fg_paths paths = { .opts = search->opts };
	struct fg_error *err = NULL;
	fg_paths_add_symfs(&paths, fg_str(FG_OS_KALLSYMS), search->spec->build_id, "kallsyms");
	/* perf keeps the first copy that it made, so only an anchor can tell how far it has moved.
	 */
	if (search->spec->anchor_address)
		fg_paths_add_cached(&paths, search->spec->build_id, "kallsyms");
	for (const char *path; !err && (path = fg_paths_next(&paths));)
		err = try_file(search, path);
	return fg_paths_release(&paths, err);
}

static struct fg_error *try_running(const struct search *search)
{
	const struct fg_binary_spec *spec = search->spec;
	if (search->names->table.count || spec->foreign)
		return NULL;
	if (!fg_host_has_kernel(spec->build_id, spec->release)) {
		FG_TROUBLE(
			search->trouble, FG_BINARY_STALE,
			"the running kernel is not the recorded one (its %s differs), and was not "
			"used: give --kallsyms or --vmlinux",
			spec->build_id.len ? "build id" : "release");
		return NULL;
	}
	struct fg_error *err = try_file(search, FG_OS_KALLSYMS);
	/* With nothing else to know the kernel by, it must at least be where it was. */
	if (!spec->build_id.len && !spec->release.len && search->names->shift)
		fg_symtab_release(&search->names->table);
	search->names->current = search->names->table.count;
	return err;
}

static struct fg_error *read_given(const struct search *search, const char *path)
{
	struct fg_error *err = read_text(search->names, path);
	search->names->current = true;
	if (!err)
		err = parse(search, path);
	if (!err && !search->names->table.count && !search->names->shift)
		err = fg_error_placed(fg_error_new(
			"%s: no kernel symbol with an address: copy " FG_OS_KALLSYMS " as root",
			path));
	return err;
}

struct fg_error *fg_kernel_names_load(struct fg_kernel_names *names,
				      const struct fg_symbol_opts *opts,
				      const struct fg_binary_spec *spec, bool for_modules,
				      struct fg_trouble *trouble)
{
	struct search search = { names, opts, spec, for_modules, trouble };
	struct fg_error *err;
	FG_TROUBLE(trouble, FG_BINARY_MISSING,
		   "the kernel's symbols were not found: give --kallsyms or --vmlinux");
	if (opts->kallsyms) {
		err = read_given(&search, opts->kallsyms);
	} else {
		/* A copy is read ten times as fast as the kernel writes the original. */
		err = for_modules ? try_running(&search) : try_copies(&search);
		if (!err)
			err = for_modules ? try_copies(&search) : try_running(&search);
	}
	if (names->table.count)
		fg_trouble_clear(trouble);
	return err;
}

void fg_kernel_names_release(struct fg_kernel_names *names)
{
	fg_symtab_release(&names->table);
	fg_source_close(names->source);
}

bool fg_kernel_names_in_module(const struct fg_kernel_names *names,
			       const struct fg_symtab_entry *entry, struct fg_str module)
{
	struct fg_str owner = fg_kallsyms_module(names->text, entry);
	struct fg_str file = fg_str_base_name(module), name = file;
	if (fg_str_drop_prefix(&name, "["))
		fg_str_drop_suffix(&name, "]");
	else
		fg_str_next(&file, '.', &name);
	bool same = name.len == owner.len;
	for (size_t i = 0; same && i < name.len; i++)
		same = owner.data[i] == (name.data[i] == '-' ? '_' : name.data[i]);
	return same;
}
