#include "io/probe/probes.h"

bool fg_probe_ends_in_number(struct fg_str line)
{
	struct fg_str word = fg_str_last_word(line);
	for (size_t i = 0; i < word.len; i++)
		if (!fg_is_digit(word.data[i]) && (!i || !strchr(".eE+-", word.data[i])))
			return false;
	return word.len > 0;
}

bool fg_probe_is_stack(struct fg_str line)
{
	return fg_str_find(line, ';') && fg_probe_ends_in_number(line) && fg_str_find(line, ' ');
}

bool fg_probe_is_all_stacks(const struct fg_head *head)
{
	/* Other formats may begin with one such line, or be cut just after a number. */
	if (!fg_str_ends(head->lines, "\n") || fg_str_find(head->bytes, '\0') ||
	    (!head->complete && !fg_str_find(head->lines, ';')))
		return false;
	bool found = false;
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);) {
		line = fg_str_trim(line);
		if (fg_probe_is_comment(line))
			continue;
		if (!fg_probe_ends_in_number(line) || fg_str_last_word(line).len == line.len)
			return false;
		found = true;
	}
	return found;
}

/* Much text has a line that ends in a number, so most must, or one must hold a stack. */
bool fg_probe_folded(const struct fg_head *head)
{
	size_t good = 0, bad = 0;
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);) {
		if (fg_probe_is_comment(fg_str_trim(line)))
			continue;
		if (!fg_probe_ends_in_number(line))
			bad++;
		else if (fg_str_find(line, ';') && !fg_str_find(line, '\0'))
			return true;
		else
			good++;
	}
	return good >= bad;
}
