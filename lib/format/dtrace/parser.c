#include "format/dtrace/parser.h"

#include "format/shared/text-reader.h"

enum {
	LEAST_FRAME_INDENT = 8, /* DTrace gives a frame 14 blanks, and a string key 2 */
	INT_KEY_WIDTH = 9,	/* a count takes 17 columns */
};

enum kind {
	BLANK,
	FRAME,
	NUMBER,
	KEYS,
	HEADING, /* what DTrace prints when it starts and when a probe fires */
	HISTOGRAM,
	OTHER,
};

/* The parse of one block. */
struct pass {
	struct fg_dtrace_parser *parser;
	struct fg_str rest;
	uint32_t line;
	bool failed; /* memory ran out */
	bool after_count;

	struct fg_dtrace_record record;
	size_t record_start, stack_start; /* in the parser's frames */
	bool in_kernel;
};

static bool is_integer(struct fg_str word)
{
	uint64_t number;
	fg_str_drop_prefix(&word, "-");
	return fg_str_to_u64(word, 10, &number);
}

/* "CPU ID FUNCTION:NAME", and the lines under it. */
static bool is_probe_line(struct fg_str line)
{
	struct fg_str cpu, id, probe;
	return fg_str_next_word(&line, &cpu) && fg_str_next_word(&line, &id) &&
	       fg_str_next_word(&line, &probe) && fg_str_find(probe, ':') &&
	       (fg_str_is(cpu, "CPU") || (is_integer(cpu) && is_integer(id)));
}

static enum kind classify(struct fg_str line)
{
	struct fg_str text = fg_str_trim(line), rest = text, first;
	if (!fg_str_next_word(&rest, &first))
		return BLANK;
	size_t indent = line.len - text.len;
	if (is_probe_line(text) || fg_str_is(text, "^C") ||
	    (fg_str_is(first, "dtrace:") && fg_str_search(text, " matched ")))
		return HEADING;
	if (is_integer(first))
		return !rest.len ? NUMBER : fg_str_starts(rest, " |") ? HISTOGRAM : KEYS;
	if (fg_str_search(text, "- Distribution -"))
		return HISTOGRAM;
	if (fg_dtrace_names_code(first) || line.data[0] == '\t' || indent >= LEAST_FRAME_INDENT)
		return FRAME;
	return indent ? KEYS : OTHER;
}

static bool ends_in_count(enum kind kind, struct fg_str line)
{
	return kind == NUMBER || (kind == KEYS && is_integer(fg_str_last_word(line)));
}

size_t fg_dtrace_whole_records(struct fg_str text)
{
	size_t whole = 0;
	for (const char *end = fg_str_find_last(text, '\n'), *before; end; end = before) {
		before = fg_str_find_last(fg_span(text.data, end), '\n');
		struct fg_str line =
			fg_str_trim_line(fg_span(before ? before + 1 : text.data, end));
		enum kind kind = classify(line);
		if (kind == FRAME && whole)
			return whole;
		if (kind != BLANK)
			whole = ends_in_count(kind, line) ? end + 1 - text.data : 0;
	}
	return 0;
}

struct fg_str fg_dtrace_take_module(struct fg_str *frame)
{
	const char *backtick = fg_str_find(*frame, '`');
	if (!backtick)
		return (struct fg_str){ 0 };
	struct fg_str module = fg_span(frame->data, backtick);
	*frame = fg_str_from(*frame, module.len + 1);
	return module;
}

/* On illumos, FreeBSD, macOS, Linux and Windows. Drivers have names of their own. */
static bool is_kernel_proper(struct fg_str frame)
{
	static const char *const names[] = {
		"unix", "genunix", "kernel", "mach_kernel", "vmlinux", "nt",
	};
	struct fg_str module = fg_dtrace_take_module(&frame);
	for (size_t i = 0; i < FG_COUNT(names); i++)
		if (fg_str_is(module, names[i]))
			return true;
	return fg_str_starts(module, "kernel.release") || fg_str_starts(module, "kernel.dev");
}

static bool has_frames(const struct pass *pass)
{
	return pass->parser->frames.count > pass->record_start;
}

/* The kernel runs on top of user code, in whichever order the keys were. */
static void close_stack(struct pass *pass)
{
	struct fg_ids *frames = &pass->parser->frames;
	if (pass->in_kernel) {
		for (size_t i = pass->stack_start; i < frames->count; i++)
			frames->items[i] |= 1;
		if (!(frames->items[pass->record_start] & 1))
			fg_ids_rotate(frames, pass->record_start, pass->stack_start);
	}
	pass->stack_start = frames->count;
	pass->in_kernel = false;
}

static void push_record(struct pass *pass, struct fg_dtrace_record record)
{
	record.line = pass->line;
	record.frames_end = pass->parser->frames.count;
	pass->failed |= !FG_PUSH(&pass->parser->records, record);
}

static void close_record(struct pass *pass, const char *fault)
{
	close_stack(pass);
	if (fault)
		pass->parser->frames.count = pass->record_start;
	pass->record.fault = fault;
	push_record(pass, pass->record);
	pass->record = (struct fg_dtrace_record){ 0 };
	pass->record_start = pass->stack_start = pass->parser->frames.count;
}

static void abandon_record(struct pass *pass)
{
	pass->record.is_banner = !has_frames(pass);
	if (has_frames(pass))
		close_record(pass, "the stack before this has no count");
	else if (pass->record.keys[0].len)
		close_record(pass, "the keys before this have no stack");
	pass->record.is_banner = false;
}

static void take_count(struct pass *pass, struct fg_str line)
{
	struct fg_str count = fg_str_last_word(line);
	if (line.len > count.len && fg_str_trim(line).len > count.len)
		pass->record.keys[1] = fg_span(line.data, count.data);
	close_record(pass,
		     fg_weight_parse(count, &pass->record.weight) ? NULL : "a negative count");
	pass->after_count = true;
}

/* A lone number is the count of an empty stack, or a key such as a process id. Even an empty stack
 * prints a newline, so its count never comes straight after another. */
static bool is_lone_key(const struct pass *pass, struct fg_str line, bool after_count)
{
	struct fg_str rest = pass->rest, next;
	return !pass->record.keys[0].len && fg_str_next_line(&rest, &next) &&
	       (after_count || line.len == INT_KEY_WIDTH || classify(next) == FRAME);
}

static void take_keys_or_count(struct pass *pass, enum kind kind, struct fg_str line,
			       bool after_count)
{
	if (has_frames(pass) ? ends_in_count(kind, line)
			     : kind == NUMBER && !is_lone_key(pass, line, after_count)) {
		take_count(pass, line);
	} else if (has_frames(pass)) {
		close_stack(pass);
		pass->record.keys[1] = line;
	} else {
		abandon_record(pass);
		pass->record.keys[0] = line;
	}
}

static inline void push_frame(struct pass *pass, uint32_t id)
{
	pass->in_kernel |= pass->parser->facts.items[id].in_kernel_proper;
	pass->failed |= !FG_PUSH(&pass->parser->frames, id * 2);
}

/* A function mostly has the caller that it had before, and that guess is one comparison. */
static void take_frames(struct pass *pass, uint32_t id)
{
	struct fg_dtrace_parser *parser = pass->parser;
	if (parser->frames.count > pass->stack_start)
		parser->facts.items[parser->frames.items[parser->frames.count - 1] / 2]
			.caller_plus_one = id + 1;
	for (;; pass->line++) {
		push_frame(pass, id);
		id = parser->facts.items[id].caller_plus_one - 1;
		if (id == FG_NONE || !fg_str_drop_line(&pass->rest, parser->lines.items[id]))
			return;
	}
}

static void take_new_frame(struct pass *pass, struct fg_str line)
{
	struct fg_dtrace_frame facts = { .in_kernel_proper = is_kernel_proper(fg_str_trim(line)) };
	uint32_t id = fg_intern(&pass->parser->lines, line);
	pass->failed |= id == FG_NONE || !FG_PUSH(&pass->parser->facts, facts);
	if (!pass->failed)
		take_frames(pass, id);
}

static bool is_last_frame_indented(const struct pass *pass)
{
	const struct fg_dtrace_parser *parser = pass->parser;
	uint32_t id = parser->frames.items[parser->frames.count - 1] / 2;
	return fg_is_blank(parser->lines.items[id].data[0]);
}

/* Only their indentation tells a string key, and a stack helper's frame, from other text. */
static bool has_lost_indent(const struct pass *pass)
{
	if (has_frames(pass))
		return !is_last_frame_indented(pass);
	struct fg_str rest = pass->rest, next;
	if (!fg_str_next_line(&rest, &next) || !next.len || fg_is_blank(next.data[0]))
		return false;
	enum kind kind = classify(next);
	return kind == FRAME || kind == NUMBER;
}

static void take_other(struct pass *pass, struct fg_str line)
{
	struct fg_dtrace_record record = { .fault = "neither a frame nor a count",
					   .is_banner = !fg_str_search(line, " drop") };
	if (fg_str_starts(line, "dtrace: "))
		record.fault = "DTrace reports a drop or an error";
	else if (has_lost_indent(pass))
		record = (struct fg_dtrace_record){
			.fault = "a key or a frame: the indentation that tells which is lost"
		};
	push_record(pass, record);
}

static void take_line(struct pass *pass, struct fg_str line)
{
	bool after_count = pass->after_count;
	pass->after_count = false;
	uint32_t id = line.len ? fg_intern_find(&pass->parser->lines, line) : FG_NONE;
	if (id != FG_NONE) {
		take_frames(pass, id);
		return;
	}
	enum kind kind = classify(line);
	switch (kind) {
	case BLANK:
		close_stack(pass);
		break;
	case FRAME:
		take_new_frame(pass, line);
		break;
	case NUMBER:
	case KEYS:
		take_keys_or_count(pass, kind, line, after_count);
		break;
	case HEADING:
		abandon_record(pass);
		break;
	case HISTOGRAM:
		if (has_frames(pass))
			close_record(pass, "a histogram; aggregate stacks with count() or sum()");
		break;
	case OTHER:
		take_other(pass, line);
	}
}

struct fg_error *fg_dtrace_parse(struct fg_dtrace_parser *parser, struct fg_block *block)
{
	if (parser->lines.arena.total > FG_WORKER_CACHE_SIZE) {
		fg_intern_release(&parser->lines);
		parser->facts.count = 0;
	}
	parser->records.count = parser->frames.count = 0;
	struct pass pass = { .parser = parser, .rest = block->text, .after_count = true };
	for (struct fg_str line; !pass.failed && fg_str_next_line(&pass.rest, &line); pass.line++)
		take_line(&pass, line);
	block->line_count = pass.line--;
	if (has_frames(&pass))
		close_record(&pass, "the text ends before the count of its last stack");
	else if (fg_str_ends(block->text, " "))
		close_record(&pass, FG_CUT_SHORT);
	abandon_record(&pass);
	return pass.failed ? fg_error_no_memory() : NULL;
}

void fg_dtrace_parser_release(struct fg_dtrace_parser *parser)
{
	fg_intern_release(&parser->lines);
	free(parser->facts.items);
	free(parser->records.items);
	free(parser->frames.items);
}
