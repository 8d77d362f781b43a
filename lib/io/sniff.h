/* What a file's first bytes tell to one who knows no profiler's format. */
#ifndef FG_IO_SNIFF_H
#define FG_IO_SNIFF_H

#include "io/source.h"

#define FG_HEAD_SIZE (64 << 10)

/* A kind of file that users may take for input, and that we cannot read. It begins with `magic`, or
 * else `agrees`; it may have a file name's `ending` too. A list of them ends in a NULL name. */
struct fg_foreign {
	const char *name, *remedy;
	struct fg_str magic;
	bool (*agrees)(struct fg_str head);
	const char *ending;
};

#define FG_MAGIC(literal)                                                                          \
	{                                                                                          \
		literal, sizeof(literal) - 1                                                       \
	}

static inline bool fg_has_at(struct fg_str head, size_t offset, struct fg_str bytes)
{
	return head.len >= offset + bytes.len && !memcmp(head.data + offset, bytes.data, bytes.len);
}

#define FG_HAS_AT(head, offset, literal) fg_has_at(head, offset, (struct fg_str)FG_MAGIC(literal))

/* Archives, programs, and the compressions and encodings that a source does not undo. */
extern const struct fg_foreign fg_foreign_binaries[];

/* The first of `kinds` that these first bytes prove, or NULL. */
const struct fg_foreign *fg_foreign_find(const struct fg_foreign *kinds, struct fg_str head);

/* Names the kind and the way to convert it. */
FG_FAILS struct fg_error *fg_foreign_error(const struct fg_foreign *kind, const char *path);

/* Refuses text whose lines end in CR alone, which would pass for one long line. */
struct fg_error *fg_sniff_line_ends(const struct fg_source *source, struct fg_str head);

/* fg_source_open for the lines of a file that an option names. It refuses the above. */
struct fg_error *fg_source_open_lines(const char *path, const struct fg_log *log,
				      struct fg_source **source);

#endif
