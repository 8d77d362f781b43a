#include "format/perf-script/parser.h"

#include "format/perf-script/frame.h"
#include "format/shared/perf-names.h"
#include "format/shared/text-reader.h"

/* The parse of one block. */
struct pass {
	struct fg_perf_parser *parser;
	const struct fg_perf_layout *layout;
	bool wants_modules, wants_source_lines;
	bool failed; /* memory ran out */
	uint32_t line;

	bool in_record; /* a PERF_RECORD_ line may go on over indented ones */
	bool open;	/* the rest describes a sample that is being read */
	bool tabbed, has_inlined;
	struct fg_perf_entry sample;
	struct fg_str own_source_line; /* of the frame on the sample's own line */
	size_t first_frame;
};

bool fg_perf_key_parse(struct fg_str key, struct fg_symbol *symbol)
{
	struct fg_str line;
	if (!fg_str_next(&key, '\n', &line) || !fg_perf_frame_parse(line, symbol))
		return false;
	if (fg_str_next(&key, '\n', &line))
		fg_perf_source_line_parse(line, symbol);
	if (key.len)
		fg_perf_set_module(symbol, key);
	return true;
}

/* The number of a key, or FG_NONE if it is no frame. */
static inline uint32_t frame_for(struct pass *pass, struct fg_str key)
{
	struct fg_perf_parser *parser = pass->parser;
	uint32_t id = fg_intern(&parser->keys, key);
	if (id >= parser->facts.count) {
		struct fg_symbol symbol = { 0 };
		struct fg_perf_frame_facts facts = { .is_frame = fg_perf_key_parse(key, &symbol) };
		facts.inlined = symbol.inlined;
		facts.is_cookie = fg_str_is(symbol.function, "(cookie)") ||
				  (!symbol.function.len && fg_str_is(symbol.module, "cookie"));
		if (id != parser->facts.count || !FG_PUSH(&parser->facts, facts)) {
			pass->failed = true;
			return FG_NONE;
		}
	}
	pass->has_inlined |= parser->facts.items[id].inlined;
	return parser->facts.items[id].is_frame ? id : FG_NONE;
}

static inline bool push_frame(struct pass *pass, struct fg_str line)
{
	uint32_t id = frame_for(pass, line);
	if (id != FG_NONE && !FG_PUSH(&pass->parser->frames, id))
		pass->failed = true;
	return id != FG_NONE;
}

/* Replaces a frame with one whose key goes on with `more`. */
static void extend_key(struct pass *pass, uint32_t *frame, const char *separator,
		       struct fg_str more)
{
	struct fg_buf *key = &pass->parser->scratch;
	key->len = 0;
	fg_buf_add(key, pass->parser->keys.items[*frame]);
	fg_buf_puts(key, separator);
	fg_buf_add(key, more);
	pass->failed |= key->failed;
	uint32_t id = frame_for(pass, fg_buf_str(key));
	if (id != FG_NONE)
		*frame = id;
}

/* perf names no module for an inlined frame, but its host follows it with the same address. */
static void inherit_modules(struct pass *pass)
{
	struct fg_perf_parser *parser = pass->parser;
	struct fg_symbol host = { 0 }, guest;
	for (size_t i = parser->frames.count - 1; i-- > pass->first_frame;) {
		uint32_t *frame = &parser->frames.items[i];
		if (!parser->facts.items[*frame].inlined)
			continue;
		struct fg_str key = parser->keys.items[*frame];
		if (fg_perf_key_parse(parser->keys.items[frame[1]], &host) &&
		    fg_perf_key_parse(key, &guest) && guest.address == host.address &&
		    host.module.len)
			extend_key(pass, frame, fg_str_find(key, '\n') ? "\n" : "\n\n",
				   host.module);
	}
}

static void push_entry(struct pass *pass, struct fg_perf_entry entry)
{
	entry.frames_end = pass->parser->frames.count;
	if (!FG_PUSH(&pass->parser->entries, entry))
		pass->failed = true;
}

static void push_fault(struct pass *pass, const char *cause)
{
	push_entry(pass, (struct fg_perf_entry){ .fault = cause, .line = pass->line });
}

static size_t chain_length(const struct pass *pass)
{
	return pass->parser->frames.count - pass->first_frame;
}

static uint32_t *last_frame(const struct pass *pass)
{
	return &pass->parser->frames.items[pass->parser->frames.count - 1];
}

static void take_cookie(struct pass *pass)
{
	struct fg_perf_parser *parser = pass->parser;
	struct fg_symbol symbol;
	if (!chain_length(pass) || !parser->facts.items[*last_frame(pass)].is_cookie ||
	    !fg_perf_key_parse(parser->keys.items[*last_frame(pass)], &symbol))
		return;
	pass->sample.awaits = symbol.address;
	parser->frames.count--;
}

static void close_sample(struct pass *pass, bool by_empty_line)
{
	pass->in_record = false;
	if (!pass->open)
		return;
	/* Before an empty call chain, an address with no symbol is that of the data. */
	struct fg_str own = pass->sample.header.frame;
	if (!chain_length(pass) && own.len && (!by_empty_line || fg_str_find(own, ' ')) &&
	    push_frame(pass, own) && pass->own_source_line.len && !pass->failed)
		extend_key(pass, last_frame(pass), "\n", pass->own_source_line);
	take_cookie(pass);
	if (pass->has_inlined && pass->wants_modules && chain_length(pass))
		inherit_modules(pass);
	push_entry(pass, pass->sample);
	pass->open = false;
}

static void open_sample(struct pass *pass, const struct fg_perf_header *header)
{
	close_sample(pass, false);
	pass->sample = (struct fg_perf_entry){ .header = *header, .line = pass->line };
	pass->first_frame = pass->parser->frames.count;
	pass->own_source_line.len = 0;
	pass->tabbed = pass->has_inlined = false;
	pass->open = true;
	if (header->record.len) {
		close_sample(pass, false);
		pass->in_record = true;
	}
}

static bool take_source_line(struct pass *pass, struct fg_str line)
{
	struct fg_symbol symbol;
	if (!pass->open || !fg_perf_source_line_parse(line, &symbol))
		return false;
	if (!pass->wants_source_lines)
		return true;
	if (!chain_length(pass))
		pass->own_source_line = line;
	else if (!fg_str_find(pass->parser->keys.items[*last_frame(pass)], '\n'))
		extend_key(pass, last_frame(pass), "\n", line);
	return true;
}

static bool take_frame(struct pass *pass, struct fg_str line)
{
	struct fg_symbol symbol;
	if (!fg_perf_frame_parse(line, &symbol))
		return false;
	if (!pass->open && pass->layout->starts != FG_PERF_HEADLESS) {
		push_fault(pass, "a frame outside any sample");
		return true;
	}
	if (!pass->open)
		open_sample(pass, &(struct fg_perf_header){ 0 });
	pass->tabbed |= line.data[0] == '\t';
	return push_frame(pass, line);
}

/* Registers, instructions, branches and simpleperf's tracing data come after a sample's frames. */
static bool is_trailer(const struct pass *pass, struct fg_str line)
{
	if (fg_str_is(line, "\ttracing data:") ||
	    (fg_str_starts(line, "\t\t") && fg_str_search(line, " :")))
		return pass->open;
	return pass->open && (pass->tabbed || !chain_length(pass)) && line.data[0] == ' ' &&
	       !fg_str_starts(line, " instruction trace error");
}

/* Any line but a frame that starts with a tab in an open sample. */
static void parse_other(struct pass *pass, struct fg_str line, struct fg_str after)
{
	bool tab = line.data[0] == '\t';
	struct fg_perf_header header;
	if (fg_perf_is_comment(line) || (tab && pass->in_record))
		return;
	if (!tab && fg_perf_starts_sample(pass->layout, line, after, &header))
		open_sample(pass, &header);
	else if (!take_source_line(pass, line) &&
		 !((tab || !(pass->open && pass->tabbed)) && take_frame(pass, line)) &&
		 !is_trailer(pass, line))
		push_fault(pass, "neither a sample nor a frame");
}

/* A function mostly has the caller that it had before. Checking that guess is one comparison, where
 * a lookup finds the line's end, hashes it and then compares. */
static void take_expected_callers(struct pass *pass, struct fg_str *rest)
{
	struct fg_perf_parser *parser = pass->parser;
	const struct fg_str *keys = parser->keys.items;
	for (uint32_t frame = *last_frame(pass);; pass->line++) {
		const uint32_t *callers = parser->facts.items[frame].callers;
		if (callers[0] && fg_str_drop_line(rest, keys[callers[0] - 1]))
			frame = callers[0] - 1;
		else if (callers[1] && fg_str_drop_line(rest, keys[callers[1] - 1]))
			frame = callers[1] - 1;
		else
			return;
		if (!FG_PUSH(&parser->frames, frame)) {
			pass->failed = true;
			return;
		}
		pass->has_inlined |= parser->facts.items[frame].inlined;
	}
}

static void remember_caller(struct pass *pass)
{
	if (chain_length(pass) < 2)
		return;
	const uint32_t *caller = last_frame(pass);
	uint32_t *callers = pass->parser->facts.items[caller[-1]].callers;
	callers[1] = callers[0];
	callers[0] = *caller + 1;
}

/* The commonest line by far. */
static inline bool take_known_frame(struct pass *pass, struct fg_str line)
{
	if (line.data[0] == '\t') {
		if (!push_frame(pass, line))
			return false;
		pass->tabbed = true;
		return true;
	}
	/* simpleperf and editors indent with blanks. Other such lines must not fill the table. */
	return !pass->tabbed && pass->layout->starts == FG_PERF_ANCHORED &&
	       fg_intern_find(&pass->parser->keys, line) != FG_NONE && push_frame(pass, line);
}

/* Why a last line with no newline cannot be whole, or NULL. */
static const char *find_cut(const struct pass *pass, struct fg_str line)
{
	const struct fg_perf_layout *layout = pass->layout;
	bool lacks_module = layout->ends_in_modules && !fg_perf_ends_in_module(line);
	struct fg_symbol symbol;
	if (!line.len)
		return pass->open || !layout->has_chains ? FG_CUT_SHORT : NULL;
	if (fg_perf_is_comment(line) || fg_str_search(line, "PERF_RECORD_") || pass->in_record ||
	    (pass->open && fg_perf_source_line_parse(line, &symbol)))
		return NULL;
	if (pass->open &&
	    (line.data[0] == '\t' || (chain_length(pass) && fg_str_starts(line, "   "))))
		return lacks_module && !is_trailer(pass, line)
			       ? "the text is cut short within a frame"
			       : NULL;
	return lacks_module || (layout->has_chains && !pass->open) ? FG_CUT_SHORT : NULL;
}

struct fg_error *fg_perf_parse(struct fg_perf_parser *parser, const struct fg_perf_layout *layout,
			       const struct fg_format_wants *wants, struct fg_block *block)
{
	if (parser->keys.arena.total > FG_WORKER_CACHE_SIZE) {
		fg_intern_release(&parser->keys);
		parser->facts.count = 0;
	}
	parser->entries.count = parser->frames.count = 0;
	struct pass pass = { .parser = parser, .layout = layout };
	pass.wants_modules = wants->modules;
	pass.wants_source_lines = wants->modules || wants->positions;

	struct fg_str rest = block->text, line;
	for (; !pass.failed && fg_str_next_line(&rest, &line); pass.line++) {
		const char *cut =
			rest.len || fg_str_ends(block->text, "\n") ? NULL : find_cut(&pass, line);
		if (cut) {
			push_fault(&pass, cut);
		} else if (!line.len) {
			close_sample(&pass, true);
		} else if (!pass.open || !take_known_frame(&pass, line)) {
			parse_other(&pass, line, rest);
		} else if (!pass.failed) {
			remember_caller(&pass);
			take_expected_callers(&pass, &rest);
		}
	}
	close_sample(&pass, false);
	block->line_count = pass.line;
	return pass.failed ? fg_error_no_memory() : NULL;
}

void fg_perf_parser_release(struct fg_perf_parser *parser)
{
	fg_intern_release(&parser->keys);
	free(parser->facts.items);
	fg_buf_release(&parser->scratch);
	free(parser->entries.items);
	free(parser->frames.items);
}
