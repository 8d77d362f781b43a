/* Where a process's map and jitdump are looked for. */
#include <errno.h>
#include <stdio.h>

#include "base/os.h"
#include "io/sniff.h"
#include "symbol/jit/jit.h"
#include "symbol/search/host.h"
#include "symbol/search/paths.h"

static struct fg_error *read_path(struct fg_jit *jit, const char *path)
{
	struct fg_source *source;
	struct fg_error *err = fg_source_open_lines(path, NULL, &source);
	if (!err)
		err = fg_jit_read(jit, source);
	fg_source_close(source);
	return err;
}

static struct fg_error *read_first(struct fg_jit *jit, struct fg_paths *paths,
				   struct fg_trouble *trouble)
{
	for (const char *path; !jit->codes.count && (path = fg_paths_next(paths));) {
		struct fg_error *err = fg_is_regular_file(path) ? read_path(jit, path) : NULL;
		if (!err)
			continue;
		fg_jit_release(jit);
		if (fg_error_is_shortage(err))
			return fg_paths_release(paths, err);
		FG_TROUBLE(trouble,
			   fg_error_number(err) == EACCES ? FG_BINARY_RESTRICTED
							  : FG_BINARY_DAMAGED,
			   "%s: give a copy with --perf-map", fg_error_message(err));
		fg_error_free(err);
	}
	return fg_paths_release(paths, NULL);
}

static struct fg_error *read_given(struct fg_jit *jit, const char *path)
{
	struct fg_error *err = read_path(jit, path);
	if (!err && !jit->codes.count)
		err = fg_error_new("%s: neither a jitdump nor lines of START SIZE NAME", path);
	return err ? fg_error_placed(err) : NULL;
}

struct fg_error *fg_jit_load_map(struct fg_jit *jit, const struct fg_symbol_opts *opts,
				 const struct fg_binary_spec *spec, struct fg_trouble *trouble)
{
	for (size_t i = opts->perf_maps.count; i--;)
		if (opts->perf_maps.items[i].pid == spec->pid)
			return read_given(jit, opts->perf_maps.items[i].path);

	long long pid = spec->pid, inner = fg_host_inner_pid(pid);
	char path[sizeof("/tmp/perf-.map") + 20];
	snprintf(path, sizeof(path), "/tmp/perf-%lld.map", pid);
	FG_TROUBLE(trouble, FG_BINARY_MISSING,
		   "%s was not found: have the runtime write it, or give --perf-map %lld=FILE",
		   path, pid);
	struct fg_paths paths = { .opts = opts };
	fg_paths_add_symfs(&paths, fg_str(path), (struct fg_str){ 0 }, NULL);
	fg_paths_add(&paths, FG_OS_PROCESS "/root/tmp/perf-%lld.map", pid, inner);
	fg_paths_add(&paths, "%s", path);
	return read_first(jit, &paths, trouble);
}

struct fg_error *fg_jit_load_dump(struct fg_jit *jit, const struct fg_symbol_opts *opts,
				  const struct fg_binary_spec *spec, struct fg_trouble *trouble)
{
	if (!spec->path.len)
		return NULL;
	FG_TROUBLE(trouble, FG_BINARY_MISSING,
		   "%.*s was not found: give it with --perf-map %lld=FILE", FG_SHOW(spec->path),
		   (long long)spec->pid);
	struct fg_paths paths = { .opts = opts, .pid = spec->pid };
	fg_paths_add_everywhere(&paths, spec->path);
	return read_first(jit, &paths, trouble);
}
