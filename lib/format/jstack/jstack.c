/* Java thread dumps as text, from jstack, jcmd, jhsdb, SIGQUIT, VisualVM or ThreadMXBean, alone or
 * in a log. */
#include "format/detect.h"
#include "format/jstack/thread.h"
#include "format/shared/probe.h"

enum {
	LONGEST_HEADING = 64 << 10,
};

enum place {
	OUTSIDE,
	IN_THREAD,
	IN_OTHER_TRACE, /* the deadlock report, which repeats stacks, or a logged exception */
};

struct reading {
	struct fg_jstack *dump;
	struct fg_text_reader *text;
	enum place place;
	bool id_first; /* the heading is Thread.dump_to_file's, whose frames may lack "at" */
	size_t carrier_frames; /* those printed before a mounted virtual thread's */
	struct fg_buf heading; /* the lines so far of one whose name may go on */
};

static struct fg_error *close_thread(struct reading *reading)
{
	if (reading->carrier_frames)
		fg_ids_rotate(&reading->text->sites, 0, reading->carrier_frames);
	reading->carrier_frames = 0;
	reading->place = OUTSIDE;
	return fg_jstack_emit(reading->dump);
}

/* The system's id of the thread if given, else Java's. A carrier has only "#JAVA [SYSTEM]". */
static bool find_tid(struct fg_str heading, int64_t *tid)
{
	static const char *const keys[] = { " nid=", " Id=", " id=", " t@", "#", "Thread " };
	struct fg_str rest = heading, first, second;
	if (fg_str_next_word(&rest, &first) && fg_str_starts(first, "#") &&
	    fg_str_next_word(&rest, &second) && fg_id_after(second, "[", tid))
		return true;
	for (size_t i = 0; i < FG_COUNT(keys); i++)
		if (fg_id_after(heading, keys[i], tid))
			return true;
	return false;
}

static struct fg_error *open_thread(struct reading *reading, struct fg_str name, struct fg_str ids,
				    const char *state)
{
	struct fg_jstack *dump = reading->dump;
	struct fg_error *err = close_thread(reading);
	reading->place = IN_THREAD;
	reading->text->good_lines++;
	dump->state = state;
	dump->thread.has &= ~FG_HAS_TID;
	if (find_tid(ids, &dump->thread.tid))
		dump->thread.has |= FG_HAS_TID;
	return err ? err : fg_buf_set(&dump->name, name);
}

/* What follows the quote that ends a thread's name; its `data` is NULL if there is no quote. A name
 * may hold quotes. */
static struct fg_str find_details(struct fg_str line)
{
	const char *owner = fg_str_search(line, " owned by \"");
	if (owner && owner > fg_str_find(line, '"'))
		line = fg_span(line.data, owner);
	const char *close = fg_str_find_last(line, '"');
	return close ? fg_span(close + 1, fg_str_end(line)) : (struct fg_str){ 0 };
}

static bool are_details(struct fg_str text)
{
	int64_t tid;
	return fg_str_is(text, ":") || find_tid(text, &tid) || fg_jstack_state(text);
}

/* "NAME" DETAILS, or jcmd's #ID "NAME" DETAILS. */
static bool starts_heading(struct fg_str line)
{
	return line.data[0] == '"' || (line.data[0] == '#' && fg_str_search(line, " \""));
}

static struct fg_error *take_heading(struct reading *reading, struct fg_str heading,
				     struct fg_str details)
{
	const char *open = fg_str_find(heading, '"');
	reading->id_first = open > heading.data;
	struct fg_error *err =
		open_thread(reading, fg_span(open + 1, details.data - 1),
			    reading->id_first ? fg_span(heading.data, open) : details,
			    fg_jstack_state(details));
	if (fg_str_is(details, ":"))
		reading->place = IN_OTHER_TRACE;
	return err;
}

static bool has_whole_name(struct fg_str line, struct fg_str details)
{
	return details.data && details.data - 1 != fg_str_find(line, '"');
}

static struct fg_error *start_heading(struct reading *reading, struct fg_str line)
{
	struct fg_str details = find_details(line);
	struct fg_error *err = has_whole_name(line, details) ? take_heading(reading, line, details)
							     : close_thread(reading);
	reading->heading.len = 0;
	if (reading->place == OUTSIDE || !(reading->dump->state || are_details(details)))
		fg_buf_add(&reading->heading, line);
	return err ? err : fg_buf_error(&reading->heading);
}

/* A name may hold line breaks. Sets `*taken` if the line ends such a name. */
static struct fg_error *extend_heading(struct reading *reading, struct fg_str line, bool *taken)
{
	struct fg_buf *heading = &reading->heading;
	struct fg_str details = find_details(line);
	if (heading->len + line.len > LONGEST_HEADING ||
	    (line.len && starts_heading(line) && has_whole_name(line, details) &&
	     are_details(details))) {
		heading->len = 0;
		return NULL;
	}
	fg_buf_putc(heading, '\n');
	fg_buf_add(heading, line);
	bool is_last = details.data && are_details(details);
	*taken = is_last || (details.data && heading->data[0] == '#' && !starts_heading(line) &&
			     (!details.len || fg_str_is(details, " virtual")));
	if (heading->failed || !*taken)
		return fg_buf_error(heading);
	details.data = heading->data + heading->len - (fg_str_end(line) - details.data);
	struct fg_error *err = take_heading(reading, fg_buf_str(heading), details);
	if (is_last)
		heading->len = 0;
	return err;
}

/* Thread ID: (state = STATE), from jstack -F. */
static bool is_forced_heading(struct fg_str line)
{
	return fg_str_starts(line, "Thread ") && fg_str_search(line, ": (state = ") &&
	       fg_str_ends(line, ")");
}

/* - METHOD(TYPES) @bci=N, from jstack -F and jhsdb. */
static bool is_forced_frame(struct fg_str text)
{
	return fg_str_starts(text, "- ") && fg_str_search(text, ") @bci=");
}

/* What is left of such a frame is like any other, with no place. */
static struct fg_str without_bci(struct fg_str text)
{
	return fg_span(text.data + 2, fg_str_search(text, ") @bci=") + 1);
}

static struct fg_error *take_frame(struct reading *reading, struct fg_str frame)
{
	reading->heading.len = 0;
	if (reading->place == OUTSIDE) {
		reading->place = IN_OTHER_TRACE;
		return fg_text_reader_skip(reading->text, "a stack trace outside any thread");
	}
	if (reading->place == IN_OTHER_TRACE)
		return NULL;
	struct fg_symbol symbol;
	return fg_jstack_frame_parse(frame, &symbol)
		       ? fg_text_reader_push(reading->text, &symbol)
		       : fg_text_reader_skip(reading->text, "a frame that is cut short");
}

/* jcmd's Thread.dump_to_file wrote frames without "at" until JDK 25. */
static bool is_bare_frame(struct fg_str text)
{
	const char *open = fg_str_find(text, '(');
	return open && fg_str_ends(text, ")") && !fg_str_find(fg_span(text.data, open), ' ');
}

/* For text that has lost its indentation. */
static bool is_part_of_thread(struct fg_str text)
{
	return text.data[0] == '-' || fg_str_starts(text, "Caused by:") ||
	       fg_str_starts(text, "Carrying virtual thread") ||
	       fg_str_starts(text, "JavaThread state:");
}

static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	struct fg_str text = fg_str_trim(line);
	bool indented = text.len < line.len, in_thread = reading->place == IN_THREAD;
	if (fg_str_drop_prefix(&text, "at ") ||
	    ((indented || reading->id_first) && in_thread && is_bare_frame(text)))
		return take_frame(reading, text);
	if (is_forced_frame(text))
		return take_frame(reading, without_bci(text));
	if (starts_heading(text))
		return start_heading(reading, text);
	/* Its BLOCKED is any wait, and so none of Thread.State. */
	if (is_forced_heading(text))
		return open_thread(reading, fg_str(""), text,
				   fg_str_search(text, "= IN_") ? "RUNNABLE" : NULL);
	if (in_thread && fg_str_starts(line, "0x") && fg_str_find(line, '\t'))
		return fg_text_reader_place(
			reading->text, fg_error_new("native frames are not read; dump the threads "
						    "without jhsdb's --mixed or jstack's -m"));
	if (fg_str_drop_prefix(&text, "java.lang.Thread.State:")) {
		reading->dump->state = fg_jstack_state(text);
	} else if (fg_str_starts(text, "Mounted virtual thread")) {
		reading->carrier_frames = reading->text->sites.count;
	} else if (!indented && !is_part_of_thread(text)) {
		struct fg_error *err = close_thread(reading);
		fg_jstack_date(reading->dump, line);
		reading->text->banner_lines++;
		return err;
	}
	return NULL;
}

/* Whether a thread's heading, or a line under it, ends as none does. */
static bool is_cut(struct fg_str line)
{
	static const char *const endings[] = { ")", ">", "]", "- None", " runnable", " condition" };
	if (line.len && !fg_is_blank(line.data[0]) && line.data[0] != '"')
		return false;
	for (size_t i = 0; i < FG_COUNT(endings); i++)
		if (fg_str_ends(line, endings[i]))
			return false;
	return true;
}

static struct fg_error *read_text(struct fg_jstack *dump)
{
	struct reading reading = { .dump = dump, .text = &dump->text };
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_text_reader_next(reading.text, &line, &err);) {
		bool taken = false;
		if (reading.heading.len)
			err = extend_heading(&reading, line, &taken);
		if (err || taken)
			continue;
		if (reading.text->unended && is_cut(line))
			err = fg_text_reader_cut(reading.text);
		else if (line.len)
			err = take_line(&reading, line);
	}
	fg_buf_release(&reading.heading);
	return err ? err : close_thread(&reading);
}

static bool is_json(const struct fg_head *head)
{
	return fg_probe_json_starts(head->bytes, "{\"threadDump\":");
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct fg_jstack dump = {
		.text = fg_text_reader_of(source, emitter),
		.thread = { .weight = FG_WEIGHT_ONE, .count = 1, .leaf_first = true },
	};
	struct fg_head head;
	struct fg_error *err = fg_detect_head(source, emitter->wants.live, &head);
	if (!err)
		err = fg_emitter_counts(emitter, &dump.thread.metric);
	if (!err)
		err = is_json(&head) ? fg_jstack_read_json(&dump) : read_text(&dump);
	fg_buf_release(&dump.name);
	return fg_text_reader_finish(&dump.text, err);
}

static bool is_jstack_line(struct fg_str line, struct fg_str after)
{
	if (fg_str_starts(line, "Full thread dump ") ||
	    fg_str_starts(line, "Full Java thread dump"))
		return !fg_probe_ends_in_number(line);
	if (!starts_heading(line))
		return is_forced_heading(line);
	struct fg_str next = fg_probe_next_text(after);
	return fg_str_starts(next, "java.lang.Thread.State: ") ||
	       fg_str_starts(next, "Carrying virtual thread #") ||
	       ((fg_str_starts(next, "at ") || fg_str_starts(next, "java.base/")) &&
		fg_str_ends(next, ")"));
}

static bool probe(const struct fg_head *head)
{
	return is_json(head) || fg_probe_has_line(head, is_jstack_line);
}

const struct fg_format fg_format_jstack = { "jstack", probe, read_file, NULL };
