#include "symbol/search/android.h"

#include <errno.h>

#include "io/mapped.h"
#include "symbol/search/host.h"
#include "symbol/watch.h"

/* A zip file ends in a directory of its members, and a record that says where that starts. */
enum {
	END_SIZE = 22,
	END_DIRECTORY = 16,
	LONGEST_COMMENT = 0xffff,

	ENTRY_SIZE = 46,
	ENTRY_METHOD = 10,
	ENTRY_LENGTH = 24,
	ENTRY_NAME_LENGTH = 28, /* then those of an extra field and of a comment */
	ENTRY_HEADER = 42,

	HEADER_SIZE = 30,
	HEADER_NAME_LENGTH = 26, /* then that of an extra field, which aligns the member */

	LONGEST_BUILD_ID = 64,
};

static size_t load(struct fg_str bytes, size_t offset, size_t size)
{
	size_t value = 0;
	while (size--)
		value = value << 8 | (unsigned char)bytes.data[offset + size];
	return value;
}

/* Empty past the end. */
static struct fg_str from(struct fg_str bytes, size_t offset)
{
	return fg_str_from(bytes, FG_MIN(offset, bytes.len));
}

static struct fg_str find_directory(struct fg_str zip)
{
	for (size_t back = END_SIZE; back <= FG_MIN(zip.len, END_SIZE + LONGEST_COMMENT); back++) {
		struct fg_str end = from(zip, zip.len - back);
		if (fg_str_starts(end, "PK\5\6"))
			return from(zip, load(end, END_DIRECTORY, 4));
	}
	return (struct fg_str){ 0 };
}

static struct fg_str content_of(struct fg_str zip, struct fg_str entry)
{
	struct fg_str header = from(zip, load(entry, ENTRY_HEADER, 4));
	if (header.len < HEADER_SIZE || load(entry, ENTRY_METHOD, 2))
		return (struct fg_str){ 0 };
	struct fg_str content = from(header, HEADER_SIZE + load(header, HEADER_NAME_LENGTH, 2) +
						     load(header, HEADER_NAME_LENGTH + 2, 2));
	content.len = FG_MIN(content.len, load(entry, ENTRY_LENGTH, 4));
	return content;
}

/* Empty if there is none. */
static struct fg_str find_member(struct fg_str zip, const char *wanted)
{
	struct fg_str entry = find_directory(zip);
	while (entry.len >= ENTRY_SIZE && fg_str_starts(entry, "PK\1\2")) {
		struct fg_str name = from(entry, ENTRY_SIZE);
		name.len = FG_MIN(name.len, load(entry, ENTRY_NAME_LENGTH, 2));
		if (fg_str_is(name, wanted))
			return content_of(zip, entry);
		entry = from(entry, ENTRY_SIZE + name.len + load(entry, ENTRY_NAME_LENGTH + 2, 2) +
					    load(entry, ENTRY_NAME_LENGTH + 4, 2));
	}
	return (struct fg_str){ 0 };
}

int fg_archive_open(const char *path)
{
	const char *separator = strstr(path, FG_IN_ARCHIVE);
	char *archive = strndup(path, separator - path);
	struct fg_source *source = NULL;
	struct fg_mapped *mapped = NULL;
	struct fg_error *err = archive ? NULL : fg_error_no_memory();
	if (archive && fg_is_regular_file(archive))
		err = fg_source_open(archive, NULL, &source);
	if (source && !fg_source_is_encoded(source))
		err = fg_mapped_open(source, &mapped);
	fg_watch_fail(fg_error_forgive(err));
	struct fg_str member = { 0 };
	if (mapped)
		member = find_member(fg_mapped_bytes(mapped), separator + strlen(FG_IN_ARCHIVE));
	int fd = member.len ? fg_memory_file(member) : -1;
	if (member.len)
		fg_watch_fail(fd < 0 ? fg_error_system(errno, "%s: cannot be copied", path)
				     : fg_mapped_check(mapped));
	fg_mapped_close(mapped);
	fg_source_close(source);
	free(archive);
	errno = ENOENT;
	return fd;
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
	struct fg_buf path = { 0 };
	for (size_t i = 0; i < relative.len; i++)
		fg_buf_add(&path, relative.data[i] == '\\'
					  ? fg_str("/")
					  : (struct fg_str){ relative.data + i, 1 });
	fg_paths_add(paths, "%s/%s", root, fg_buf_cstr(&path));
	paths->failed |= path.failed;
	fg_buf_release(&path);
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

void fg_paths_add_binary_cache(struct fg_paths *paths, const char *root, struct fg_str path,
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
