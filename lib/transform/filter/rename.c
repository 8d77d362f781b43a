#include "transform/filter/rename.h"

#include "base/text.h"
#include "stack/frame.h"

static struct fg_str take_character(struct fg_str *rest)
{
	struct fg_str character = *rest;
	if (rest->len)
		fg_text_next(rest);
	character.len -= rest->len;
	return character;
}

static bool is_alphanumeric(char c)
{
	return fg_is_letter(c) || fg_is_digit(c);
}

/* Takes the text up to the next delimiter that has no backslash. An escaped delimiter stands for
 * itself, so it keeps its backslash unless that would give it a meaning. */
static bool take_part(struct fg_str *rest, struct fg_str delimiter, struct fg_buf *part)
{
	while (rest->len) {
		struct fg_str character = take_character(rest);
		if (fg_str_equal(character, delimiter))
			return true;
		if (fg_str_is(character, "\\")) {
			character = take_character(rest);
			if (!fg_str_equal(character, delimiter) ||
			    !is_alphanumeric(delimiter.data[0]))
				fg_buf_putc(part, '\\');
		}
		fg_buf_add(part, character);
	}
	return false;
}

static struct fg_error *translate(struct fg_rename *rename, struct fg_str text)
{
	struct fg_buf *out = &rename->replacement;
	while (text.len) {
		bool escaped = fg_str_drop_prefix(&text, "\\");
		struct fg_str character = take_character(&text);
		char c = character.data[0];
		if (!escaped || !is_alphanumeric(c))
			fg_field_add(out, c == '$' ? fg_str("$$") : character);
		else if (!fg_is_digit(c))
			return fg_error_new("\\%c has no meaning in the text", c);
		else if ((uint32_t)(c - '0') > fg_pattern_group_count(rename->pattern))
			return fg_error_new("the pattern has no group %c", c);
		else
			fg_buf_printf(out, "${%c}", c);
	}
	return fg_buf_error(out);
}

static struct fg_error *parse(struct fg_rename *rename, struct fg_str rest, struct fg_buf *pattern,
			      struct fg_buf *text)
{
	bool is_command = fg_str_drop_prefix(&rest, "s");
	struct fg_str delimiter = take_character(&rest);
	if (!is_command || !take_part(&rest, delimiter, pattern) ||
	    !take_part(&rest, delimiter, text))
		return fg_error_new("expected s/PATTERN/TEXT/");
	if (pattern->failed || text->failed)
		return fg_error_no_memory();
	for (size_t i = 0; i < rest.len; i++)
		if (rest.data[i] != 'g' && rest.data[i] != 'i')
			return fg_error_new("the flags are g and i, not '%.*s'", FG_SHOW(rest));
	rename->all = fg_str_find(rest, 'g');
	struct fg_pattern_opts opts = { .ignore_case = fg_str_find(rest, 'i') };
	struct fg_error *err = fg_pattern_new(fg_buf_str(pattern), opts, &rename->pattern);
	return err ? err : translate(rename, fg_buf_str(text));
}

struct fg_error *fg_rename_parse(struct fg_rename *rename, struct fg_str command)
{
	struct fg_buf pattern = { 0 }, text = { 0 };
	struct fg_error *err = parse(rename, command, &pattern, &text);
	fg_buf_release(&pattern);
	fg_buf_release(&text);
	return err ? fg_error_at(err, "'%.*s'", FG_SHOW(command)) : NULL;
}

void fg_rename_release(struct fg_rename *rename)
{
	fg_pattern_free(rename->pattern);
	fg_buf_release(&rename->replacement);
}

struct fg_error *fg_rename_apply(struct fg_rename *rename, struct fg_buf *name,
				 struct fg_buf *scratch)
{
	struct fg_buf old = *name;
	*name = *scratch;
	*scratch = old;
	return fg_pattern_replace(rename->pattern, fg_buf_str(&old),
				  fg_buf_str(&rename->replacement), rename->all, name);
}
