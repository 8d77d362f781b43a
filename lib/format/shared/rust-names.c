#include "format/shared/rust-names.h"

#include "base/text.h"

enum {
	HASH_DIGITS = 16,
	LAST_CHARACTER = 0x10ffff,
};

static bool drop_hash(struct fg_str *name)
{
	const char *suffix = fg_str_ends(*name, ")") ? fg_str_search(*name, " (.llvm.") : NULL;
	struct fg_str path = suffix ? fg_span(name->data, suffix) : *name;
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

struct fg_str fg_rust_tidy(struct fg_str name, struct fg_buf *scratch)
{
	if (!drop_hash(&name))
		return name;
	scratch->len = 0;
	name = fg_str_from(name, fg_str_starts(name, "_$"));
	while (name.len) {
		if (take_escape(&name, scratch))
			continue;
		fg_buf_putc(scratch, name.data[0]);
		name = fg_str_from(name, 1);
	}
	return fg_buf_str(scratch);
}
