#include "base/sniff.h"

enum {
	HEAD_SIZE = 64 << 10,
	SILENCE_MS = 30,
	PERF_ADDRESS_WIDTH = 16,
};

static bool is_comment(struct fg_str line)
{
	return !line.len || fg_str_is(line, "#") || fg_str_starts(line, "# ");
}

static bool ends_in_number(struct fg_str line)
{
	struct fg_str word = fg_str_last_word(line);
	for (size_t i = 0; i < word.len; i++)
		if (!fg_is_digit(word.data[i]) && (!i || !strchr(".eE+-", word.data[i])))
			return false;
	return word.len > 0;
}

static bool is_perf_time(struct fg_str word)
{
	struct fg_str seconds;
	uint64_t number;
	return fg_str_drop_suffix(&word, ":") && fg_str_next(&word, '.', &seconds) &&
	       word.len >= 6 && fg_str_to_u64(seconds, 10, &number) &&
	       fg_str_to_u64(word, 10, &number);
}

/* perf script has no magic, but it has a time, an address padded to 16 columns, or frames that end
 * in their module. */
static bool is_perf_script_line(struct fg_str line)
{
	bool weighted = ends_in_number(line);
	struct fg_str rest = line, word;
	for (const char *field = line.data; fg_str_next_word(&rest, &word); field = rest.data) {
		uint64_t number;
		if (fg_str_find(word, ';'))
			return false;
		if (is_perf_time(word))
			return true;
		if (!fg_str_to_u64(word, 16, &number))
			continue;
		bool first = field == line.data;
		if (rest.data - field == PERF_ADDRESS_WIDTH + 1 &&
		    ((first && field[0] == '\t') || (!weighted && (rest.len || word.len > 8))))
			return true;
		if (first && fg_str_ends(rest, ")") &&
		    (fg_str_search(rest, " (/") || fg_str_search(rest, " ([")))
			return true;
	}
	return false;
}

static bool is_perf_script(struct fg_str head)
{
	for (struct fg_str line; fg_str_next_line(&head, &line);) {
		if (is_comment(line))
			continue;
		if (is_perf_script_line(line))
			return true;
		if (fg_str_find(line, ';') && ends_in_number(line) && !fg_is_blank(line.data[0]))
			return false;
	}
	return false;
}

/* Much text has a line that ends in a number, so most must, or one must hold a stack. */
static bool is_folded(struct fg_str head)
{
	size_t good = 0, bad = 0;
	for (struct fg_str line; fg_str_next_line(&head, &line);) {
		if (is_comment(fg_str_trim(line)))
			continue;
		if (!ends_in_number(line))
			bad++;
		else if (fg_str_find(line, ';') && !fg_str_find(line, '\0'))
			return true;
		else
			good++;
	}
	return good >= bad;
}

/* The first to agree wins. */
static const struct {
	const char *format;
	bool (*agrees)(struct fg_str head);
} probes[] = {
	{ "perf-script", is_perf_script },
	{ "folded", is_folded }, /* last: much else looks a little like it */
};

/* The whole lines of `head`, if one of them is more than a comment; else nothing. */
static struct fg_str telling_lines(struct fg_str head)
{
	const char *newline = fg_str_find_last(head, '\n');
	head.len = newline ? newline + 1 - head.data : 0;
	struct fg_str rest = head, line;
	while (fg_str_next_line(&rest, &line))
		if (!is_comment(line))
			return head;
	return (struct fg_str){ 0 };
}

static const char *judge(struct fg_str head)
{
	for (size_t i = 0; i < FG_COUNT(probes); i++)
		if (probes[i].agrees(head))
			return probes[i].format;
	return NULL;
}

/* Whether `head`, which has no telling line, could be the start of comments or of a long stack. */
static bool needs_more(struct fg_str head)
{
	const char *format = judge(head);
	return !format || strcmp(format, "folded") == 0;
}

struct fg_error *fg_sniff_head(struct fg_source *source, bool live, struct fg_str *head)
{
	for (size_t size = HEAD_SIZE;; size = FG_MIN(size * 2, FG_MAX_LINE + 1)) {
		struct fg_error *err = fg_source_peek(source, 0, head);
		while (!err && head->len < size) {
			if (live && !fg_source_wait(source, SILENCE_MS)) {
				struct fg_str lines = telling_lines(*head);
				if (lines.len && judge(lines)) {
					*head = lines;
					return NULL;
				}
			}
			size_t before = head->len;
			err = fg_source_peek(source, before + 1, head);
			if (head->len == before)
				return err;
		}
		if (err)
			return err;
		/* How much a pipe happened to deliver must not sway the verdict. */
		head->len = size;
		struct fg_str lines = telling_lines(*head);
		if (lines.len)
			*head = lines;
		if (lines.len || !needs_more(*head))
			return NULL;
		if (size > FG_MAX_LINE)
			return fg_str_find(*head, '\n') ? NULL : fg_source_line_too_long(source, 1);
	}
}

struct fg_error *fg_sniff(struct fg_source *source, bool live, const char **format)
{
	struct fg_str head;
	struct fg_error *err = fg_sniff_head(source, live, &head);
	*format = err ? NULL : judge(head);
	return err;
}
