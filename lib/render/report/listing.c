#include "render/report/listing.h"

#include <sys/stat.h>

static bool is_at(struct fg_buf *path, const char *dir, struct fg_str file)
{
	struct stat status;
	path->len = 0;
	fg_buf_puts(path, dir);
	fg_buf_puts(path, dir[0] && !fg_str_ends(fg_str(dir), "/") ? "/" : "");
	fg_buf_add(path, file);
	return stat(fg_buf_cstr(path), &status) == 0 && S_ISREG(status.st_mode);
}

/* The longest match wins, whichever folder it is in. */
static bool find(struct fg_buf *path, struct fg_str file, const char *const *dirs, size_t dir_count)
{
	if (fg_str_find(file, '\0'))
		return false;
	fg_str_drop_prefix(&file, "file://");
	for (struct fg_str rest = file, folder; rest.len; fg_str_next(&rest, '/', &folder))
		for (size_t i = 0; i < dir_count && rest.data[0] != '/'; i++)
			if (is_at(path, dirs[i], rest))
				return true;
	return is_at(path, fg_str_is(file, "-") ? "." : "", file);
}

struct fg_error *fg_listing_load(struct fg_listing *listing, struct fg_str file,
				 const char *const *dirs, size_t dir_count)
{
	if (!find(&listing->path, file, dirs, dir_count))
		return fg_buf_error(&listing->path);
	struct fg_source *source;
	struct fg_str rest = { 0 }, line;
	struct fg_error *err = fg_source_open(fg_buf_cstr(&listing->path), NULL, &source);
	if (!err)
		err = fg_source_read_all(source, &rest);
	if (!err) {
		fg_buf_add(&listing->text, rest);
		err = fg_buf_error(&listing->text);
	}
	fg_source_close(source);
	listing->found = !err;
	rest = fg_buf_str(&listing->text);
	while (!err && fg_str_next_line(&rest, &line))
		err = FG_PUSH(&listing->lines, line) ? NULL : fg_error_no_memory();
	return err;
}

void fg_listing_release(struct fg_listing *listing)
{
	fg_buf_release(&listing->text);
	fg_buf_release(&listing->path);
	free(listing->lines.items);
	*listing = (struct fg_listing){ 0 };
}
