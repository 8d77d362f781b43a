#include "render/source/find.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

struct attempt {
	const struct fg_source_search *search;
	struct fg_buf *path;
	enum fg_source_place place;
	bool no_memory;
};

static bool resolve(struct attempt *attempt, const char *path, char real[PATH_MAX])
{
	if (realpath(path, real))
		return true;
	attempt->no_memory |= errno == ENOMEM;
	return false;
}

static bool is_under(struct attempt *attempt, const char *real_file, const char *dir)
{
	char real_dir[PATH_MAX];
	struct fg_str rest = fg_str(real_file);
	return resolve(attempt, dir[0] ? dir : ".", real_dir) &&
	       fg_str_drop_prefix(&rest, real_dir) && (rest.data[0] == '/' || !real_dir[1]);
}

static bool is_allowed(struct attempt *attempt)
{
	const struct fg_source_search *search = attempt->search;
	char real[PATH_MAX];
	if (!search->confined)
		return true;
	if (!resolve(attempt, fg_buf_cstr(attempt->path), real))
		return false;
	for (size_t i = 0; i < search->dir_count; i++)
		if (is_under(attempt, real, search->dirs[i]))
			return true;
	return is_under(attempt, real, ".");
}

static bool is_at(struct attempt *attempt, const char *dir, struct fg_str file)
{
	struct fg_buf *path = attempt->path;
	struct stat status;
	path->len = 0;
	fg_buf_puts(path, dir);
	fg_buf_puts(path, dir[0] && !fg_str_ends(fg_str(dir), "/") ? "/" : "");
	fg_buf_add(path, file);
	if (stat(fg_buf_cstr(path), &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	attempt->place = is_allowed(attempt) ? FG_SOURCE_FOUND : FG_SOURCE_OUTSIDE;
	return attempt->place == FG_SOURCE_FOUND;
}

/* The longest match wins, whichever folder it is in. */
static void try_paths(struct attempt *attempt, struct fg_str file)
{
	const struct fg_source_search *search = attempt->search;
	for (struct fg_str rest = file, folder; rest.len; fg_str_next(&rest, '/', &folder))
		for (size_t i = 0; i < search->dir_count && rest.data[0] != '/'; i++)
			if (is_at(attempt, search->dirs[i], rest))
				return;
	is_at(attempt, "", file);
}

struct fg_error *fg_source_find(const struct fg_source_search *search, struct fg_str file,
				struct fg_buf *path, enum fg_source_place *place)
{
	struct attempt attempt = { .search = search, .path = path };
	fg_str_drop_prefix(&file, "file://");
	if (file.len < PATH_MAX && !fg_str_find(file, '\0'))
		try_paths(&attempt, file);
	*place = attempt.place;
	return attempt.no_memory ? fg_error_no_memory() : fg_buf_error(path);
}
