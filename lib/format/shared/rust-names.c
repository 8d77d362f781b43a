#include "format/shared/rust-names.h"

#include "base/text.h"
#include "symbol/names/demangle.h"

enum {
	HASH_DIGITS = 16,
	LAST_CHARACTER = 0x10ffff,
};

static bool drop_hash(struct fg_str *name)
{
	const char *suffix = fg_str_search(*name, ".llvm.");
	struct fg_str path = suffix ? fg_span(name->data, suffix) : *name;
	if (suffix && !fg_str_drop_suffix(&path, " ("))
		fg_str_drop_suffix(&path, " [clone ");
	uint64_t hash;
	if (path.len <= HASH_DIGITS ||
	    !fg_str_to_u64(fg_str_from(path, path.len - HASH_DIGITS), 16, &hash))
		return false;
	path.len -= HASH_DIGITS;
	if (!fg_str_drop_suffix(&path, "::h") || !path.len)
		return false;
	*name = path;
	return true;
}

static bool take_escape(struct fg_str *rest, struct fg_buf *out)
{
	static const char *const escapes[][2] = {
		{ "..", "::" },	 { "$LT$", "<" }, { "$GT$", ">" }, { "$LP$", "(" }, { "$RP$", ")" },
		{ "$RF$", "&" }, { "$BP$", "*" }, { "$SP$", "@" }, { "$C$", "," },
	};
	for (size_t i = 0; i < FG_COUNT(escapes); i++) {
		if (fg_str_drop_prefix(rest, escapes[i][0])) {
			fg_buf_puts(out, escapes[i][1]);
			return true;
		}
	}
	struct fg_str after = *rest, digits;
	uint64_t character;
	if (!fg_str_drop_prefix(&after, "$u") || !fg_str_next(&after, '$', &digits) ||
	    !fg_str_to_u64(digits, 16, &character) || character > LAST_CHARACTER)
		return false;
	fg_text_put(out, character);
	*rest = after;
	return true;
}

/* An underscore keeps a part of a path from starting with an escape. perf's demangler drops it from
 * every part, and the tools for the other formats only from the first. */
static struct fg_str unescape(struct fg_str name, bool as_perf, struct fg_buf *scratch)
{
	scratch->len = 0;
	name = fg_str_from(name, fg_str_starts(name, "_$"));
	while (name.len) {
		if (as_perf && fg_str_starts(name, "::_$")) {
			fg_buf_puts(scratch, "::");
			name = fg_str_from(name, strlen("::_"));
		}
		if (take_escape(&name, scratch))
			continue;
		fg_buf_putc(scratch, name.data[0]);
		name = fg_str_from(name, 1);
	}
	return fg_buf_str(scratch);
}

struct fg_str fg_rust_tidy(struct fg_str name, struct fg_buf *scratch)
{
	return drop_hash(&name) ? unescape(name, false, scratch) : name;
}

struct fg_str fg_rust_readable(struct fg_str name, struct fg_buf *scratch)
{
	struct fg_str path = name;
	if (!fg_str_starts(name, "_R"))
		return drop_hash(&path) ? unescape(name, true, scratch) : name;
	scratch->len = 0;
	fg_demangle(scratch, name);
	return fg_buf_str(scratch);
}
