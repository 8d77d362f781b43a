#include "symbol/search/paths.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/os.h"
#include "io/source.h"
#include "symbol/elf/archive.h"
#include "symbol/elf/watch.h"
#include "symbol/search/host.h"
#include "symbol/search/tarball.h"

#define WHOLE(str) (int)(str).len, (str).data

enum {
	LONGEST_BUILD_ID = 64,
};

void fg_paths_add(struct fg_paths *paths, const char *format, ...)
{
	char *path;
	va_list args;
	va_start(args, format);
	int len = vasprintf(&path, format, args);
	va_end(args);
	paths->failed |= len < 0 || fg_intern(&paths->list, fg_str(path)) == FG_NONE;
	if (len >= 0)
		free(path);
}

/* ROOT/FOLDER.build-id/ab/cdef...ENDING[/LEAF] */
static void add_by_id(struct fg_paths *paths, const char *root, const char *folder,
		      struct fg_str build_id, const char *ending, const char *leaf)
{
	if (!build_id.len)
		return;
	struct fg_buf id = { 0 };
	for (size_t i = 0; i < build_id.len; i++) {
		fg_buf_number(&id, (unsigned char)build_id.data[i], 16, 2);
		if (i == 0)
			fg_buf_putc(&id, '/');
	}
	fg_paths_add(paths, "%s/%s.build-id/%s%s%s%s", root, folder, fg_buf_cstr(&id), ending,
		     leaf ? "/" : "", leaf ? leaf : "");
	paths->failed |= id.failed;
	fg_buf_release(&id);
}

static void add_in_cache(struct fg_paths *paths, const char *root, const char *folder,
			 struct fg_str build_id, const char *leaf)
{
	add_by_id(paths, root, folder, build_id, "", leaf);
	if (strcmp(leaf, "kallsyms") != 0) /* before perf 4.8, the entry was the file itself */
		add_by_id(paths, root, folder, build_id, "", NULL);
}

/* "0x" and hexadecimal digits, which zeros pad. */
static bool spells(struct fg_str text, struct fg_str build_id)
{
	char bytes[LONGEST_BUILD_ID];
	size_t len = 0;
	fg_str_drop_prefix(&text, "0x");
	for (uint64_t byte; text.len >= 2 && len < sizeof(bytes) &&
			    fg_str_to_u64((struct fg_str){ text.data, 2 }, 16, &byte);
	     text = fg_str_from(text, 2))
		bytes[len++] = (char)byte;
	struct fg_str listed = { bytes, len };
	return !text.len &&
	       (fg_build_id_matches(build_id, listed) || fg_build_id_matches(listed, build_id));
}

/* The folder may have been made on Windows. */
static void add_relative(struct fg_paths *paths, const char *root, struct fg_str relative)
{
	char *path = strndup(relative.data, relative.len);
	for (char *backslash = path; path && (backslash = strchr(backslash, '\\'));)
		*backslash = '/';
	if (path)
		fg_paths_add(paths, "%s/%s", root, path);
	paths->failed |= !path;
	free(path);
}

/* A line is "0xID=PATH". A list that cannot be read is like a binary that is not there. */
static void add_listed(struct fg_paths *paths, const char *root, struct fg_str build_id)
{
	struct fg_buf path = { 0 };
	struct fg_source *list = NULL;
	fg_buf_printf(&path, "%s/build_id_list", root);
	struct fg_error *unread = fg_is_regular_file(fg_buf_cstr(&path))
					  ? fg_source_open(path.data, NULL, &list)
					  : NULL;
	for (struct fg_str line, id; list && !unread && fg_source_line(list, &line, &unread);)
		if (fg_str_next(&line, '=', &id) && spells(fg_str_trim(id), build_id))
			add_relative(paths, root, line);
	paths->failed |= path.failed;
	fg_watch_fail(fg_error_forgive(unread));
	fg_source_close(list);
	fg_buf_release(&path);
}

/* simpleperf's binary_cache: what its build_id_list gives, and an APK that lies directly in it. */
static void add_in_binary_cache(struct fg_paths *paths, const char *root, struct fg_str path,
				struct fg_str build_id)
{
	if (build_id.len)
		add_listed(paths, root, build_id);
	const char *separator = fg_str_search(path, FG_IN_ARCHIVE);
	if (!separator)
		return;
	const char *archive = fg_str_base_name(fg_span(path.data, separator)).data;
	fg_paths_add(paths, "%s/%.*s", root, (int)(fg_str_end(path) - archive), archive);
}

static void add_unpacked(struct fg_paths *paths, size_t symfs, struct fg_str build_id,
			 const char *leaf)
{
	const struct fg_unpacked *unpacked = paths->opts->unpacked;
	for (size_t i = 0; unpacked && build_id.len && i < unpacked->count; i++) {
		const struct fg_unpacked_file *file = &unpacked->items[i];
		if (file->symfs == symfs && strcmp(file->kind, leaf) == 0 &&
		    spells(fg_str(file->build_id), build_id))
			fg_paths_add(paths, FG_OS_DESCRIPTOR, file->fd);
	}
}

void fg_paths_add_symfs(struct fg_paths *paths, struct fg_str path, struct fg_str build_id,
			const char *leaf)
{
	for (size_t i = 0; i < paths->opts->symfs.count; i++) {
		const char *root = paths->opts->symfs.items[i];
		if (fg_str_starts(path, "/"))
			fg_paths_add(paths, "%s%.*s", root, WHOLE(path));
		if (path.len)
			fg_paths_add(paths, "%s/%.*s", root, WHOLE(fg_str_base_name(path)));
		if (leaf && strcmp(leaf, "elf") == 0)
			add_in_binary_cache(paths, root, path, build_id);
		if (leaf) {
			add_unpacked(paths, i, build_id, leaf);
			add_in_cache(paths, root, "", build_id, leaf);
			add_in_cache(paths, root, ".debug/", build_id, leaf);
		}
	}
}

void fg_paths_add_cached(struct fg_paths *paths, struct fg_str build_id, const char *leaf)
{
	const char *home = getenv("HOME");
	if (home)
		add_in_cache(paths, home, ".debug/", build_id, leaf);
}

void fg_paths_add_own(struct fg_paths *paths, struct fg_str path)
{
	if (!fg_str_starts(path, "/"))
		return;
	if (paths->pid > 0)
		fg_paths_add(paths, FG_OS_PROCESS "/root%.*s", (long long)paths->pid, WHOLE(path));
	fg_paths_add(paths, "%.*s", WHOLE(path));
}

void fg_paths_add_everywhere(struct fg_paths *paths, struct fg_str path)
{
	fg_paths_add_symfs(paths, path, (struct fg_str){ 0 }, NULL);
	fg_paths_add_own(paths, path);
}

void fg_paths_add_joined(struct fg_paths *paths, const char *before, struct fg_str middle,
			 const char *after, struct fg_str last)
{
	struct fg_buf path = { 0 };
	fg_buf_puts(&path, before);
	fg_buf_add(&path, middle);
	fg_buf_puts(&path, after);
	fg_buf_add(&path, last);
	fg_paths_add_everywhere(paths, fg_buf_str(&path));
	paths->failed |= path.failed;
	fg_buf_release(&path);
}

void fg_paths_add_beside(struct fg_paths *paths, struct fg_str neighbour, struct fg_str name,
			 const char *ending)
{
	if (!neighbour.len || !name.len || name.data[0] == '/')
		return;
	char *link = strndup(neighbour.data, neighbour.len);
	char *real = link ? realpath(link, NULL) : NULL;
	paths->failed |= !real && errno == ENOMEM;
	if (real)
		fg_paths_add(paths, "%.*s/%.*s%s", (int)(strrchr(real, '/') - real), real,
			     WHOLE(name), ending);
	free(real);
	free(link);
}

void fg_paths_add_debug(struct fg_paths *paths, struct fg_str build_id)
{
	static const char folder[] = "usr/lib/debug/";
	for (size_t i = 0; i < paths->opts->symfs.count; i++) {
		add_by_id(paths, paths->opts->symfs.items[i], folder, build_id, ".debug", NULL);
		add_by_id(paths, paths->opts->symfs.items[i], "", build_id, ".debug", NULL);
	}
	fg_paths_add_symfs(paths, (struct fg_str){ 0 }, build_id, "debug");
	fg_paths_add_cached(paths, build_id, "debug");
	if (paths->pid > 0) {
		char root[sizeof(FG_OS_PROCESS "/root") + 20];
		snprintf(root, sizeof(root), FG_OS_PROCESS "/root", (long long)paths->pid);
		add_by_id(paths, root, folder, build_id, ".debug", NULL);
	}
	add_by_id(paths, "", folder, build_id, ".debug", NULL);
}

const char *fg_paths_next(struct fg_paths *paths)
{
	return paths->tried < paths->list.count ? paths->list.items[paths->tried++].data : NULL;
}

struct fg_error *fg_paths_release(struct fg_paths *paths, struct fg_error *err)
{
	fg_intern_release(&paths->list);
	return !err && paths->failed ? fg_error_no_memory() : err;
}

bool fg_is_regular_file(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}
