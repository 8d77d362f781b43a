#include "symbol/search/search.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <stdio.h>
#include <zlib.h>

#include "symbol/elf/watch.h"
#include "symbol/search/debuginfod.h"
#include "symbol/search/host.h"

struct search {
	const struct fg_binary_spec *spec;
	struct fg_str path; /* without " (deleted)" */
	const struct fg_origin *origin;
	char pinned[FG_OS_PATH_SIZE]; /* a path to the origin's descriptor, if the recording is live
				       */
	struct fg_paths paths;
	struct fg_files *files;
	struct fg_trouble *trouble;

	/* The recording's, until a file that matches it tells the whole id or the first there is.
	 */
	struct fg_buf build_id;
	struct fg_buf link; /* the name in .gnu_debuglink */
	GElf_Word link_crc;
	bool found;
	int network_error;
};

static bool is_same_build(const struct search *search, Elf *elf)
{
	if (search->build_id.len)
		return fg_build_id_matches(fg_buf_str(&search->build_id), fg_elf_build_id(elf));
	if (!search->found)
		return true;
	struct fg_str bytes = fg_elf_bytes(elf);
	return search->link.len && bytes.data &&
	       crc32_z(0, (const Bytef *)bytes.data, bytes.len) == search->link_crc;
}

static void assign(struct search *search, enum fg_role role, const char *path)
{
	struct fg_files *files = search->files;
	if (files->handles[role])
		return;
	files->handles[role] = fg_elf_open(path);
	files->pinned[role] = files->handles[role] && strcmp(path, search->pinned) == 0;
	if (files->pinned[role])
		path = search->origin->path;
	if (role == FG_ROLE_DEBUG && files->handles[role] && !(files->debug_path = strdup(path)))
		search->paths.failed = true;
}

static void adopt(struct search *search, const char *path, Elf *elf)
{
	search->found = true;
	search->build_id.len = 0;
	fg_buf_add(&search->build_id, fg_elf_build_id(elf));
	if (!search->link.len)
		fg_buf_puts(&search->link, dwelf_elf_gnu_debuglink(elf, &search->link_crc));
	if (fg_elf_has_code(elf))
		assign(search, FG_ROLE_IMAGE, path);
	if (fg_elf_has_code(elf) && search->spec->kind == FG_BINARY_FILE)
		assign(search, FG_ROLE_EH_FRAME, path);
	if (fg_elf_has(elf, ".symtab"))
		assign(search, FG_ROLE_SYMBOLS, path);
	if (fg_elf_has(elf, ".debug_info"))
		assign(search, FG_ROLE_DEBUG, path);
	if (fg_elf_has(elf, ".debug_frame"))
		assign(search, FG_ROLE_DEBUG_FRAME, path);
}

static void examine(struct search *search, const char *path)
{
	struct fg_trouble *trouble = search->trouble;
	Elf *elf = fg_elf_open(path);
	if (elf && is_same_build(search, elf))
		adopt(search, path, elf);
	else if (strcmp(path, search->pinned) == 0)
		FG_TROUBLE(trouble, elf ? FG_BINARY_STALE : FG_BINARY_DAMAGED, "%.*s %s",
			   FG_SHOW(search->path),
			   elf ? "was overwritten before it was read" : "is not a whole ELF file");
	else if (elf && (search->build_id.len || search->link.len))
		FG_TROUBLE(trouble, FG_BINARY_STALE,
			   "%s is not what was recorded (its %s differs), and was not used", path,
			   search->build_id.len ? "build id" : "checksum");
	else if (!elf && errno == ENOEXEC)
		FG_TROUBLE(trouble, FG_BINARY_DAMAGED, "%s is not a whole ELF file", path);
	else if (!elf && errno == EACCES && fg_str_is(search->path, path))
		FG_TROUBLE(trouble, FG_BINARY_RESTRICTED, "%s may not be read", path);
	fg_watch_look();
	fg_elf_close(elf);
}

static bool has(const struct search *search, enum fg_role role)
{
	return search->files->handles[role];
}

static bool lacks_debug_file(const struct search *search)
{
	return !has(search, FG_ROLE_SYMBOLS) ||
	       (fg_wants_dwarf(search->paths.opts) && !has(search, FG_ROLE_DEBUG));
}

/* Only unwinding needs the code, and only user code is unwound. */
static bool lacks_image(const struct search *search)
{
	return search->spec->kind == FG_BINARY_FILE ? !has(search, FG_ROLE_IMAGE) : !search->found;
}

static void try_paths(struct search *search)
{
	const char *path;
	/* Even if no DWARF is wanted, a debug file may hold the rules to unwind by. */
	while ((lacks_image(search) || !has(search, FG_ROLE_SYMBOLS) ||
		!has(search, FG_ROLE_DEBUG)) &&
	       (path = fg_paths_next(&search->paths)))
		examine(search, path);
}

static void add_kernels(struct search *search)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/boot/vmlinux-", "" },
		{ "/lib/modules/", "/build/vmlinux" },
	};
	const struct fg_binary_spec *spec = search->spec;
	if (search->paths.opts->vmlinux) {
		fg_paths_add(&search->paths, "%s", search->paths.opts->vmlinux);
		return;
	}
	fg_paths_add_symfs(&search->paths, fg_str("vmlinux"), spec->build_id, "elf");
	fg_paths_add_cached(&search->paths, spec->build_id, "elf");
	for (size_t i = 0; spec->release.len && i < FG_COUNT(places); i++)
		fg_paths_add_joined(&search->paths, places[i][0], spec->release, places[i][1],
				    fg_str(""));
}

static void add_images(struct search *search)
{
	const struct fg_binary_spec *spec = search->spec;
	struct fg_paths *paths = &search->paths;
	struct fg_str name = search->path;
	bool vdso = fg_str_starts(name, "[vdso");
	if (!spec->displaced)
		fg_paths_add_symfs(paths, search->path, spec->build_id, vdso ? "vdso" : "elf");
	if (search->origin->path)
		fg_paths_add(paths, "%s", *search->pinned ? search->pinned : search->origin->path);
	fg_paths_add_cached(paths, spec->build_id, vdso ? "vdso" : "elf");
	if (spec->kind == FG_BINARY_MODULE && fg_str_drop_prefix(&name, "[") &&
	    fg_str_drop_suffix(&name, "]"))
		fg_paths_add_joined(&search->paths, "", name, ".ko", fg_str(""));
	if (fg_str_is(search->path, FG_VDSO) &&
	    (spec->build_id.len || fg_host_has_release(spec->release)))
		fg_paths_add(paths, FG_VDSO);
	/* What has taken a deleted file's place is another file, unless a build id says it is not.
	 */
	bool by_inode =
		spec->file.inode && (search->origin->path || spec->displaced || paths->opts->live);
	if (spec->build_id.len ||
	    (search->path.len == spec->path.len && !spec->foreign && !by_inode))
		fg_paths_add_own(paths, search->path);
}

static void add_debug_files(struct search *search)
{
	static const char root[] = "/usr/lib/debug";
	struct fg_str link = fg_buf_str(&search->link), folder = search->path;
	fg_paths_add_debug(&search->paths, fg_buf_str(&search->build_id));
	if (!fg_str_starts(folder, "/"))
		return;
	folder.len -= fg_str_base_name(folder).len;
	if (link.len) {
		fg_paths_add_joined(&search->paths, "", folder, "", link);
		fg_paths_add_joined(&search->paths, "", folder, ".debug/", link);
		fg_paths_add_joined(&search->paths, root, folder, "", link);
	}
	if (search->build_id.len) {
		fg_paths_add_joined(&search->paths, "", search->path, ".debug", fg_str(""));
		fg_paths_add_joined(&search->paths, root, search->path, ".debug", fg_str(""));
		fg_paths_add_joined(&search->paths, root, search->path, "", fg_str(""));
	}
}

static void fetch(struct search *search, const char *what)
{
	int number = fg_debuginfod_fetch(&search->paths, what, fg_buf_str(&search->build_id));
	search->paths.failed |= number == ENOMEM;
	search->network_error = number ? number : search->network_error;
	try_paths(search);
}

static void conclude(struct search *search)
{
	struct fg_trouble *trouble = search->trouble;
	bool named = has(search, FG_ROLE_SYMBOLS) ||
		     fg_elf_has(search->files->handles[FG_ROLE_IMAGE], ".gnu_debugdata");
	if (!search->found && search->spec->displaced) {
		FG_TROUBLE(
			trouble, FG_BINARY_STALE,
			"%.*s was several files while it was recorded, and the one that is there "
			"now was not used for the others: record with --buildid-mmap",
			FG_SHOW(search->path));
		return;
	}
	if (!search->found && !trouble->text.len && search->paths.opts->live &&
	    search->spec->file.inode)
		FG_TROUBLE(trouble, FG_BINARY_MISSING,
			   "%.*s was gone or had changed before it could be opened, or may not be "
			   "read",
			   FG_SHOW(search->path));
	else if (!search->found && !trouble->text.len)
		FG_TROUBLE(trouble, FG_BINARY_MISSING, "%.*s was not found",
			   FG_SHOW(search->spec->path));
	if (!search->found) {
		fg_buf_printf(&trouble->text, ": give the recorded file with %s",
			      search->spec->kind == FG_BINARY_KERNEL ? "--vmlinux" : "--symfs");
		fg_build_id_mention(&trouble->text, fg_buf_str(&search->build_id));
	} else if (!named) {
		if (!trouble->text.len)
			trouble->state =
				search->network_error ? FG_BINARY_MISSING : FG_BINARY_STRIPPED;
		fg_buf_printf(&trouble->text,
			      "%s%.*s is stripped: install its debug file, or use --symfs%s",
			      trouble->text.len ? "; " : "", FG_SHOW(search->path),
			      search->paths.opts->debuginfod ? "" : " or --debuginfod");
		fg_build_id_mention(&trouble->text, fg_buf_str(&search->build_id));
	} else if (lacks_debug_file(search) && trouble->text.len) {
		trouble->state = FG_BINARY_FOUND;
		fg_buf_puts(&trouble->text,
			    ": for inlined frames and lines, give the right one with --symfs");
		fg_build_id_mention(&trouble->text, fg_buf_str(&search->build_id));
	} else {
		fg_trouble_clear(trouble);
	}
	if (search->network_error)
		fg_buf_printf(&trouble->text, "%sdebuginfod failed for %.*s: %s",
			      trouble->text.len ? "; " : "",
			      FG_SHOW(fg_str_base_name(search->path)),
			      strerror(search->network_error));
}

struct fg_error *fg_search(const struct fg_symbol_opts *opts, const struct fg_binary_spec *spec,
			   const struct fg_origin *origin, struct fg_files *files,
			   struct fg_trouble *trouble)
{
	struct search search = {
		.spec = spec,
		.path = spec->path,
		.origin = origin,
		.paths = { .opts = opts, .pid = spec->pid },
		.files = files,
		.trouble = trouble,
	};
	fg_str_drop_suffix(&search.path, " (deleted)");
	if (origin->path && opts->live)
		snprintf(search.pinned, sizeof(search.pinned), FG_OS_DESCRIPTOR, origin->fd);
	fg_buf_add(&search.build_id, spec->build_id);
	if (spec->kind == FG_BINARY_KERNEL)
		add_kernels(&search);
	else
		add_images(&search);
	try_paths(&search);
	if (search.found)
		fg_trouble_clear(trouble);
	add_debug_files(&search);
	try_paths(&search);
	if (lacks_debug_file(&search))
		fetch(&search, "debuginfo");
	if (lacks_image(&search))
		fetch(&search, "executable");
	conclude(&search);

	search.paths.failed |= search.build_id.failed || search.link.failed;
	fg_buf_release(&search.build_id);
	fg_buf_release(&search.link);
	return fg_paths_release(&search.paths, NULL);
}
