#include "format/detect.h"

#include "format/foreign.h"
#include "format/paste/paste.h"
#include "format/shared/probe.h"
#include "format/table.h"

enum {
	MOST_BANNER_LINES = 100,
};

/* Whether the text is nothing but whole lines of frames and a weight, whatever those frames are. */
static bool is_all_stacks(const struct fg_head *head)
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

static const struct fg_format *judge(const struct fg_head *head)
{
	/* A frame may look like the start of any format. Only perf's lines also end as these do. */
	if (is_all_stacks(head)) {
		const struct fg_format *perf = fg_format_named("perf-script");
		return perf->probe(head) ? perf : &fg_format_folded;
	}
	const struct fg_format *const *format = fg_formats;
	while (*format && !(*format)->probe(head))
		format++;
	return *format;
}

/* Sets the whole lines, and says whether they should tell the format: one is more than a comment,
 * and they are not the start of a JSON object, whose telling member may come late. */
static bool is_telling(struct fg_head *head)
{
	head->lines = fg_probe_whole_lines(head->bytes);
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);)
		if (!fg_probe_is_comment(line))
			return !fg_probe_json_is_open(head);
	return false;
}

/* Folded text is left aside, as much else looks a little like it. */
static bool is_profilers_own(const struct fg_head *head)
{
	const struct fg_format *format = judge(head);
	return format && format != &fg_format_folded;
}

/* Without a telling line, the head may be the start of comments or of one long stack. */
static bool is_certain(const struct fg_head *head)
{
	return is_profilers_own(head) || fg_foreign_by_content(head);
}

static struct fg_error *peek_head(struct fg_source *source, bool live, struct fg_head *head)
{
	*head = (struct fg_head){ 0 };
	for (size_t size = FG_HEAD_SIZE;; size = FG_MIN(size * 2, FG_MAX_LINE + 1)) {
		struct fg_error *err = fg_source_peek(source, 0, &head->bytes);
		while (!err && head->bytes.len < size) {
			if (live && fg_source_pauses(source) &&
			    (is_telling(head) ? judge(head) != NULL : is_certain(head)))
				return NULL;
			size_t before = head->bytes.len;
			err = fg_source_peek(source, before + 1, &head->bytes);
			if (head->bytes.len == before) {
				head->lines = head->bytes;
				head->complete = true;
				return err;
			}
		}
		if (err)
			return err;
		/* How much a pipe happened to deliver must not sway the verdict. */
		head->bytes.len = size;
		if (is_telling(head) || is_certain(head))
			return NULL;
		if (size > FG_MAX_LINE)
			return head->lines.len ? NULL : fg_source_line_too_long(source, 1);
	}
}

struct fg_error *fg_detect_head(struct fg_source *source, bool live, struct fg_head *head)
{
	struct fg_error *err = peek_head(source, live, head);
	return err ? err : fg_sniff_line_ends(source, head->bytes);
}

/* JSON and XML allow no banner, but one should not make them unknown. */
static struct fg_error *check_for_banner(const struct fg_head *head, const char *name)
{
	struct fg_str rest = head->bytes, line;
	for (int skipped = 1; skipped <= MOST_BANNER_LINES && fg_str_next_line(&rest, &line) &&
			      !fg_probe_is_stack(line);
	     skipped++) {
		struct fg_head below = { rest, rest, true };
		if (rest.len && strchr("{[<", rest.data[0]) && is_profilers_own(&below))
			return fg_error_new("%s:%d: the profile starts here, below other text; "
					    "remove that with tail -n +%d",
					    name, skipped + 1, skipped + 1);
	}
	return NULL;
}

struct fg_error *fg_detect_failure(const char *name)
{
	return fg_error_new("%s: not a profile in any known format; if it is, name the format with "
			    "--format",
			    name);
}

/* Sets the head and the format anew if the text turns out to be pasted. */
static struct fg_error *undo_paste(struct fg_source *source, bool live, struct fg_head *head,
				   const struct fg_format **format)
{
	const struct fg_format *known = *format == &fg_format_folded ? NULL : *format;
	bool undone = false;
	struct fg_error *err = NULL;
	if (known || !is_all_stacks(head))
		err = fg_paste_undo(source, head, fg_formats, known, &undone);
	if (!err && undone) {
		err = fg_detect_head(source, live, head);
		*format = err ? NULL : judge(head);
	}
	if (!err && *format == &fg_format_folded)
		fg_paste_warn_of_prefix(source, head);
	return err;
}

struct fg_error *fg_detect_as(struct fg_source *source, bool live, const struct fg_format *format)
{
	struct fg_head head = { 0 };
	struct fg_error *err = NULL;
	if (format == &fg_format_folded)
		return NULL;
	do {
		size_t before = head.bytes.len;
		err = fg_source_peek(source, before + 1, &head.bytes);
		head.complete = head.bytes.len == before;
	} while (!err && !head.complete && head.bytes.len < FG_HEAD_SIZE &&
		 !(live && fg_source_pauses(source)));
	head.bytes.len = FG_MIN(head.bytes.len, FG_HEAD_SIZE);
	head.lines = head.complete ? head.bytes : fg_probe_whole_lines(head.bytes);
	const struct fg_format *const named[] = { format, NULL };
	bool undone;
	return err ? err
		   : fg_paste_undo(source, &head, named, format->probe(&head) ? format : NULL,
				   &undone);
}

struct fg_error *fg_detect(struct fg_source *source, bool live, const struct fg_format **format)
{
	const char *name = fg_source_name(source);
	struct fg_head head;
	struct fg_error *err = fg_detect_head(source, live, &head);
	*format = err ? NULL : judge(&head);
	if (!err)
		err = undo_paste(source, live, &head, format);
	if (err || is_all_stacks(&head))
		return err;
	const struct fg_foreign *kind = fg_foreign_by_content(&head);
	if (!kind && (!*format || *format == &fg_format_folded)) {
		kind = fg_foreign_by_looks(&head);
		err = kind ? NULL : check_for_banner(&head, name);
		if (err)
			return err;
		if (fg_probe_is_json(head.bytes))
			return fg_detect_failure(name);
	}
	if (!kind && !*format)
		kind = fg_foreign_by_name(name);
	return kind ? fg_foreign_error(kind, name) : NULL;
}
