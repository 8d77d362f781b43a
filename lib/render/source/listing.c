#include "render/source/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/os.h"
#include "io/source.h"
#include "render/source/changed.h"

enum {
	MAX_MEBIBYTES = 64,
	MAX_SIZE = MAX_MEBIBYTES << 20,
	TAB_STOP = 8,
	MOST_CHANGED_NAMED = 5, /* a fresh checkout makes every file new */
};

struct fg_listed_file {
	struct fg_listing listing;
	bool loaded, warned;
};

/* Makes the text last as long as the listings. */
static struct fg_error *keep(struct fg_listings *listings, struct fg_str text, struct fg_str *kept)
{
	const char *copy = fg_arena_copy(&listings->arena, text);
	*kept = (struct fg_str){ copy, copy ? text.len : 0 };
	return copy ? NULL : fg_error_no_memory();
}

/* Takes over `problem`, and makes it the listing's warning. */
static struct fg_error *keep_warning(struct fg_listings *listings, struct fg_error *problem,
				     struct fg_listing *listing)
{
	if (!problem || fg_error_is_shortage(problem))
		return problem;
	struct fg_error *err = keep(listings, fg_str(fg_error_message(problem)), &listing->warning);
	fg_error_free(problem);
	return err;
}

static struct fg_error *split_lines(struct fg_listings *listings, struct fg_listing *listing)
{
	struct fg_str rest = listing->text, line;
	size_t count = 0;
	while (fg_str_next(&rest, '\n', &line))
		count++;
	struct fg_str *lines = fg_arena_alloc(&listings->arena, (count + 1) * sizeof(*lines));
	if (!lines)
		return fg_error_no_memory();
	listing->lines = lines;
	for (rest = listing->text; fg_str_next_line(&rest, &line);)
		lines[listing->line_count++] = line;
	return NULL;
}

static struct fg_error *too_large(const char *path)
{
	return fg_error_new("%s is over the limit of %d MiB", path, MAX_MEBIBYTES);
}

static struct fg_error *read_text(struct fg_listings *listings, int fd, off_t size,
				  struct fg_listing *listing)
{
	const char *path = listing->path.data;
	if (size > MAX_SIZE)
		return too_large(path);
	/* The kernel's files have no size, and reading one may never end. */
	if (!size)
		return NULL;
	struct fg_source *source;
	struct fg_str text = { 0 };
	struct fg_error *err = fg_source_open_descriptor(fd, path, NULL, &source);
	if (!err)
		err = fg_source_peek(source, MAX_SIZE + 1, &text);
	if (!err)
		err = text.len > MAX_SIZE ? too_large(path) : keep(listings, text, &listing->text);
	fg_source_close(source);
	return err ? err : split_lines(listings, listing);
}

/* Also gives the reason to think that a file which it has read has changed. */
static struct fg_error *read_file(struct fg_listings *listings, struct fg_str file,
				  struct fg_listing *listing)
{
	const char *path = listing->path.data;
	struct stat status = { 0 };
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct fg_error *err = fd < 0 || fstat(fd, &status) != 0
				       ? fg_error_system(errno, "%s", path)
				       : read_text(listings, fd, status.st_size, listing);
	if (fd >= 0)
		close(fd);
	if (err)
		return fg_error_is_shortage(err) ? err : fg_error_at(err, "no source is shown");
	struct fg_found_source source = { file, path, listing->text, fg_os_written(&status) };
	err = listings->input ? fg_source_check(&source, listings->input) : NULL;
	listing->found = true;
	listing->changed = err;
	return err;
}

static struct fg_error *load(struct fg_listings *listings, struct fg_str file,
			     struct fg_listing *listing)
{
	struct fg_buf path = { 0 };
	enum fg_source_place place;
	*listing = (struct fg_listing){ 0 };
	struct fg_error *err = fg_source_find(&listings->search, file, &path, &place);
	listing->missing = place == FG_SOURCE_MISSING;
	if (!err && listing->missing)
		err = fg_error_new(
			"cannot find the source file %.*s; --source-dir says where to look",
			FG_SHOW(file));
	if (!err && place == FG_SOURCE_OUTSIDE)
		err = fg_error_new("the source file %.*s is left out, as it lies outside the "
				   "current folder and every --source-dir",
				   FG_SHOW(file));
	if (!err)
		err = keep(listings, fg_buf_str(&path), &listing->path);
	fg_buf_release(&path);
	return keep_warning(listings, err ? err : read_file(listings, file, listing), listing);
}

static void warn(struct fg_listings *listings, const struct fg_listing *listing)
{
	listings->changed += listing->changed;
	if (listing->missing && listings->ignores_missing)
		return;
	if (!listing->changed || listings->changed <= MOST_CHANGED_NAMED)
		fg_warn(listings->log, "%s", listing->warning.data);
	else if (listings->changed == MOST_CHANGED_NAMED + 1)
		fg_warn(listings->log, "more source files seem to have changed, and are not named");
}

struct fg_error *fg_listings_get(struct fg_listings *listings, struct fg_str file,
				 uint64_t last_line, struct fg_listing *listing)
{
	*listing = (struct fg_listing){ 0 };
	uint32_t id = fg_intern(&listings->names, file);
	if (id == FG_NONE || !FG_EXTEND(&listings->files, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_listed_file *listed = &listings->files.items[id];
	struct fg_error *err = listed->loaded ? NULL : load(listings, file, &listed->listing);
	if (err)
		return err;
	listed->loaded = true;
	if (!listed->listing.found || last_line <= listed->listing.line_count)
		*listing = listed->listing;
	else
		err = keep_warning(listings,
				   fg_error_new("%s has no line %llu, so it is not the source that "
						"was profiled; --source-dir says where to look",
						listed->listing.path.data,
						(unsigned long long)last_line),
				   listing);
	if (listing->warning.len && !listed->warned) {
		listed->warned = true;
		warn(listings, listing);
	}
	return err;
}

void fg_listings_release(struct fg_listings *listings)
{
	fg_intern_release(&listings->names);
	free(listings->files.items);
	fg_arena_release(&listings->arena);
	*listings = (struct fg_listings){ .search = listings->search,
					  .input = listings->input,
					  .log = listings->log,
					  .ignores_missing = listings->ignores_missing };
}

void fg_source_line_put(struct fg_buf *buf, struct fg_str text)
{
	size_t start = buf->len;
	for (size_t i = 0; i < text.len; i++) {
		if (text.data[i] != '\t')
			fg_buf_putc(buf, text.data[i]);
		else
			fg_buf_printf(buf, "%*s", (int)(TAB_STOP - (buf->len - start) % TAB_STOP),
				      "");
	}
}
