#include "format/paste/paste.h"

#include <inttypes.h>

#include "format/paste/margin.h"
#include "format/paste/spacing.h"
#include "format/shared/probe.h"
#include "format/table.h"
#include "io/sniff.h"

enum {
	MOST_EMPTY_EXAMPLES = 8,
};

/* What a paste added, and how far it has been taken out. */
struct paste {
	char margin[FG_MAX_MARGIN];
	size_t margin_len, spacing;

	size_t empty_to_drop;
	uint64_t line;
	bool had_margin;
	const struct fg_log *log; /* until it has been told of a line without the prefix */
	const char *name;
};

/* Of the lines that are not empty. */
struct census {
	size_t all, in_margin;
	size_t tabbed; /* those that go on with a tab after the margin */
	size_t indent; /* the least that they have after it */
	size_t runs;   /* of lines in the margin, between others */
};

struct search {
	struct fg_head head;
	const struct fg_format *const *formats; /* ends in NULL or folded text */
	const struct fg_format *known;		/* that of the head as it is, or NULL */
	const struct fg_format *best;		/* that, or the one with `found` undone */
	struct paste found;
	struct fg_buf text;
};

static struct fg_str margin_of(const struct paste *paste)
{
	return (struct fg_str){ paste->margin, paste->margin_len };
}

static size_t cut_line(void *state, struct fg_str whole)
{
	struct paste *paste = state;
	struct fg_str rest = whole, line = { 0 };
	fg_str_next_line(&rest, &line);
	paste->line++;
	bool has_text = line.len, has_margin = fg_margin_drop(&line, margin_of(paste));
	if (has_text && !has_margin && paste->had_margin) {
		fg_warn(paste->log,
			"%s:%" PRIu64
			": the first line without that prefix; such lines are read as "
			"they are, so put another program's in a file of its own",
			paste->name, paste->line);
		paste->log = NULL;
	}
	paste->had_margin |= has_margin;
	if (!line.len && paste->empty_to_drop) {
		paste->empty_to_drop--;
		return whole.len;
	}
	paste->empty_to_drop = paste->spacing;
	/* Blanks that are left of the margin would look like the start of a line that is cut. */
	if (!line.len)
		return whole.len - fg_str_ends(whole, "\n");
	return line.data - whole.data;
}

static struct census take_census(struct fg_str lines, struct fg_str margin)
{
	struct census census = { .indent = SIZE_MAX };
	bool in_run = false;
	for (struct fg_str line; fg_str_next_line(&lines, &line);) {
		if (!line.len)
			continue;
		bool in_margin = fg_margin_drop(&line, margin);
		census.all++;
		census.in_margin += in_margin;
		census.runs += in_margin && !in_run;
		in_run = in_margin;
		if (in_margin && line.len) {
			census.tabbed += line.data[0] == '\t';
			census.indent = FG_MIN(census.indent, line.len - fg_str_trim(line).len);
		}
	}
	return census;
}

static bool is_most(struct census census)
{
	return census.in_margin > census.all / 2;
}

/* Frames behind tabs, under headings that have none, show just where a line starts. */
static bool ends_at_tabs(struct census census)
{
	return census.tabbed < census.in_margin && census.tabbed * 4 >= census.in_margin;
}

/* The head's lines that have the margin, or else the others, once the paste is undone. */
static struct fg_head select_lines(struct search *search, struct paste paste, bool in_margin)
{
	search->text.len = 0;
	for (struct fg_str rest = search->head.lines; rest.len;) {
		struct fg_str start = rest, line;
		fg_str_next_line(&rest, &line);
		struct fg_str whole = { start.data, start.len - rest.len };
		if ((!line.len || fg_margin_drop(&line, margin_of(&paste))) == in_margin)
			fg_buf_add(&search->text, fg_str_from(whole, cut_line(&paste, whole)));
	}
	struct fg_str text = fg_buf_str(&search->text);
	return (struct fg_head){ text, text, search->head.complete };
}

/* The first format whose probe agrees, of those before `end`. */
static const struct fg_format *find_format(const struct search *search, const struct fg_head *head,
					   const struct fg_format *end)
{
	for (const struct fg_format *const *format = search->formats; *format && *format != end;
	     format++)
		if ((*format)->probe(head))
			return *format;
	return NULL;
}

/* Keeps the margin if its lines are in a format before `end`, and the other lines in none. */
static bool try_margin(struct search *search, struct fg_str margin, const struct fg_format *end)
{
	struct paste paste = { .margin_len = margin.len };
	struct fg_head head = search->head;
	if (margin.len) {
		memcpy(paste.margin, margin.data, margin.len);
		head = select_lines(search, paste, true);
	}
	paste.spacing = fg_spacing_find(&head);
	if (paste.spacing)
		head = select_lines(search, paste, true);
	const struct fg_format *format =
		margin.len || paste.spacing ? find_format(search, &head, end) : NULL;
	if (!format)
		return false;
	head = select_lines(search, paste, false);
	if (search->known && find_format(search, &head, &fg_format_folded))
		return false;
	search->found = paste;
	search->best = format;
	return true;
}

/* A line from the middle, away from banners, that is more than a margin. */
static struct fg_str find_example(struct fg_str lines)
{
	struct fg_str rest = lines, line, example = { 0 };
	size_t before = take_census(lines, example).all / 2, tries = 0;
	while (tries < MOST_EMPTY_EXAMPLES && fg_str_next_line(&rest, &line)) {
		if (!line.len)
			continue;
		example = line;
		if (before) {
			before--;
		} else if (line.len > FG_MAX_MARGIN || !is_most(take_census(lines, line))) {
			break;
		} else {
			tries++;
		}
	}
	return example;
}

/* Where both leave a profile. The text may be indented itself, and its lines may start alike. */
static bool improves(struct fg_str margin, struct fg_str longer)
{
	if (fg_str_trim_end(longer).len > margin.len)
		return fg_margin_is_log_prefix(longer);
	return !fg_is_blank(margin.data[margin.len - 1]);
}

/* Of the margins that leave a profile, that of the most lines. */
static bool find_margin(struct search *search)
{
	struct fg_str lines = search->head.lines, example = find_example(lines);
	if (fg_probe_is_stack(example))
		return false;
	size_t most = 0, flush = 0; /* the length of the next margin that a line may start at */
	bool has_tabs = fg_str_find(lines, '\t');
	for (struct fg_str margin = { 0 }; fg_margin_next(&margin, example);) {
		bool is_likely = most ? improves(margin_of(&search->found), margin)
				      : !search->known || fg_margin_is_log_prefix(margin);
		bool is_indent = !fg_str_trim(margin).len;
		if (!is_likely && !has_tabs && (!is_indent || margin.len < flush))
			continue;
		struct census census = take_census(lines, margin);
		flush = margin.len + FG_MIN(census.indent, FG_MAX_MARGIN);
		if (!is_most(census) || census.in_margin < most)
			break;
		bool has_sign = is_likely || ends_at_tabs(census);
		/* A loose probe may have taken another format's indented text for its own. */
		bool may_hide = search->best && is_indent && census.runs == 1 && !census.indent;
		if ((has_sign || may_hide) &&
		    try_margin(search, margin, has_sign ? &fg_format_folded : search->best))
			most = census.in_margin;
	}
	return most;
}

struct fg_error *fg_paste_undo(struct fg_source *source, const struct fg_head *head,
			       const struct fg_format *const *formats,
			       const struct fg_format *known, bool *undone)
{
	*undone = false;
	/* JSON and XML mind no white space, and their lines may well start alike. */
	if (fg_str_find(head->bytes, '\0') || fg_probe_is_json(head->bytes) ||
	    (known && fg_str_starts(fg_probe_next_text(head->bytes), "<")))
		return NULL;
	struct search search = { .head = *head, .formats = formats, .known = known, .best = known };
	if (head->lines.len > FG_HEAD_SIZE)
		search.head.lines =
			fg_probe_whole_lines((struct fg_str){ head->lines.data, FG_HEAD_SIZE });
	*undone = find_margin(&search) || try_margin(&search, fg_str(""), &fg_format_folded);
	struct fg_error *err = fg_buf_error(&search.text);
	fg_buf_release(&search.text);
	if (err || !*undone)
		return err;

	const struct fg_log *log = fg_source_log(source);
	struct paste paste = search.found;
	paste.name = fg_source_name(source);
	if (fg_str_trim(margin_of(&paste)).len) {
		fg_warn(log, "%s: took a prefix like '%.*s' off each line", paste.name,
			FG_SHOW(margin_of(&paste)));
		paste.log = log;
	}
	if (paste.spacing)
		fg_warn(log,
			"%s: the text is double-spaced; line numbers count it as if it were not",
			paste.name);
	return fg_source_cut_lines(source, cut_line, &paste, sizeof(paste));
}

void fg_paste_warn_of_prefix(const struct fg_source *source, const struct fg_head *head)
{
	/* Only the last line is looked at, unless that has a sign: fleets have many small files. */
	struct fg_str lines = head->lines, root = { 0 }, prefix = { 0 };
	while (fg_str_drop_suffix(&lines, "\n"))
		lines = fg_str_trim_end(lines);
	struct fg_str line = fg_str_from(lines, fg_probe_whole_lines(lines).len);
	if (!fg_probe_ends_in_number(line))
		line = find_example(lines);
	line.len -= fg_str_last_word(line).len;
	line = fg_str_trim_end(line);
	fg_str_next(&line, ';', &root);
	for (struct fg_str margin = { 0 }; fg_margin_next(&margin, root);)
		if (fg_is_blank(margin.data[margin.len - 1]) && !fg_str_starts(margin, "# ") &&
		    fg_margin_is_log_prefix(margin) && is_most(take_census(head->lines, margin)))
			prefix = margin;
	if (prefix.len)
		fg_warn(fg_source_log(source),
			"%s: lines start like '%.*s', which is kept in their first frame; if a log "
			"or a quote put it there, remove it",
			fg_source_name(source), FG_SHOW(prefix));
}
