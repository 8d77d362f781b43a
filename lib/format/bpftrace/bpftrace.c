/* The maps that bpftrace prints: "@name[KEY]: VALUE", where a key with a stack spans lines. */
#include "format/bpftrace/entry.h"
#include "format/bpftrace/frame.h"
#include "format/detect.h"
#include "format/shared/probe.h"

static struct fg_str map_name(struct fg_str entry)
{
	struct fg_str rest = fg_str_from(entry, 1);
	return (struct fg_str){ entry.data, 1 + fg_bpftrace_take_name(&rest).len };
}

/* The ']' that ends a key on this line, or NULL. */
static const char *key_end(struct fg_str line)
{
	const char *bracket = fg_str_find_last(line, ']');
	struct fg_str end = bracket ? fg_span(bracket, fg_str_end(line)) : fg_str("");
	return fg_str_starts(end, "]:") && !fg_str_starts(end, "]::") ? bracket : NULL;
}

static struct fg_error *close_entry(struct fg_bpftrace *reading, struct fg_buf *entry)
{
	struct fg_str text = fg_buf_str(entry), map = map_name(text);
	const char *end = key_end(text);
	entry->len = 0;
	return fg_bpftrace_entry(reading, map, fg_span(fg_str_end(map) + 1, end),
				 fg_str_trim(fg_span(end + 2, fg_str_end(text))));
}

static struct fg_error *extend_entry(struct fg_bpftrace *reading, struct fg_buf *entry,
				     struct fg_str line)
{
	fg_buf_puts(entry, entry->len ? "\n" : "");
	fg_buf_add(entry, line);
	if (entry->failed)
		return fg_error_no_memory();
	if (entry->len > FG_MAX_LINE)
		return fg_source_line_too_long(reading->text.source, reading->text.line);
	bool may_end = !fg_is_blank(line.data[0]) || fg_bpftrace_ends_stack(line);
	return may_end && key_end(line) ? close_entry(reading, entry) : NULL;
}

static bool is_histogram_row(struct fg_str line)
{
	return (line.data[0] == '[' || line.data[0] == '(') && fg_str_ends(line, "|");
}

static struct fg_error *take_line(struct fg_bpftrace *reading, struct fg_buf *entry,
				  struct fg_str line)
{
	struct fg_text_reader *text = &reading->text;
	if (line.data[0] == '@') {
		struct fg_error *err =
			entry->len ? fg_text_reader_skip(text, "the entry before this has no value")
				   : NULL;
		entry->len = 0;
		struct fg_str map = map_name(line);
		if (!err && fg_str_starts(fg_str_from(line, map.len), "["))
			return extend_entry(reading, entry, line);
		return err ? err : fg_bpftrace_leave_out(reading, map, "no stacks");
	}
	if (fg_str_starts(line, "Lost ") && fg_str_ends(line, " events"))
		return fg_text_reader_skip(text, "bpftrace reports lost events");
	if (entry->len && (fg_is_blank(line.data[0]) || fg_bpftrace_ends_stack(line) ||
			   fg_bpftrace_looks_like_frame(line)))
		return extend_entry(reading, entry, line);
	if (fg_str_starts(line, "Attach") || is_histogram_row(line))
		return NULL;
	if (text->good_lines || entry->len || key_end(line))
		return fg_text_reader_skip(text, "not part of a map");
	text->banner_lines++;
	return NULL;
}

static struct fg_error *read_text(struct fg_bpftrace *reading)
{
	struct fg_buf entry = { 0 };
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_text_reader_next(&reading->text, &line, &err);) {
		fg_str_drop_prefix(&line, "^C");
		if (line.len)
			err = take_line(reading, &entry, line);
	}
	if (!err && entry.len)
		err = fg_text_reader_skip(&reading->text, "the text ends within an entry");
	fg_buf_release(&entry);
	return err;
}

/* jq -S and the like put "data" first. */
static bool starts_with_member(struct fg_str text)
{
	return fg_str_starts(text, "\"type\"") || fg_str_starts(text, "\"data\"");
}

/* Where the JSON starts, below any banner; NULL for text. */
static const char *find_json(struct fg_str head)
{
	for (struct fg_str line; fg_str_next_line(&head, &line) && !fg_str_starts(line, "@");) {
		struct fg_str text = fg_str_trim(line);
		if (fg_str_drop_prefix(&text, "{") &&
		    starts_with_member(text.len ? text : fg_str_trim(head)))
			return line.data;
	}
	return NULL;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct fg_head head;
	struct fg_error *err = fg_detect_head(source, emitter->wants.live, &head);
	if (err)
		return err;
	struct fg_bpftrace reading = { .text = fg_text_reader_of(source, emitter) };
	const char *json = find_json(head.bytes);
	if (json)
		fg_source_skip(source, json - head.bytes.data);
	err = json ? fg_bpftrace_read_json(&reading) : read_text(&reading);
	return fg_bpftrace_finish(&reading, err);
}

static bool is_bpftrace_line(struct fg_str line, struct fg_str after)
{
	(void)after;
	fg_str_drop_prefix(&line, "^C");
	struct fg_str text = fg_str_trim(line);
	if (fg_str_starts(text, "{\"type\":") || fg_str_starts(text, "{\"data\":") ||
	    fg_str_starts(text, "\"type\":"))
		return fg_str_search(line, "\"attached_probes\"") || fg_str_search(line, "{\"@");
	if (fg_str_starts(line, "Attaching ") || fg_str_starts(line, "Attached "))
		return fg_str_ends(line, " probe...") || fg_str_ends(line, " probes...") ||
		       fg_str_ends(line, " probe") || fg_str_ends(line, " probes");
	return fg_str_starts(line, "@") && fg_str_find(line, '[') &&
	       (fg_str_ends(line, "[") || fg_str_ends(line, ",") || fg_str_ends(line, "(") ||
		fg_str_ends(line, " =") || fg_str_search(line, "[]: "));
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_bpftrace_line);
}

const struct fg_format fg_format_bpftrace = { "bpftrace", probe, read_file, NULL };
