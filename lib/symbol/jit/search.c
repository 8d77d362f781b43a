#include "symbol/jit/search.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os.h"
#include "io/sniff.h"
#include "symbol/search/host.h"

static struct fg_error *read_path(struct fg_jit *jit, const char *path)
{
	struct fg_source *source;
	struct fg_error *err = fg_source_open_lines(path, NULL, &source);
	if (!err)
		err = fg_jit_read(jit, source);
	fg_source_close(source);
	return err;
}

/* Of a file that was only guessed at, a failure is told with the missing names. What is said of one
 * that was read holds only if it gave none. */
static struct fg_error *to_trouble(struct fg_error *err, const char *path,
				   struct fg_trouble *trouble)
{
	if (fg_error_is_shortage(err))
		return err;
	if (err)
		FG_TROUBLE(trouble,
			   fg_error_number(err) == EACCES ? FG_BINARY_RESTRICTED
							  : FG_BINARY_DAMAGED,
			   "%s: give a copy with --perf-map", fg_error_message(err));
	else
		FG_TROUBLE(trouble, FG_BINARY_MISSING,
			   "%s names no code: a runtime may write its buffer only at a normal exit",
			   fg_str_base_name(fg_str(path)).data);
	fg_error_free(err);
	return NULL;
}

static struct fg_error *read_first(struct fg_jit *jit, struct fg_paths *paths,
				   struct fg_trouble *trouble)
{
	struct fg_error *err = NULL;
	for (const char *path; !err && !jit->codes.count && (path = fg_paths_next(paths));) {
		if (!fg_is_regular_file(path))
			continue;
		err = read_path(jit, path);
		if (err)
			fg_jit_release(jit);
		err = to_trouble(err, path, trouble);
	}
	return fg_paths_release(paths, err);
}

static bool is_running(int64_t pid)
{
	char path[sizeof(FG_OS_PROCESS) + 20];
	snprintf(path, sizeof(path), FG_OS_PROCESS, (long long)pid);
	return access(path, F_OK) == 0;
}

/* A map has no times, but what is new in it was written after the look before. */
static struct fg_error *look(struct fg_jit_file *file, bool finished, struct fg_trouble *trouble)
{
	uint64_t time = file->last_look;
	file->last_look = fg_clock_ns();
	file->paths.tried = 0;
	for (const char *path; (path = fg_paths_next(&file->paths));)
		if (fg_is_regular_file(path))
			return to_trouble(
				fg_jit_read_on(&file->jit, &file->progress, path, time, finished),
				path, trouble);
	return NULL;
}

struct fg_error *fg_jit_follow(struct fg_jit_file *file, uint64_t since, struct fg_trouble *trouble)
{
	if (!file->jit.growing || file->last_look > since)
		return NULL;
	file->jit.growing = since != UINT64_MAX;
	return look(file, !file->jit.growing, trouble);
}

/* `path` is as the process sees it. An open folder can be read after its container has ended. */
static void add_held(struct fg_jit_file *file, int64_t pid, struct fg_str path)
{
	struct fg_str name = fg_str_base_name(path);
	struct fg_buf folder = { 0 };
	fg_buf_printf(&folder, FG_OS_PROCESS "/root", (long long)pid);
	fg_buf_add(&folder, fg_span(path.data, name.data));
	file->folder = open(fg_buf_cstr(&folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	file->has_folder = file->folder >= 0;
	if (file->has_folder)
		fg_paths_add(&file->paths, FG_OS_DESCRIPTOR "/%.*s", file->folder, (int)name.len,
			     name.data);
	file->paths.failed |= folder.failed;
	fg_buf_release(&folder);
}

/* `inner` and `outer` are the file's path for the process and for us. */
static struct fg_error *load(struct fg_jit_file *file, const struct fg_symbol_opts *opts,
			     int64_t pid, struct fg_str inner, struct fg_str outer,
			     struct fg_trouble *trouble)
{
	struct fg_paths *paths = &file->paths;
	*paths = (struct fg_paths){ .opts = opts, .pid = pid };
	fg_paths_add_symfs(paths, outer, (struct fg_str){ 0 }, NULL);
	struct fg_error *err = read_first(&file->jit, paths, trouble);
	if (err || file->jit.codes.count || !fg_str_starts(inner, "/"))
		return err;

	*paths = (struct fg_paths){ .opts = opts, .pid = pid };
	bool followed = opts->ongoing && is_running(pid);
	if (!fg_os_container(pid))
		fg_paths_add_own(paths, inner);
	else if (followed)
		add_held(file, pid, inner);
	fg_paths_add(paths, FG_OS_PROCESS "/root%.*s", (long long)pid, (int)inner.len, inner.data);
	fg_paths_add(paths, "%.*s", (int)outer.len, outer.data);
	if (!followed)
		return read_first(&file->jit, paths, trouble);
	file->jit.growing = true;
	/* The last name that an address has now is right for the samples that are yet to come. */
	file->last_look = opts->live ? fg_clock_ns() : 0;
	return paths->failed ? fg_error_no_memory() : look(file, false, trouble);
}

static struct fg_error *read_given(struct fg_jit *jit, const char *path)
{
	struct fg_error *err = read_path(jit, path);
	if (!err && !jit->codes.count)
		err = fg_error_new("%s: neither a jitdump nor lines of START SIZE NAME", path);
	return err ? fg_error_placed(err) : NULL;
}

struct fg_error *fg_jit_load_map(struct fg_jit_file *file, const struct fg_symbol_opts *opts,
				 const struct fg_binary_spec *spec, struct fg_trouble *trouble)
{
	for (size_t i = opts->perf_maps.count; i--;)
		if (opts->perf_maps.items[i].pid == spec->pid)
			return read_given(&file->jit, opts->perf_maps.items[i].path);

	long long pid = spec->pid;
	char outer[sizeof("/tmp/perf-.map") + 20], inner[sizeof(outer)];
	snprintf(outer, sizeof(outer), "/tmp/perf-%lld.map", pid);
	snprintf(inner, sizeof(inner), "/tmp/perf-%lld.map", (long long)fg_host_inner_pid(pid));
	FG_TROUBLE(trouble, FG_BINARY_MISSING,
		   "%s was not found: have the runtime write it, or give --perf-map %lld=FILE",
		   outer, pid);
	return load(file, opts, pid, fg_str(inner), fg_str(outer), trouble);
}

struct fg_error *fg_jit_load_dump(struct fg_jit_file *file, const struct fg_symbol_opts *opts,
				  const struct fg_binary_spec *spec, struct fg_trouble *trouble)
{
	if (!spec->path.len)
		return NULL;
	FG_TROUBLE(trouble, FG_BINARY_MISSING,
		   "%.*s was not found: give it with --perf-map %lld=FILE", FG_SHOW(spec->path),
		   (long long)spec->pid);
	return load(file, opts, spec->pid, spec->path, spec->path, trouble);
}

void fg_jit_file_release(struct fg_jit_file *file)
{
	if (file->has_folder)
		close(file->folder);
	fg_jit_progress_release(&file->progress);
	fg_intern_release(&file->paths.list);
	fg_jit_release(&file->jit);
}
