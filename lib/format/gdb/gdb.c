/* The backtraces of gdb, of pstack, which runs it, and of eu-stack. */
#include <inttypes.h>

#include "format/gdb/frame.h"
#include "format/shared/probe.h"
#include "format/shared/text-reader.h"

enum {
	MOST_WRAP_INDENT = 4, /* "bt full" indents variables further */
};

struct reading {
	struct fg_text_reader text;
	struct fg_sample thread;
	struct fg_buf name;
	bool in_thread, had_thread, from_eu_stack;

	struct fg_buf frames; /* of the open backtrace, a line each */
	uint64_t last_number;
	size_t frame_indent; /* of the last frame's first line */
	bool may_continue;

	/* Backtraces under no heading, each a length and its sites. They are those of a program
	 * with one thread or, if the file has headings, repeats; so they wait for its end. */
	struct fg_ids loose;
	size_t last_loose;
};

static struct fg_error *push_frames(struct reading *reading)
{
	struct fg_str rest = fg_buf_str(&reading->frames), line;
	struct fg_error *err = fg_buf_error(&reading->frames);
	reading->text.sites.count = reading->frames.len = 0;
	if (err || !fg_str_next_line(&rest, &line))
		return err;
	struct fg_gdb_frame frame = fg_gdb_frame_parse(line);
	while (!err && fg_str_next_line(&rest, &line)) {
		struct fg_gdb_frame caller = fg_gdb_frame_parse(line);
		frame.symbol.inlined = fg_gdb_frame_is_inlined(&frame, &caller);
		err = fg_text_reader_push(&reading->text, &frame.symbol);
		frame = caller;
	}
	return err ? err : fg_text_reader_push(&reading->text, &frame.symbol);
}

static struct fg_error *hold_loose(struct reading *reading)
{
	struct fg_ids *loose = &reading->loose, *sites = &reading->text.sites;
	/* On loading a core, gdb shows the innermost frame unasked. */
	if (sites->count > 1 && loose->count == reading->last_loose + 2 &&
	    loose->items[loose->count - 1] == sites->items[0])
		loose->count = reading->last_loose;
	reading->last_loose = loose->count;
	if (!FG_RESERVE(loose, loose->count + 1 + sites->count))
		return fg_error_no_memory();
	loose->items[loose->count++] = sites->count;
	memcpy(loose->items + loose->count, sites->items, sites->count * sizeof(*sites->items));
	loose->count += sites->count;
	return NULL;
}

static struct fg_error *close_backtrace(struct reading *reading)
{
	bool in_thread = reading->in_thread;
	reading->in_thread = false;
	struct fg_error *err = push_frames(reading);
	if (err || !reading->text.sites.count)
		return err;
	reading->thread.comm = fg_buf_str(&reading->name);
	return in_thread ? fg_text_reader_emit(&reading->text, reading->thread)
			 : hold_loose(reading);
}

static struct fg_error *settle_loose(struct reading *reading)
{
	struct fg_error *err = NULL;
	struct fg_sample sample = reading->thread;
	uint64_t left_out = 0;
	for (size_t i = 0; !err && i < reading->loose.count; i += 1 + sample.site_count) {
		sample.site_count = reading->loose.items[i];
		sample.sites = &reading->loose.items[i + 1];
		if (reading->had_thread)
			left_out += sample.site_count > 1;
		else
			err = fg_emitter_add(reading->text.emitter, &sample);
	}
	if (left_out)
		fg_warn(reading->text.skips.log,
			"%s: left out %" PRIu64 " backtrace%s under no thread's heading, as a "
			"likely repeat; put any that is not in a file of its own",
			reading->text.skips.file, left_out, fg_plural(left_out));
	return fg_text_reader_place(&reading->text, err);
}

/* Thread 2 (Thread 0x7f12 (LWP 34) "name"):, or eu-stack's TID 34: */
static bool is_heading(struct fg_str line)
{
	if (fg_str_drop_prefix(&line, "Thread "))
		return fg_is_digit(line.data[0]) && fg_str_ends(line, "):");
	return fg_str_starts(line, "TID ") && fg_str_ends(line, ":");
}

static struct fg_error *open_thread(struct reading *reading, struct fg_str line)
{
	struct fg_error *err = close_backtrace(reading);
	struct fg_sample *thread = &reading->thread;
	reading->in_thread = reading->had_thread = true;
	reading->from_eu_stack = fg_str_starts(line, "TID ");
	reading->name.len = 0;
	const char *open = fg_str_find(line, '"'), *close = fg_str_find_last(line, '"');
	if (open != close) {
		fg_buf_add(&reading->name, fg_span(open + 1, close));
		line = fg_span(line.data, open);
	}
	thread->has &= ~FG_HAS_TID;
	if (fg_id_after(line, "LWP ", &thread->tid) || fg_id_after(line, "TID ", &thread->tid) ||
	    fg_id_after(line, "(process ", &thread->tid))
		thread->has |= FG_HAS_TID;
	return err ? err : fg_buf_error(&reading->name);
}

static struct fg_error *take_frame(struct reading *reading, uint64_t number, struct fg_str frame)
{
	struct fg_buf *frames = &reading->frames;
	struct fg_error *err = NULL;
	if (frames->len && number <= reading->last_number)
		err = close_backtrace(reading);
	if (!err && number != (frames->len ? reading->last_number + 1 : 0))
		err = fg_text_reader_skip(&reading->text, "frames are missing before this one");
	if (!err && frames->len > FG_MAX_LINE)
		err = fg_source_line_too_long(reading->text.source, reading->text.line);
	fg_buf_puts(frames, frames->len ? "\n" : "");
	fg_buf_add(frames, frame);
	reading->last_number = number;
	reading->may_continue = true;
	return err;
}

/* gdb wraps a long frame before an argument or its place. Without indentation, only that tells. */
static bool continues_frame(const struct reading *reading, struct fg_str line)
{
	struct fg_str text = fg_str_trim(line), frame = fg_buf_str(&reading->frames);
	size_t indent = line.len - text.len;
	if (indent > reading->frame_indent)
		return indent - reading->frame_indent <= MOST_WRAP_INDENT && text.data[-1] == ' ';
	struct fg_symbol position;
	return fg_str_ends(frame, "(") || fg_str_ends(frame, ",") ||
	       fg_str_starts(text, "from /") ||
	       ((fg_str_starts(text, "at ") ||
		 (reading->from_eu_stack && !fg_str_find(text, ' '))) &&
		fg_position_parse(text, &position)) ||
	       (reading->from_eu_stack && fg_str_starts(text, "[") && fg_str_search(text, "]@0x"));
}

/* gdb says much between backtraces, so only a damaged frame is worth a report. */
static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	struct fg_str text = fg_str_trim(line), rest = text, word;
	bool may_continue = reading->may_continue;
	reading->may_continue = false;
	uint64_t number;
	if (fg_str_next_word(&rest, &word) && fg_str_drop_prefix(&word, "#") &&
	    fg_str_to_u64(word, 10, &number)) {
		reading->frame_indent = line.len - text.len;
		return rest.len ? take_frame(reading, number, rest)
				: fg_text_reader_skip(&reading->text, "a frame with only a number");
	}
	if (is_heading(text))
		return open_thread(reading, text);
	if (may_continue && continues_frame(reading, line)) {
		if (reading->frames.len > FG_MAX_LINE)
			return fg_source_line_too_long(reading->text.source, reading->text.line);
		fg_buf_putc(&reading->frames, ' ');
		fg_buf_add(&reading->frames, text);
		reading->may_continue = true;
	} else if (fg_str_starts(text, "PID ") && !fg_str_starts(text, "PID =")) {
		struct fg_error *err = close_backtrace(reading);
		if (fg_id_after(line, "PID ", &reading->thread.pid))
			reading->thread.has |= FG_HAS_PID;
		return err;
	} else if (fg_str_starts(text, "(More stack frames follow")) {
		return fg_text_reader_skip(&reading->text, "gdb left out the outer frames");
	}
	reading->text.banner_lines++;
	return NULL;
}

/* A heading is never last. gdb ends a frame in its arguments, its position or its library, and
 * eu-stack in a name, which shows nothing. */
static bool is_cut(const struct reading *reading, struct fg_str line)
{
	struct fg_str text = fg_str_trim(line), last = fg_str_last_word(text);
	struct fg_symbol position;
	if (!fg_str_starts(text, "#") && !(reading->may_continue && text.len < line.len))
		return is_heading(text) ||
		       (fg_str_starts(text, "Thread ") && !fg_str_ends(text, "."));
	if (reading->from_eu_stack)
		return false;
	return !fg_str_ends(last, ")") && !fg_str_is(last, "called>") &&
	       !fg_position_parse(last, &position) && !fg_str_ends(last, ".so") &&
	       !fg_str_search(last, ".so.") && !fg_str_ends(last, ".dll") &&
	       !fg_str_ends(last, ".dylib");
}

/* With commands from a pipe, no newline follows the prompt. */
static struct fg_str without_prompts(struct fg_str line)
{
	for (struct fg_str text = fg_str_trim(line); fg_str_drop_prefix(&text, "(gdb) ");)
		line = text;
	return line;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = {
		.text = fg_text_reader_of(source, emitter),
		.thread = { .weight = FG_WEIGHT_ONE, .count = 1, .leaf_first = true },
	};
	struct fg_error *err = fg_emitter_counts(emitter, &reading.thread.metric);
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);) {
		line = without_prompts(line);
		if (reading.text.unended && is_cut(&reading, line))
			err = fg_text_reader_cut(&reading.text);
		else if (line.len)
			err = take_line(&reading, line);
	}
	err = err ? err : close_backtrace(&reading);
	err = err ? err : settle_loose(&reading);
	fg_buf_release(&reading.name);
	fg_buf_release(&reading.frames);
	free(reading.loose.items);
	return fg_text_reader_finish(&reading.text, err);
}

/* The notes of new threads may fill the whole head. */
static bool is_gdb_line(struct fg_str line, struct fg_str after)
{
	(void)after;
	line = fg_str_trim(without_prompts(line));
	if (fg_str_starts(line, "[New Thread ") || fg_str_starts(line, "[New LWP "))
		return fg_str_ends(line, "]");
	/* A web page makes one blank of the two, or the second a no-break space. */
	return (fg_str_starts(line, "#0  ") || fg_str_starts(line, "#0 \u00a0") ||
		fg_str_starts(line, "#0 0x") ||
		(fg_str_starts(line, "#0 ") && fg_str_search(line, ") at "))) &&
	       !fg_probe_ends_in_number(line);
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_gdb_line);
}

const struct fg_format fg_format_gdb = { "gdb", probe, read_file, NULL };
