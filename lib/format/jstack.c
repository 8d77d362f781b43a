/* Java thread dumps, from jstack, jcmd, SIGQUIT, VisualVM or ThreadMXBean, alone or in a log. */
#include <time.h>

#include "format/shared/probe.h"
#include "format/shared/text-reader.h"

enum place {
	OUTSIDE,
	IN_THREAD,
	IN_OTHER_TRACE, /* the deadlock report, which repeats stacks, or a logged exception */
};

struct reading {
	struct fg_text_reader text;
	enum place place;
	struct fg_sample thread;
	struct fg_buf name;
	const char *state;
	size_t carrier_frames; /* those printed before a mounted virtual thread's */
	bool dated;
};

/* The first word that is one of Thread.State, or else what an old JVM's words come to. */
static const char *find_state(struct fg_str text)
{
	static const char *const words[][2] = {
		{ "RUNNABLE", "RUNNABLE" },
		{ "BLOCKED", "BLOCKED" },
		{ "WAITING", "WAITING" },
		{ "TIMED_WAITING", "TIMED_WAITING" },
		{ "NEW", "NEW" },
		{ "TERMINATED", "TERMINATED" },
		{ "runnable", "RUNNABLE" },
		{ "entry", "BLOCKED" },
		{ "Object.wait()", "WAITING" },
		{ "condition", "WAITING" },
	};
	for (struct fg_str word; fg_str_next_word(&text, &word);)
		for (size_t i = 0; i < FG_COUNT(words); i++)
			if (fg_str_is(word, words[i][0]))
				return words[i][1];
	return NULL;
}

static struct fg_error *close_thread(struct reading *reading)
{
	struct fg_ids *sites = &reading->text.sites;
	struct fg_label state = { fg_str("state"), fg_str(reading->state) };
	struct fg_sample sample = reading->thread;
	sample.comm = fg_buf_str(&reading->name);
	sample.tags = &state;
	sample.tag_count = reading->state != NULL;
	if (reading->carrier_frames)
		fg_ids_rotate(sites, 0, reading->carrier_frames);
	struct fg_error *err = sites->count ? fg_text_reader_emit(&reading->text, sample) : NULL;
	sites->count = reading->carrier_frames = 0;
	reading->place = OUTSIDE;
	return err;
}

/* The system's id of the thread if it is given, else Java's. */
static bool find_tid(struct fg_str heading, int64_t *tid)
{
	static const char *const keys[] = { " nid=", " Id=", " id=", " t@", "#" };
	for (size_t i = 0; i < FG_COUNT(keys); i++)
		if (fg_id_after(heading, keys[i], tid))
			return true;
	return false;
}

/* "NAME" DETAILS, or jcmd's #ID "NAME" DETAILS. A name may hold quotes. */
static struct fg_error *open_thread(struct reading *reading, struct fg_str line)
{
	struct fg_error *err = close_thread(reading);
	const char *open = fg_str_find(line, '"'), *owner = fg_str_search(line, " owned by \"");
	struct fg_str own = owner && owner > open ? fg_span(line.data, owner) : line;
	const char *close = fg_str_find_last(own, '"');
	struct fg_str details = fg_span(close + 1, fg_str_end(own));
	if (err || open == close)
		return err;
	reading->place = fg_str_is(details, ":") ? IN_OTHER_TRACE : IN_THREAD;
	reading->text.good_lines++;
	reading->state = find_state(details);
	reading->thread.has &= ~FG_HAS_TID;
	if (find_tid(open == line.data ? details : fg_span(line.data, open), &reading->thread.tid))
		reading->thread.has |= FG_HAS_TID;
	reading->name.len = 0;
	fg_buf_add(&reading->name, fg_span(open + 1, close));
	return fg_buf_error(&reading->name);
}

/* Takes "[LOADER/]MODULE[@VERSION]/" off `text`. A hidden class's name has a '/' and a number. */
static void take_module(struct fg_str *text, struct fg_symbol *symbol)
{
	for (size_t i = text->len; i-- > 1;) {
		if (text->data[i - 1] == '/' && !fg_is_digit(text->data[i])) {
			struct fg_str module = { text->data, i - 1 };
			fg_str_next(&module, '@', &symbol->module);
			*text = fg_str_from(*text, i);
			return;
		}
	}
}

/* METHOD(FILE:LINE), with a module before either part. */
static struct fg_error *take_frame(struct reading *reading, struct fg_str frame)
{
	if (reading->place == OUTSIDE) {
		reading->place = IN_OTHER_TRACE;
		return fg_text_reader_skip(&reading->text, "a stack trace outside any thread");
	}
	if (reading->place == IN_OTHER_TRACE)
		return NULL;
	const char *open = fg_str_find(frame, '('), *close = fg_str_find_last(frame, ')');
	if (!open || !close || close < open)
		return fg_text_reader_skip(&reading->text, "a frame that is cut short");
	struct fg_symbol symbol = { .function = fg_str_trim(fg_span(frame.data, open)),
				    .java = FG_JAVA_COMPILED };
	struct fg_str position = fg_span(open + 1, close);
	take_module(&symbol.function, &symbol);
	take_module(&position, &symbol);
	fg_position_parse(position, &symbol);
	return fg_text_reader_push(&reading->text, &symbol);
}

/* Each dump starts with its local time, of no stated zone. */
static void take_date(struct reading *reading, struct fg_str line)
{
	char text[sizeof("2000-01-01 00:00:00")] = { 0 };
	struct tm date = { 0 };
	if (line.len != sizeof(text) - 1)
		return;
	memcpy(text, line.data, line.len);
	if (!strptime(text, "%Y-%m-%d %H:%M:%S", &date))
		return;
	int64_t seconds = timegm(&date);
	/* As for any time, the difference of two must fit. */
	if (llabs(seconds) > INT64_MAX / 2 / FG_SECOND) {
		reading->thread.has &= ~FG_HAS_TIME;
		return;
	}
	reading->thread.time = seconds * FG_SECOND;
	reading->thread.has |= FG_HAS_TIME;
	if (!reading->dated)
		fg_emitter_fact(reading->text.emitter, FG_FACT_DATE, line);
	reading->dated = true;
}

/* jcmd's Thread.dump_to_file writes frames without "at". */
static bool is_bare_frame(struct fg_str text)
{
	const char *open = fg_str_find(text, '(');
	return open && fg_str_ends(text, ")") && !fg_str_find(fg_span(text.data, open), ' ');
}

static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	struct fg_str text = fg_str_trim(line);
	bool indented = text.len < line.len;
	if (fg_str_drop_prefix(&text, "at ") ||
	    (indented && reading->place == IN_THREAD && is_bare_frame(text)))
		return take_frame(reading, text);
	if (text.data[0] == '"' || (text.data[0] == '#' && fg_str_search(text, " \"")))
		return open_thread(reading, text);
	if (fg_str_drop_prefix(&text, "java.lang.Thread.State:")) {
		reading->state = find_state(text);
	} else if (fg_str_starts(text, "Mounted virtual thread")) {
		reading->carrier_frames = reading->text.sites.count;
	} else if (!indented && text.data[0] != '-' && !fg_str_starts(text, "Caused by:")) {
		struct fg_error *err = close_thread(reading);
		take_date(reading, line);
		reading->text.banner_lines++;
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

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = {
		.text = fg_text_reader_of(source, emitter),
		.thread = { .weight = FG_WEIGHT_ONE, .count = 1, .leaf_first = true },
	};
	struct fg_error *err = fg_emitter_counts(emitter, &reading.thread.metric);
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);)
		if (reading.text.unended && is_cut(line))
			err = fg_text_reader_cut(&reading.text);
		else if (line.len)
			err = take_line(&reading, line);
	err = err ? err : close_thread(&reading);
	fg_buf_release(&reading.name);
	return fg_text_reader_finish(&reading.text, err);
}

static bool is_jstack_line(struct fg_str line, struct fg_str after)
{
	if (fg_str_starts(line, "Full thread dump ") ||
	    fg_str_starts(line, "Full Java thread dump"))
		return !fg_probe_ends_in_number(line);
	if (line.data[0] != '"' && (line.data[0] != '#' || !fg_str_search(line, " \"")))
		return false;
	struct fg_str next = fg_probe_next_text(after);
	return fg_str_starts(next, "java.lang.Thread.State: ") ||
	       ((fg_str_starts(next, "at ") || fg_str_starts(next, "java.base/")) &&
		fg_str_ends(next, ")"));
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_jstack_line);
}

const struct fg_format fg_format_jstack = { "jstack", probe, read_file, NULL };
