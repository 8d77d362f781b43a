#include "format/perf-script/probe.h"

#include "format/shared/probe.h"

enum {
	PERF_ADDRESS_WIDTH = 16,
};

static bool is_perf_time(struct fg_str word)
{
	struct fg_str seconds;
	uint64_t number;
	return fg_str_drop_suffix(&word, ":") && fg_str_next(&word, '.', &seconds) &&
	       word.len >= 6 && fg_str_to_u64(seconds, 10, &number) &&
	       fg_str_to_u64(word, 10, &number);
}

/* A tracepoint's fields may hold a ';' and end in a number, as a stack does. */
static bool starts_with_tracepoint(struct fg_str rest)
{
	struct fg_str word = { 0 };
	uint64_t period;
	if (fg_str_next_word(&rest, &word) && fg_str_to_u64(word, 10, &period))
		fg_str_next_word(&rest, &word);
	return fg_str_drop_suffix(&word, ":") && fg_str_find(word, ':') && !fg_str_find(word, ';');
}

/* perf script has no magic, but it has a time, an address padded to 16 columns, or frames that end
 * in their module. */
static bool is_perf_script_line(struct fg_str line)
{
	bool weighted = fg_probe_ends_in_number(line);
	struct fg_str rest = line, word;
	for (const char *field = line.data; fg_str_next_word(&rest, &word); field = rest.data) {
		uint64_t number;
		if (fg_str_find(word, ';'))
			return false;
		if (is_perf_time(word))
			return !weighted || !fg_str_find(rest, ';') || starts_with_tracepoint(rest);
		if (!fg_str_to_u64(word, 16, &number))
			continue;
		bool first = field == line.data;
		/* A field before the address may end in a blank of its own. */
		ptrdiff_t blanks = rest.data - field - PERF_ADDRESS_WIDTH;
		if ((blanks == 1 || (blanks == 2 && !first)) &&
		    ((first && field[0] == '\t') || (!weighted && (rest.len || word.len > 8))))
			return true;
		if (first && fg_str_ends(rest, ")") &&
		    (fg_str_search(rest, " (/") || fg_str_search(rest, " ([")))
			return true;
	}
	return false;
}

/* A tab starts a frame and nothing else, so here the text has a margin to be taken off first. */
static bool is_sample_behind_tab(struct fg_str line)
{
	struct fg_str rest = line, word;
	while (line.data[0] == '\t' && fg_str_next_word(&rest, &word))
		if (is_perf_time(word))
			return true;
	return false;
}

/* Likewise for a sample with no time, which is known by the frame below it. */
static bool is_event_behind_tab(struct fg_str line)
{
	return fg_str_starts(line, "\t") && fg_str_ends(line, ":");
}

bool fg_perf_script_probe(const struct fg_head *head)
{
	for (struct fg_str rest = head->lines, line, above = { 0 }; fg_str_next_line(&rest, &line);
	     above = line) {
		if (fg_probe_is_comment(line))
			continue;
		if (is_perf_script_line(line))
			return !is_sample_behind_tab(line) && !is_event_behind_tab(above);
		if (fg_str_find(line, ';') && fg_probe_ends_in_number(line) &&
		    !fg_is_blank(line.data[0]))
			return false;
	}
	return false;
}
