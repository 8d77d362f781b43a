#include "io/sniff.h"

/* ASCII with a NUL for every other byte. UTF-32's little-endian
 * mark begins as UTF-16's does, so by now such text has been decoded as that. */
static bool is_wide_text(struct fg_str head)
{
	enum {
		SAMPLE = 16
	};
	size_t text[2] = { 0 }, zeros[2] = { 0 };
	for (size_t i = 0; i < FG_MIN(head.len, SAMPLE); i++) {
		char c = head.data[i];
		text[i % 2] += (c >= ' ' && c <= '~') || c == '\t' || c == '\r' || c == '\n';
		zeros[i % 2] += !c;
	}
	return text[0] + zeros[1] == SAMPLE || text[1] + zeros[0] == SAMPLE ||
	       FG_HAS_AT(head, 0, "\0\0\xfe\xff");
}

static bool is_bzip2(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "BZh") && FG_HAS_AT(head, 4, "1AY&SY");
}

static bool is_tar(struct fg_str head)
{
	return FG_HAS_AT(head, 257, "ustar\0") || FG_HAS_AT(head, 257, "ustar  \0");
}

const struct fg_foreign fg_foreign_binaries[] = {
	{ "an ELF program or core file", "record the program with perf record -g",
	  .magic = FG_MAGIC("\177ELF") },
	{ "UTF-32, or UTF-16 without its byte-order mark", "convert it to UTF-8 with iconv",
	  .agrees = is_wide_text },
	{ "a zip archive", "unpack it with unzip", .magic = FG_MAGIC("PK\3\4") },
	{ "a tar archive", "unpack it with tar -xf", .agrees = is_tar },
	{ "a 7z archive", "unpack it with 7z x", .magic = FG_MAGIC("7z\xbc\xaf\x27\x1c") },
	{ "xz-compressed data", "pipe it through xz -dc", .magic = FG_MAGIC("\3757zXZ\0") },
	{ "bzip2-compressed data", "pipe it through bzip2 -dc", .agrees = is_bzip2 },
	{ "LZ4-compressed data", "pipe it through lz4 -dc", .magic = FG_MAGIC("\x04\x22\x4d\x18") },
	{ 0 },
};

const struct fg_foreign *fg_foreign_find(const struct fg_foreign *kinds, struct fg_str head)
{
	for (const struct fg_foreign *kind = kinds; kind->name; kind++)
		if (kind->agrees ? kind->agrees(head) : fg_has_at(head, 0, kind->magic))
			return kind;
	return NULL;
}

struct fg_error *fg_foreign_error(const struct fg_foreign *kind, const char *path)
{
	return fg_error_new("%s: this is %s, which fg-tools cannot read; %s", path, kind->name,
			    kind->remedy);
}

/* JSON and XML do not mind them. */
static bool has_bare_returns(struct fg_str bytes)
{
	bytes = fg_str_trim(fg_str_trim_line(bytes));
	return fg_str_find(bytes, '\r') && !fg_str_find(bytes, '\n') && !fg_str_find(bytes, '\0') &&
	       !fg_str_starts(bytes, "{") && !fg_str_starts(bytes, "[{") &&
	       !fg_str_starts(bytes, "[\r") && !fg_str_starts(bytes, "<?");
}

struct fg_error *fg_sniff_line_ends(const struct fg_source *source, struct fg_str head)
{
	return has_bare_returns(head)
		       ? fg_error_new(
				 "%s: lines end in a carriage return alone; convert them with tr "
				 "'\\r' '\\n'",
				 fg_source_name(source))
		       : NULL;
}

struct fg_error *fg_source_open_lines(const char *path, const struct fg_log *log,
				      struct fg_source **source)
{
	struct fg_str head = { 0 };
	struct fg_error *err = fg_source_open(path, log, source);
	if (!err)
		err = fg_source_peek(*source, FG_HEAD_SIZE, &head);
	if (!err)
		err = fg_sniff_line_ends(*source, head);
	const struct fg_foreign *kind =
		!err && fg_str_find(head, '\0') ? fg_foreign_find(fg_foreign_binaries, head) : NULL;
	if (kind)
		err = fg_foreign_error(kind, fg_source_name(*source));
	if (err) {
		fg_source_close(*source);
		*source = NULL;
	}
	return err;
}
