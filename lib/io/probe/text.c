/* Text formats that a single line gives away, under any banner. */
#include "io/probe/probes.h"

/* `after` is the text below the line. */
typedef bool line_test(struct fg_str line, struct fg_str after);

/* A folded stack ends the search, as its frames and the stray lines near it may look like any. */
static bool has_line(const struct fg_head *head, line_test *tells)
{
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);) {
		if (!line.len)
			continue;
		if (fg_probe_is_stack(line))
			return false;
		if (tells(line, rest))
			return true;
	}
	return false;
}

/* Trimmed; empty at the end. */
static struct fg_str next_text(struct fg_str rest)
{
	struct fg_str line = { 0 };
	while (!line.len && fg_str_next_line(&rest, &line))
		;
	do
		line = fg_str_trim(line);
	while (fg_str_drop_prefix(&line, "\u00a0")); /* as a web page indents */
	return line;
}

static bool is_dtrace_line(struct fg_str line, struct fg_str after)
{
	struct fg_str text = fg_str_trim(line);
	if (fg_str_starts(text, "CPU ") && fg_str_ends(text, " FUNCTION:NAME"))
		return true;
	if ((!fg_str_find(text, '`') && !fg_str_starts(text, "0x")) ||
	    fg_probe_ends_in_number(text))
		return false;
	/* A stack's last frame and its count, perhaps after more keys. */
	struct fg_str count = next_text(after);
	uint64_t number;
	return fg_str_to_u64(count, 10, &number) ||
	       (fg_is_blank(line.data[0]) && fg_str_search(count, "   ") &&
		fg_str_to_u64(fg_str_last_word(count), 10, &number));
}

static bool is_bpftrace_line(struct fg_str line, struct fg_str after)
{
	(void)after;
	fg_str_drop_prefix(&line, "^C");
	if (fg_str_starts(line, "{\"type\":") || fg_str_starts(line, "{\"data\":") ||
	    fg_str_starts(fg_str_trim(line), "\"type\":"))
		return fg_str_search(line, "\"attached_probes\"") || fg_str_search(line, "{\"@");
	if (fg_str_starts(line, "Attaching ") || fg_str_starts(line, "Attached "))
		return fg_str_ends(line, " probe...") || fg_str_ends(line, " probes...") ||
		       fg_str_ends(line, " probe") || fg_str_ends(line, " probes");
	return fg_str_starts(line, "@") && fg_str_find(line, '[') &&
	       (fg_str_ends(line, "[") || fg_str_ends(line, ",") || fg_str_search(line, "[]: "));
}

/* The notes of new threads may fill the whole head. */
static bool is_gdb_line(struct fg_str line, struct fg_str after)
{
	(void)after;
	while (fg_str_drop_prefix(&line, "(gdb) "))
		;
	line = fg_str_trim(line);
	if (fg_str_starts(line, "[New Thread ") || fg_str_starts(line, "[New LWP "))
		return fg_str_ends(line, "]");
	/* A web page makes one blank of the two, or the second a no-break space. */
	return (fg_str_starts(line, "#0  ") || fg_str_starts(line, "#0 \u00a0") ||
		fg_str_starts(line, "#0 0x") ||
		(fg_str_starts(line, "#0 ") && fg_str_search(line, ") at "))) &&
	       !fg_probe_ends_in_number(line);
}

static bool is_jstack_line(struct fg_str line, struct fg_str after)
{
	if (fg_str_starts(line, "Full thread dump ") ||
	    fg_str_starts(line, "Full Java thread dump"))
		return !fg_probe_ends_in_number(line);
	if (line.data[0] != '"' && (line.data[0] != '#' || !fg_str_search(line, " \"")))
		return false;
	struct fg_str next = next_text(after);
	return fg_str_starts(next, "java.lang.Thread.State: ") ||
	       ((fg_str_starts(next, "at ") || fg_str_starts(next, "java.base/")) &&
		fg_str_ends(next, ")"));
}

static bool is_macos_sample_line(struct fg_str line, struct fg_str after)
{
	if (fg_str_starts(line, "Analysis of sampling ") && fg_str_search(line, " (pid "))
		return !fg_probe_ends_in_number(line);
	struct fg_str next = fg_str_is(line, "Call graph:") ? next_text(after) : fg_str("");
	return next.len && fg_is_digit(next.data[0]);
}

/* Whether a cell of the line, in any kind of CSV, has this text. */
static bool has_heading(struct fg_str line, const char *heading)
{
	for (size_t start = 0, end = 0; end <= line.len; end++) {
		if (end < line.len && !strchr(",;\t|\"", line.data[end]))
			continue;
		struct fg_str cell = { line.data + start, end - start };
		if (cell.len < line.len && fg_str_is_caseless(fg_str_trim(cell), heading))
			return true;
		start = end + 1;
	}
	return false;
}

static bool is_vtune_line(struct fg_str line, struct fg_str after)
{
	(void)after;
	return has_heading(line, "Function Stack");
}

static bool starts_with_level(struct fg_str line, char level)
{
	return line.len > 2 && line.data[0] == level && strchr(",;", line.data[1]) &&
	       line.data[2] == '"';
}

/* A header in another language cannot be read, but the rows show what to say. */
static bool is_vsprof_line(struct fg_str line, struct fg_str after)
{
	return (has_heading(line, "Level") && has_heading(line, "Function Name")) ||
	       (starts_with_level(line, '0') && fg_str_search(line, ".exe\"") &&
		starts_with_level(next_text(after), '1'));
}

bool fg_probe_dtrace(const struct fg_head *head)
{
	return has_line(head, is_dtrace_line);
}

bool fg_probe_bpftrace(const struct fg_head *head)
{
	return has_line(head, is_bpftrace_line);
}

bool fg_probe_gdb(const struct fg_head *head)
{
	return has_line(head, is_gdb_line);
}

bool fg_probe_jstack(const struct fg_head *head)
{
	return has_line(head, is_jstack_line);
}

bool fg_probe_macos_sample(const struct fg_head *head)
{
	return has_line(head, is_macos_sample_line);
}

bool fg_probe_vtune(const struct fg_head *head)
{
	return has_line(head, is_vtune_line);
}

bool fg_probe_vsprof(const struct fg_head *head)
{
	return has_line(head, is_vsprof_line);
}
