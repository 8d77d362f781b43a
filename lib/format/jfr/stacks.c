#include "format/jfr/stacks.h"

/* The return type that async-profiler gives a function that is not Java's, whose class is its
 * library. */
#define NATIVE_RESULT ")L;"

enum {
	RECENT_BITS = 12,
};

enum slot {
	METHOD = 1,
	LINE,
	KIND,
	SLOT_COUNT,
};

struct fg_jfr_recent {
	uint64_t method, line, kind;
	uint32_t plus_one; /* its place in `symbols` */
};

struct frame_layout {
	const struct fg_jfr_type *frame, *method, *kind;
};

static const char *primitive_name(struct fg_str letter)
{
	static const char letters[] = "BCDFIJSZ";
	static const char *const names[] = {
		"byte", "char", "double", "float", "int", "long", "short", "boolean",
	};
	const char *found = letter.len == 1 ? fg_str_find(fg_str(letters), *letter.data) : NULL;
	return found ? names[found - letters] : NULL;
}

void fg_jfr_add_class_name(struct fg_buf *text, struct fg_str name)
{
	size_t dimensions = 0;
	while (fg_str_drop_prefix(&name, "["))
		dimensions++;
	if (dimensions && primitive_name(name))
		name = fg_str(primitive_name(name));
	else if (dimensions && fg_str_drop_suffix(&name, ";"))
		fg_str_drop_prefix(&name, "L");
	size_t start = text->len;
	fg_buf_add(text, name);
	for (char *letters = text->data; start < text->len; start++)
		letters[start] = (char)(letters[start] == '/' ? '.' : letters[start]);
	while (dimensions--)
		fg_buf_puts(text, "[]");
}

/* It lasts until the next. */
static struct fg_str text_of(struct fg_jfr_stacks *stacks, struct fg_jfr_value record,
			     const char *name)
{
	return fg_jfr_member_text(stacks->pools, record, name, &stacks->part);
}

static struct fg_str keep(struct fg_jfr_stacks *stacks, struct fg_str text)
{
	const char *copy = fg_arena_copy(&stacks->names, text);
	stacks->text.failed |= !copy;
	return (struct fg_str){ copy, copy ? text.len : 0 };
}

static void name_native(struct fg_jfr_stacks *stacks, struct fg_jfr_value method,
			struct fg_jfr_value library, struct fg_symbol *symbol)
{
	symbol->native = true;
	symbol->module = keep(stacks, text_of(stacks, library, "name"));
	symbol->function = keep(stacks, text_of(stacks, method, "name"));
	/* Code with no symbol is named by the path of its file. */
	if (fg_str_starts(symbol->function, "/")) {
		symbol->module = symbol->function;
		symbol->function.len = 0;
	}
}

/* A recording names no source file, so it is taken to be that of the outermost class. */
static struct fg_str file_of(struct fg_jfr_stacks *stacks, struct fg_str class)
{
	struct fg_str outermost = { 0 };
	fg_str_next(&class, '$', &outermost);
	stacks->text.len = 0;
	fg_buf_add(&stacks->text, outermost);
	fg_buf_puts(&stacks->text, ".java");
	return keep(stacks, fg_buf_str(&stacks->text));
}

static void name_java(struct fg_jfr_stacks *stacks, struct fg_jfr_value method,
		      struct fg_jfr_value class, struct fg_symbol *symbol)
{
	struct fg_buf *function = &stacks->text;
	struct fg_str class_name = text_of(stacks, class, "name");
	if (symbol->line)
		symbol->file = file_of(stacks, class_name);
	function->len = 0;
	fg_jfr_add_class_name(function, class_name);
	fg_buf_puts(function, class_name.len ? "." : "");
	fg_buf_add(function, text_of(stacks, method, "name"));
	if (stacks->wants->symbols.signatures)
		fg_buf_add(function, text_of(stacks, method, "descriptor"));
	symbol->function = keep(stacks, fg_buf_str(function));
	symbol->java = FG_JAVA_COMPILED;
	if (!stacks->wants->modules)
		return;
	struct fg_jfr_value package = fg_jfr_member(stacks->pools, class, "package");
	symbol->module = keep(
		stacks, text_of(stacks, fg_jfr_member(stacks->pools, package, "module"), "name"));
}

static void set_kind(struct fg_str kind, struct fg_symbol *symbol)
{
	symbol->kernel = fg_str_is(kind, "Kernel");
	symbol->inlined = fg_str_is(kind, "Inlined");
	symbol->tier = fg_str_is(kind, "Interpreted")	? FG_TIER_INTERPRETED
		       : fg_str_is(kind, "C1 compiled") ? FG_TIER_BASELINE
							: FG_TIER_OPTIMIZED;
	symbol->jit = symbol->inlined || symbol->tier || fg_str_is(kind, "JIT compiled");
}

static bool add_symbol(struct fg_jfr_stacks *stacks, const struct frame_layout *layout,
		       const uint64_t *frame)
{
	const struct fg_jfr_pools *pools = stacks->pools;
	struct fg_symbol symbol = { .line = FG_MAX((int32_t)frame[LINE], 0) };
	set_kind(fg_jfr_text(pools, fg_jfr_constant(pools, layout->kind, frame[KIND]),
			     &stacks->part),
		 &symbol);
	struct fg_jfr_value method = fg_jfr_constant(pools, layout->method, frame[METHOD]);
	struct fg_jfr_value class = fg_jfr_member(pools, method, "type");
	if (fg_str_ends(text_of(stacks, method, "descriptor"), NATIVE_RESULT))
		name_native(stacks, method, class, &symbol);
	else
		name_java(stacks, method, class, &symbol);
	return !stacks->text.failed && !stacks->part.failed && FG_PUSH(&stacks->symbols, symbol);
}

/* FG_NONE when memory runs out. */
static uint32_t find_symbol(struct fg_jfr_stacks *stacks, const struct frame_layout *layout,
			    const uint64_t *frame)
{
	struct fg_jfr_recent *recent = &stacks->recent[fg_jfr_scatter(
		frame[METHOD] * 8 + frame[KIND] + (frame[LINE] << 40), RECENT_BITS)];
	if (recent->plus_one && recent->method == frame[METHOD] && recent->line == frame[LINE] &&
	    recent->kind == frame[KIND])
		return recent->plus_one - 1;
	uint64_t key[] = { frame[METHOD], frame[LINE], frame[KIND] };
	uint32_t place = fg_intern(&stacks->frame_keys, FG_KEY(key));
	if (place == stacks->symbols.count && !add_symbol(stacks, layout, frame))
		return FG_NONE;
	*recent = (struct fg_jfr_recent){ frame[METHOD], frame[LINE], frame[KIND], place + 1 };
	return place;
}

/* What no flag shows is left unread, so that fewer frames differ. */
static struct frame_layout bind_frame(const struct fg_jfr_type *type,
				      const struct fg_format_wants *wants)
{
	struct frame_layout layout = { type, fg_jfr_bind(type, "method", METHOD), NULL };
	if (wants->modules || wants->positions || wants->symbols.no_inline)
		layout.kind = fg_jfr_bind(type, "type", KIND);
	if (wants->symbols.lines)
		fg_jfr_bind(type, "lineNumber", LINE);
	return layout;
}

static bool is_at_limit(const struct fg_jfr_stacks *stacks, const struct fg_jfr_stack *stack)
{
	if (!stacks->most_java_frames || stack->count < stacks->most_java_frames)
		return false;
	size_t java_frames = 0;
	for (size_t i = 0; i < stack->count; i++)
		java_frames +=
			!stacks->symbols.items[stacks->frames.items[stack->first + i]].native;
	return java_frames >= stacks->most_java_frames;
}

static struct fg_error *add_stack(struct fg_jfr_stacks *stacks, struct fg_jfr_value trace)
{
	struct fg_jfr_value frames = fg_jfr_member(stacks->pools, trace, "frames");
	struct frame_layout layout = bind_frame(frames.type, stacks->wants);
	struct fg_cursor cursor = { .rest = frames.bytes };
	struct fg_jfr_stack stack = {
		.first = stacks->frames.count,
		.count = layout.method ? fg_jfr_take_count(&cursor) : 0,
		.truncated = fg_jfr_number(fg_jfr_member(stacks->pools, trace, "truncated")),
	};
	if (stack.count > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	if (!stacks->recent)
		stacks->recent = calloc(1 << RECENT_BITS, sizeof(*stacks->recent));
	if (!stacks->recent || !FG_RESERVE(&stacks->frames, stack.first + stack.count))
		return fg_error_no_memory();
	uint64_t frame[SLOT_COUNT] = { 0 };
	for (size_t i = 0; i < stack.count; i++) {
		fg_jfr_take_record(&cursor, layout.frame, frame);
		if ((stacks->frames.items[stack.first + i] = find_symbol(stacks, &layout, frame)) ==
		    FG_NONE)
			return fg_error_no_memory();
	}
	stacks->frames.count += stack.count;
	stack.truncated |= is_at_limit(stacks, &stack);
	return FG_PUSH(&stacks->stacks, stack) ? NULL : fg_error_no_memory();
}

struct fg_error *fg_jfr_stacks_decode(struct fg_jfr_stacks *stacks, const struct fg_jfr_type *type,
				      uint64_t key, uint32_t *stack)
{
	*stack = fg_intern(&stacks->keys, FG_KEY(key));
	if (*stack == FG_NONE)
		return fg_error_no_memory();
	return *stack == stacks->stacks.count
		       ? add_stack(stacks, fg_jfr_constant(stacks->pools, type, key))
		       : NULL;
}

static struct fg_error *add_sites(struct fg_jfr_stacks *stacks, struct fg_emitter *emitter)
{
	struct fg_error *err =
		FG_RESERVE(&stacks->sites, stacks->symbols.count) ? NULL : fg_error_no_memory();
	while (!err && stacks->sites.count < stacks->symbols.count) {
		const struct fg_symbol *symbol = &stacks->symbols.items[stacks->sites.count];
		bool hidden = symbol->inlined && stacks->wants->symbols.no_inline;
		err = fg_emitter_site(emitter, symbol, !hidden,
				      &stacks->sites.items[stacks->sites.count++]);
	}
	return err;
}

struct fg_error *fg_jfr_stacks_give(struct fg_jfr_stacks *stacks, uint32_t stack,
				    struct fg_emitter *emitter, struct fg_sample *sample)
{
	struct fg_error *err = add_sites(stacks, emitter);
	struct fg_jfr_stack *entry = &stacks->stacks.items[stack];
	uint32_t *frames = entry->count ? &stacks->frames.items[entry->first] : NULL;
	for (size_t i = 0; !err && !entry->has_sites && i < entry->count; i++)
		frames[i] = stacks->sites.items[frames[i]];
	entry->has_sites = true;
	sample->sites = frames;
	sample->site_count = entry->count;
	sample->leaf_first = true;
	sample->truncation = entry->truncated ? FG_TRUNCATED_MAX_STACK : FG_WHOLE;
	return err;
}

void fg_jfr_stacks_release(struct fg_jfr_stacks *stacks)
{
	fg_intern_release(&stacks->keys);
	free(stacks->stacks.items);
	free(stacks->frames.items);
	fg_intern_release(&stacks->frame_keys);
	free(stacks->recent);
	free(stacks->symbols.items);
	free(stacks->sites.items);
	fg_arena_release(&stacks->names);
	fg_buf_release(&stacks->text);
	fg_buf_release(&stacks->part);
}
