#include "symbol/elf/archive.h"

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

struct fg_str fg_archive_member(struct fg_str zip, const char *wanted)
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
