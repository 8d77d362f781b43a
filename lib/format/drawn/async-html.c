/* async-profiler's flame graph: a page whose script has a call for each frame, a line each and
 * parents first. Version 2 writes
 *
 *	f(LEVEL,LEFT,WIDTH,TYPE,'NAME')
 *
 * and later ones list the names first, and then write f(KEY,LEVEL,LEFT[,WIDTH]), u(KEY[,WIDTH]) for
 * a level up and n(KEY[,WIDTH]) for the same level. */
#include "base/text.h"
#include "format/drawn/drawn.h"
#include "format/shared/text-reader.h"

#define NAME_LIST "const cpool = ["

enum {
	TYPE_BITS = 3,
	MOST_NUMBERS = 7,
	EARLY_ROOT_TYPE = 4,
};

enum type {
	INTERPRETED,
	COMPILED,
	INLINED,
	NATIVE,
	CPP,
	KERNEL,
	C1_COMPILED,
};

struct call {
	uint64_t numbers[MOST_NUMBERS];
	size_t count;
	bool has_name;
};

struct reading {
	struct fg_text_reader text;
	bool in_name_list, has_early_types, is_inverted, has_ended;
	FG_ARRAY(struct fg_str) names;
	struct fg_arena arena;
	struct fg_buf name, whole_name;
	uint64_t level, width;
	struct fg_ids nodes; /* the last of each level */
	struct fg_drawing drawing;
};

static bool take_string(struct fg_str *rest, struct fg_buf *text)
{
	if (!fg_str_drop_prefix(rest, "'"))
		return false;
	for (text->len = 0; rest->len && *rest->data != '\''; *rest = fg_str_from(*rest, 1)) {
		if (rest->len > 1)
			fg_str_drop_prefix(rest, "\\");
		fg_buf_putc(text, *rest->data);
	}
	return fg_str_drop_prefix(rest, "'");
}

/* After the first, a name starts with 32 plus the number of UTF-16 units that it shares with the
 * one before. */
static struct fg_error *add_name(struct reading *reading, struct fg_str line)
{
	if (!take_string(&line, &reading->name) || (reading->names.count && !reading->name.len))
		return fg_error_new("a name in the list is damaged");
	struct fg_str name = fg_buf_str(&reading->name);
	struct fg_buf *whole = &reading->whole_name;
	struct fg_str unshared = fg_buf_str(whole);
	if (reading->names.count) {
		for (int units = (unsigned char)*name.data - ' '; units > 0 && unshared.len;)
			units -= fg_text_next(&unshared) > UINT16_MAX ? 2 : 1;
		name = fg_str_from(name, 1);
	}
	whole->len -= unshared.len;
	fg_buf_add(whole, name);
	name = (struct fg_str){ fg_arena_copy(&reading->arena, fg_buf_str(whole)), whole->len };
	return name.data && !whole->failed && FG_PUSH(&reading->names, name) ? NULL
									     : fg_error_no_memory();
}

static bool parse_call(struct reading *reading, struct fg_str arguments, struct call *call)
{
	if (!fg_str_drop_suffix(&arguments, ")"))
		return false;
	for (struct fg_str number; arguments.len && call->count < MOST_NUMBERS;) {
		if (*arguments.data == '\'')
			return call->has_name = take_string(&arguments, &reading->name);
		fg_str_next(&arguments, ',', &number);
		fg_str_drop_prefix(&number, "-"); /* only a move to the left, which is not needed */
		if (!fg_str_to_u64(number, 10, &call->numbers[call->count++]))
			return false;
	}
	return call->count;
}

static struct fg_error *add_box(struct reading *reading, struct fg_str name, uint64_t type)
{
	static const enum type early_types[] = { COMPILED, INLINED, KERNEL, CPP, NATIVE };
	if (reading->level > reading->nodes.count ||
	    (!reading->level && reading->drawing.tree.count))
		return fg_error_new("this frame stands on no other");
	if (reading->has_early_types && type < FG_COUNT(early_types))
		type = early_types[type];
	struct fg_symbol symbol = {
		.function = name,
		.kernel = type == KERNEL,
		.inlined = type == INLINED,
		.jit = type <= INLINED || type == C1_COMPILED,
		.tier = type == INTERPRETED   ? FG_TIER_INTERPRETED
			: type == C1_COMPILED ? FG_TIER_BASELINE
					      : FG_TIER_OPTIMIZED,
	};
	uint32_t site, parent = reading->level ? reading->nodes.items[reading->level - 1] : FG_NONE;
	struct fg_error *err = fg_emitter_site(reading->text.emitter, &symbol, 1, &site);
	reading->nodes.count = reading->level;
	if (!err && !FG_PUSH(&reading->nodes, reading->drawing.tree.count))
		err = fg_error_no_memory();
	reading->text.good_lines++;
	return err ? err
		   : fg_total_tree_add(&reading->drawing.tree, parent, site,
				       fg_weight_of(reading->width));
}

static struct fg_error *take_call(struct reading *reading, char function, struct fg_str arguments)
{
	struct call call = { 0 };
	const uint64_t *numbers = call.numbers;
	if (!parse_call(reading, arguments, &call) ||
	    (call.has_name ? call.count != 4 : numbers[0] >> TYPE_BITS >= reading->names.count))
		return fg_error_new("the call that draws a frame is cut short or damaged");
	if (call.has_name) {
		reading->level = numbers[0];
		reading->width = numbers[2];
		reading->has_early_types |= !reading->level && numbers[3] == EARLY_ROOT_TYPE;
		return add_box(reading, fg_buf_str(&reading->name), numbers[3]);
	}
	uint64_t width = numbers[function == 'f' ? 3 : 1];
	reading->level = function == 'f' ? numbers[1] : reading->level + (function == 'u');
	reading->width = width ? width : reading->width;
	return add_box(reading, reading->names.items[numbers[0] >> TYPE_BITS],
		       numbers[0] & ((1 << TYPE_BITS) - 1));
}

/* The script itself makes these calls too, but never with a number. */
static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	if (reading->in_name_list && fg_str_starts(line, "'"))
		return add_name(reading, line);
	if (line.len)
		reading->in_name_list = fg_str_is(line, NAME_LIST);
	reading->drawing.is_differential |= fg_str_starts(line, "d=");
	reading->is_inverted |=
		fg_str_ends(line, " inverted = true;") || fg_str_ends(line, " reverse = true;");
	reading->has_ended |= reading->drawing.tree.count && fg_str_search(line, "</");
	struct fg_str unit = fg_str_starts(line, "<h1>") ? fg_str_last_word(line) : fg_str("");
	if (fg_str_drop_prefix(&unit, "(") && fg_str_drop_suffix(&unit, ")</h1>") &&
	    (fg_str_is(unit, "bytes") || fg_time_unit(unit)))
		return fg_buf_set(&reading->drawing.unit, unit);
	if (line.len < 3 || !fg_str_find(fg_str("fun"), *line.data) || line.data[1] != '(' ||
	    !fg_is_digit(line.data[2]))
		return NULL;
	return take_call(reading, *line.data, fg_str_from(line, 2));
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .text = fg_text_reader_of(source, emitter),
				   .drawing.knows_total = true };
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);) {
		err = take_line(&reading, fg_str_trim(line));
		err = fg_text_reader_place(&reading.text, err ? err : fg_buf_error(&reading.name));
	}
	const char *file = fg_source_name(source);
	if (!err && !reading.has_ended)
		err = fg_error_new("%s: the page %s", file,
				   reading.drawing.tree.count
					   ? "is cut short among its frames"
					   : "has no frames of async-profiler's flame graph");
	if (!err)
		err = fg_drawing_emit(&reading.drawing, file, emitter);
	if (!err && reading.is_inverted)
		fg_warn(emitter->log,
			"%s: it hangs from the top, as with --reverse; if its leaves come first, "
			"pipe it through fg-invert",
			file);
	free(reading.names.items);
	fg_arena_release(&reading.arena);
	fg_buf_release(&reading.name);
	fg_buf_release(&reading.whole_name);
	free(reading.nodes.items);
	fg_drawing_release(&reading.drawing);
	return fg_text_reader_finish(&reading.text, err);
}

static bool probe(const struct fg_head *head)
{
	return fg_str_search(head->bytes, "<canvas") &&
	       (fg_str_search(head->bytes, "\n" NAME_LIST) ||
		fg_str_search(head->bytes, "\nf(0,0,"));
}

const struct fg_format fg_format_async_html = { "async-html", probe, read_file, NULL };
