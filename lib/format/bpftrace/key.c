#include "format/bpftrace/key.h"

/* The split of one key. */
struct pass {
	struct fg_bpftrace_key *key;
	struct fg_str rest;
	size_t tuples, records; /* that are open */
};

bool fg_bpftrace_ends_stack(struct fg_str text)
{
	char first = text.len ? text.data[0] : '\0';
	return first == ',' || first == ')' || first == '}' || first == ']' ||
	       fg_str_starts(text, " }");
}

struct fg_str fg_bpftrace_take_name(struct fg_str *text)
{
	struct fg_str name = { text->data, 0 };
	while (name.len < text->len &&
	       (fg_is_letter(name.data[name.len]) || fg_is_digit(name.data[name.len]) ||
		name.data[name.len] == '_'))
		name.len++;
	*text = fg_str_from(*text, name.len);
	return name;
}

static bool drop_field_name(struct fg_str *part)
{
	struct fg_str rest = *part;
	if (!fg_str_drop_prefix(&rest, ".") || !fg_bpftrace_take_name(&rest).len)
		return false;
	fg_str_drop_prefix(&rest, " ");
	if (!fg_str_drop_prefix(&rest, "="))
		return false;
	*part = rest;
	return true;
}

/* A command's name may have parentheses, like "(sd-pam)": only unmatched ones are a tuple's. */
static struct fg_str without_grouping(struct pass *pass, struct fg_str part)
{
	int64_t unmatched = 0;
	for (size_t i = 0; i < part.len; i++)
		unmatched += (part.data[i] == '(') - (part.data[i] == ')');
	for (;;) {
		part = fg_str_trim(part);
		if (unmatched > 0 && fg_str_drop_prefix(&part, "(")) {
			unmatched--;
			pass->tuples++;
		} else if (fg_str_starts(part, "{ .") || fg_str_starts(part, "{.")) {
			part = fg_str_from(part, 1);
			pass->records++;
		} else if (pass->records && drop_field_name(&part)) {
			continue;
		} else if (unmatched < 0 && pass->tuples && fg_str_drop_suffix(&part, ")")) {
			unmatched++;
			pass->tuples--;
		} else if (pass->records && fg_str_drop_suffix(&part, "}")) {
			pass->records--;
		} else {
			return part;
		}
	}
}

/* The text before the next comma or stack. */
static struct fg_str take_scalar(struct pass *pass)
{
	struct fg_str part = { pass->rest.data, 0 };
	while (part.len < pass->rest.len && part.data[part.len] != ',' &&
	       part.data[part.len] != '\n')
		part.len++;
	pass->rest = fg_str_from(pass->rest, part.len);
	return without_grouping(pass, part);
}

/* An empty part is a stack with no frames. */
static bool take_part(struct pass *pass)
{
	struct fg_str part = take_scalar(pass), line;
	if (part.len)
		return FG_PUSH(&pass->key->scalars, part);
	if (fg_str_drop_prefix(&pass->rest, "\n")) {
		part.data = pass->rest.data;
		while (!fg_bpftrace_ends_stack(pass->rest) && fg_str_next_line(&pass->rest, &line))
			if (line.len)
				part = fg_span(part.data, fg_str_end(line));
		take_scalar(pass); /* the ends of tuples and records */
	}
	return FG_PUSH(&pass->key->stacks, part);
}

bool fg_bpftrace_key_split(struct fg_bpftrace_key *key, struct fg_str text)
{
	struct pass pass = { .key = key, .rest = text };
	key->stacks.count = key->scalars.count = 0;
	do {
		if (!take_part(&pass))
			return false;
	} while (fg_str_drop_prefix(&pass.rest, ",") || pass.rest.len);
	return true;
}

void fg_bpftrace_key_release(struct fg_bpftrace_key *key)
{
	free(key->stacks.items);
	free(key->scalars.items);
}
